"""Who may compute when. The more time a request has had, the longer it can wait.

1. `on_the_event_loop`: for a few milliseconds. Most moves of a slider end here.
2. `as_slider`: on a thread, one request at a time, for as long as new contours take.
3. `in_background`: heavy scenes, maps, exports and small networks take short turns, and rest between them
   while the sliders are busy.

Compilations have a queue of their own, and a request gives up its turn while it is in that one.
"""

import asyncio
import math
from bisect import insort
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from threading import Event, Lock
from time import perf_counter, sleep, thread_time
from typing import NamedTuple

from ..pace import Pace, paced
from .address import asked_from_this_machine

AT_ONCE_SECONDS = 0.005
SLIDER_SECONDS = 0.06
TURN_SECONDS = 0.02
LIGHT_LOAD = 0.15  # about the share of a core that one hand on a slider can take
LONGEST_REST = 0.5  # seconds


class NeedsATurn(BaseException):
    """The request must start again on a thread. It is no `Exception`, so that no handler swallows it."""


class Waiting(NamedTuple):
    is_from_the_hall: bool
    called: Event


class Queue:
    """A lock that goes to threads in the order in which they asked, which `threading.Lock` does not.

    The server's own machine drives the projector, so its requests go ahead of others that wait.
    After each turn it rests, the longer the busier the sliders are and the greater its `deference`.
    """

    def __init__(self, deference: float) -> None:
        self._deference = deference
        self._line: list[Waiting] = []  # the first has the turn
        self._lock = Lock()
        self._rests_until = 0.0

    def join(self) -> None:
        waiting = Waiting(not asked_from_this_machine.get(), Event())
        with self._lock:
            insort(self._line, waiting, lo=bool(self._line), key=lambda other: other.is_from_the_hall)
            self._line[0].called.set()
        waiting.called.wait()
        if (rest := self._rests_until - perf_counter()) > 0:
            sleep(rest)

    def leave(self, seconds: float = 0.0) -> None:
        rest = min(seconds * self._deference * (slider_load.share - LIGHT_LOAD), LONGEST_REST)
        with self._lock:
            self._rests_until = perf_counter() + rest
            del self._line[0]
            if self._line:
                self._line[0].called.set()


class Load:
    """The share of a core that some work took over about the last second."""

    def __init__(self) -> None:
        self._share = self._counted = 0.0

    @property
    def share(self) -> float:
        return self._share * math.exp(self._counted - perf_counter())

    def add(self, seconds: float) -> None:
        self._share, self._counted = self.share + seconds, perf_counter()


slider_load = Load()
_event_loop = asyncio.Lock()
_sliders, _background, _compilations = Queue(deference=5), Queue(deference=20), Queue(deference=0)


class AtOnce(Pace):
    """It counts the thread's own time, so that a busy machine does not make a brief request seem long."""

    def __init__(self) -> None:
        self._began = thread_time()

    @property
    def seconds(self) -> float:
        return thread_time() - self._began

    def give_way(self, coming: float) -> None:
        if self.seconds + coming > AT_ONCE_SECONDS:
            raise NeedsATurn

    def compiling(self) -> AbstractContextManager[None]:
        raise NeedsATurn


class Unhurried(Pace):
    """For requests that mostly wait or look things up. Only their compilations queue."""

    @contextmanager
    def compiling(self) -> Iterator[None]:
        _compilations.join()
        try:
            yield
        finally:
            _compilations.leave()


class InTurns(Unhurried):
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._earlier = self._began = 0.0

    @property
    def seconds(self) -> float:
        """Spent on the work, without waits and compilations."""
        return self._earlier + perf_counter() - self._began

    def give_way(self, coming: float) -> None:
        queue = _background if self.seconds + coming > SLIDER_SECONDS else self._queue
        if queue is not self._queue or perf_counter() - self._began > TURN_SECONDS:
            self._end_turn()
            self._queue = queue
            self._begin_turn()

    @contextmanager
    def compiling(self) -> Iterator[None]:
        self._end_turn()
        try:
            with super().compiling():
                yield
        finally:
            self._begin_turn()

    @contextmanager
    def taken(self) -> Iterator["InTurns"]:
        self._begin_turn()
        try:
            with paced(self):
                yield self
        finally:
            self._end_turn()

    def _begin_turn(self) -> None:
        self._queue.join()
        self._began = perf_counter()

    def _end_turn(self) -> None:
        seconds = perf_counter() - self._began
        self._earlier += seconds
        self._queue.leave(seconds)


@asynccontextmanager
async def on_the_event_loop() -> AsyncIterator[AtOnce]:
    """One of the hall's requests in each round of the loop, so the projector and newcomers get in between.

    The loop accepts only one connection in a round.
    """
    async with nullcontext() if asked_from_this_machine.get() else _event_loop:
        await asyncio.sleep(0)
        at_once = AtOnce()
        try:
            yield at_once
        finally:
            slider_load.add(at_once.seconds)


def as_slider() -> AbstractContextManager[InTurns]:
    return InTurns(_sliders).taken()


def in_background() -> AbstractContextManager[InTurns]:
    """Wrap slow work in this, never twice. Others get a turn when it calls `give_way`, as races do."""
    return InTurns(_background).taken()
