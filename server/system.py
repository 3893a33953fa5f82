"""What the server asks of Linux. Other systems have no such controls, and do without."""

import ctypes
import platform
import sys
from contextlib import suppress
from threading import Event

import psutil

TRAINING_NICENESS = 10
TRIM_SECONDS = 15.0


def put_training_last() -> None:
    """XLA trains on a pool of threads, which would keep sliders and compilations waiting for a core."""
    for thread in psutil.Process().threads() if sys.platform == "linux" else []:
        with suppress(psutil.Error):
            if "Eigen" in (task := psutil.Process(thread.id)).name():
                task.nice(TRAINING_NICENESS)


def keep_returning_memory(stop: Event) -> None:
    """glibc holds on to what each thread has freed, which in a lecture comes to over 500 MB."""
    if platform.libc_ver()[0] == "glibc":
        while not stop.wait(TRIM_SECONDS):
            ctypes.CDLL(None).malloc_trim(0)
