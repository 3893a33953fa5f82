"""Long work that advances only when its page asks for the next slice, and so stops when the page leaves.

One thread does every slice, in the order asked, which gives the pages turns and leaves the sliders a core.
"""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import BoundedSemaphore
from time import monotonic
from typing import Any

from ..errors import InputError

MAX_WAITING = 12  # each holds one of the 40 threads that also answer the sliders
MAX_HELD_BYTES = 600_000_000
LEAST_BYTES = 5_000_000  # counted for even the smallest job, which bounds their number
ABANDONED_AFTER = 10.0  # seconds

Report = dict[str, Any]


@dataclass
class Work:
    reports: Iterator[Report]
    size: float  # the most bytes that it holds between slices
    last_seen: float = 0.0


class Slices:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._worker = ThreadPoolExecutor(1, "slices")
        self._places = BoundedSemaphore(MAX_WAITING)
        self._held: dict[Hashable, Work] = {}  # only the worker touches it

    def start(self, owner: Hashable, plan: Callable[[], Work]) -> Report:
        """Replace the owner's work, and do its first slice."""

        def begin() -> Report:
            self._held.pop(owner, None)
            work = plan()
            self._make_room(work)
            self._held[owner] = work
            return self._next(owner)

        return self._in_turn(begin)

    def go_on(self, owner: Hashable) -> Report:
        return self._in_turn(lambda: self._next(owner))

    def _in_turn(self, task: Callable[[], Report]) -> Report:
        if not self._places.acquire(blocking=False):
            return {"state": "busy"}
        try:
            return self._worker.submit(task).result()
        finally:
            self._places.release()

    def _next(self, owner: Hashable) -> Report:
        # Work that raises or ends is not put back.
        if not (work := self._held.pop(owner, None)):
            raise InputError("The server no longer has this run. Start it again.")
        if (report := next(work.reports, None)) is None:
            return {"state": "done"}
        self._held[owner], work.last_seen = work, self._clock()
        return {"state": "running", "report": report}

    def _make_room(self, newcomer: Work) -> None:
        """Whatever has waited longest goes first, if it is abandoned."""
        while sum(max(work.size, LEAST_BYTES) for work in [*self._held.values(), newcomer]) > MAX_HELD_BYTES:
            oldest = next(iter(self._held), None)
            if oldest is None or self._clock() - self._held[oldest].last_seen < ABANDONED_AFTER:
                raise InputError(
                    "The server has no room for this run now. Try again soon, or with a smaller network."
                )
            del self._held[oldest]
