"""Compile what a lecture is likely to need before anyone asks, so that a first use has no wait."""

import gc
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event

from ..errors import InputError
from ..experiments.scene import Choice, Scene
from ..optimizers import RULES
from ..pace import paced
from ..surfaces import SURFACES
from . import assets, explorer, lessons, small_networks, training
from .answering import seconds_since_a_request
from .system import put_training_last
from .turns import Unhurried

LOADING_SECONDS = 1.5  # left to the browser that is opening the first page
QUIET_SECONDS = 1.5

Job = Callable[[], object]


def _draw(scene: Scene) -> None:
    with suppress(InputError):
        explorer.draw({"scene": scene.completed().model_dump(), "frame": scene.ground.domain})


def _first_jobs() -> list[Job]:
    """What the browser will ask for as soon as it has loaded the page."""
    return [partial(explorer.catalogue, {}), partial(_draw, Scene()), assets.warm_up]


def _later_jobs() -> Iterator[Job]:
    yield from (training.warm_up, small_networks.warm_up)
    yield from (partial(_draw, Scene(optimizers=(Choice(name=name),))) for name in RULES)
    yield from (partial(_draw, scene) for scene in lessons.scenes())
    yield from (partial(_draw, Scene(surface=Choice(name=name))) for name in SURFACES)


class WhenQuiet(Unhurried):
    """One job can hold seconds of compilations, so each of them waits until nobody is asking for anything."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop

    def wait(self) -> None:
        while (seconds := QUIET_SECONDS - seconds_since_a_request()) > 0 and not self._stop.wait(seconds):
            pass

    @contextmanager
    def compiling(self) -> Iterator[None]:
        self.wait()
        with super().compiling():
            yield


def warm_up(stop: Event) -> None:
    try:
        with paced(Unhurried()):
            for job in _first_jobs():
                job()
        put_training_last()
        stop.wait(LOADING_SECONDS)
        with paced(when_quiet := WhenQuiet(stop)):
            for job in _later_jobs():
                when_quiet.wait()
                if stop.is_set():
                    return
                job()
                # What is left is here to stay, so later collections need not hold the sliders up to visit it.
                gc.collect()
                gc.freeze()
    except Exception:
        logging.getLogger(__name__).exception("Warming up failed, so first uses will be slow")
