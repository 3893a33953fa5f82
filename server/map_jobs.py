"""The maps that are under way, so that a page can drop one that it no longer wants."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from threading import Lock, Semaphore
from typing import Any

from ..errors import InputError
from ..pace import give_way
from .address import asked_from_this_machine

MAX_JOBS = 300  # a lesson has the whole hall ask for a map at once
MAX_AT_WORK = 32  # each of these holds a few megabytes, and the others wait

_jobs: list["MapJob"] = []
_lock = Lock()
_at_work = Semaphore(MAX_AT_WORK)


class Dropped(Exception):
    """The page no longer wants the job's result."""


@dataclass(eq=False)
class MapJob:
    client: str | None
    is_dropped: bool = False

    def in_turns(self, work: Callable[[Any], Any], slices: Iterable[Any]) -> Iterator[Any]:
        """Like `map`, but other work may go between the slices."""
        for part in slices:
            give_way()
            if self.is_dropped:
                raise Dropped
            yield work(part)


@contextmanager
def job_for(client: str | None) -> Iterator[MapJob]:
    job = MapJob(client)
    with _lock:
        if len(_jobs) >= MAX_JOBS:
            raise InputError("The server is busy with other people's maps. Try again in a moment.")
        _jobs.append(job)
    try:
        with nullcontext() if asked_from_this_machine.get() else _at_work:
            yield job
    finally:
        with _lock:
            _jobs.remove(job)


def drop_jobs_of(client: str) -> None:
    with _lock:
        for job in _jobs:
            job.is_dropped |= job.client == client
