"""Long work that advances only when its page asks for the next slice, and so stops when the page leaves."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from threading import BoundedSemaphore
from time import monotonic
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError, validated
from .turns import in_background
from .uploads import Token

MAX_WAITING = 64
MAX_HELD_BYTES = 600_000_000
LEAST_BYTES = 5_000_000  # counted for even the smallest job, which bounds their number
ABANDONED_AFTER = 10.0  # seconds

Report = dict[str, Any]


class Owner(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: Token
    tab: str = Field(max_length=64)

    @property
    def key(self) -> Hashable:
        return self.token, self.tab


@dataclass
class Work:
    reports: Iterator[Report]
    size: float  # the most bytes that it holds between slices
    last_seen: float = 0.0
    is_mid_slice: bool = False  # it has given up its turn, to compile


class Slices:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._places = BoundedSemaphore(MAX_WAITING)
        self._held: dict[Hashable, Work] = {}  # touched only during a turn in the background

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
            with in_background():
                return task()
        finally:
            self._places.release()

    def _next(self, owner: Hashable) -> Report:
        if not (work := self._held.get(owner)):
            raise InputError("The server no longer has this run. Start it again.")
        if work.is_mid_slice:
            return {"state": "busy"}
        work.is_mid_slice, report = True, None
        try:
            report = next(work.reports, None)
        finally:
            work.is_mid_slice, work.last_seen = False, self._clock()
            # Work that raises or ends is not kept.
            if report is None and self._held.get(owner) is work:
                del self._held[owner]
        return {"state": "done"} if report is None else {"state": "running", "report": report}

    def _make_room(self, newcomer: Work) -> None:
        """Whatever has waited longest goes first, if it is abandoned."""
        while sum(max(work.size, LEAST_BYTES) for work in [*self._held.values(), newcomer]) > MAX_HELD_BYTES:
            idle = {owner: work.last_seen for owner, work in self._held.items() if not work.is_mid_slice}
            oldest = min(idle, key=idle.__getitem__, default=None)
            if oldest is None or self._clock() - idle[oldest] < ABANDONED_AFTER:
                raise InputError(
                    "The server has no room for this run now. Try again soon, or with a smaller network."
                )
            del self._held[oldest]


slices = Slices()


def go_on(request: dict[str, Any]) -> Report:
    return slices.go_on(validated(Owner, request).key)
