"""The first picture's programs compile on one core while another still imports Streamlit."""

from threading import Thread

from ..experiments.race import race
from ..pace import paced
from .turns import Unhurried


def take_head_start() -> None:
    Thread(target=_run_first_race, name="head start").start()


def _run_first_race() -> None:
    with paced(Unhurried()):
        race()
