"""Maps take turns at one worker, a slice at a time, so that however many are wanted no slider waits."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..errors import InputError

# Each waiting job holds one of the 40 threads that also answer the sliders.
MAX_JOBS = 16

_worker = ThreadPoolExecutor(1, "map")
_jobs: list["Job"] = []
_jobs_lock = threading.Lock()


class Dropped(Exception):
    """The page no longer wants the job's result."""


@dataclass(eq=False)
class Job:
    client: str | None
    is_dropped: bool = False
    seconds: float = 0.0  # spent on its slices, without the waits between them

    def in_turns(self, work: Callable[[Any], Any], slices: Iterable[Any]) -> Iterator[Any]:
        """Like `map`, but each slice joins the worker's queue behind those of other jobs."""

        def timed(part: Any) -> Any:
            if self.is_dropped:
                raise Dropped
            began = time.perf_counter()
            result = work(part)
            self.seconds += time.perf_counter() - began
            return result

        return (_worker.submit(timed, part).result() for part in slices)


@contextmanager
def job_for(client: str | None) -> Iterator[Job]:
    job = Job(client)
    with _jobs_lock:
        if len(_jobs) >= MAX_JOBS:
            raise InputError("The server is busy with other people's maps. Try again in a moment.")
        _jobs.append(job)
    try:
        yield job
    finally:
        with _jobs_lock:
            _jobs.remove(job)


def drop_jobs_of(client: str) -> None:
    with _jobs_lock:
        for job in _jobs:
            job.is_dropped |= job.client == client
