"""What the server asks of the operating system. One that lacks a control does without."""

import ctypes
import platform
import sys
from contextlib import suppress

import psutil

OPEN_FILES = 10_000
TRAINING_NICENESS = 10
M_ARENA_MAX = -8  # from malloc.h


def allow_many_connections() -> None:
    """A hall opens more sockets than the 256 or 1,024 that a process is usually allowed."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))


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
