"""What the server asks of Linux. Other systems have no such controls, and do without."""

import ctypes
import platform
import sys
from contextlib import suppress

import psutil

TRAINING_NICENESS = 10
M_ARENA_MAX = -8  # from malloc.h


def put_training_last() -> None:
    """XLA trains on a pool of threads, which would keep sliders and compilations waiting for a core."""
    for thread in psutil.Process().threads() if sys.platform == "linux" else []:
        with suppress(psutil.Error):
            if "Eigen" in (task := psutil.Process(thread.id)).name():
                task.nice(TRAINING_NICENESS)


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and in a lecture 800 MB come to lie unused in them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
