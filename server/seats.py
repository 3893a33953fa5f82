"""Who is served, and how much each may ask. A seat is a browser's, since a hall may share one address."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

import jax.monitoring

from ..context import bound
from ..errors import InputError

MAX_SEATS = 250
SEATS_FOR_THIS_MACHINE = 4  # on top of those, so that a full hall leaves room for its lecturer
MAX_SOCKETS_A_SEAT = 32
KEPT_WHILE_IDLE = 300.0  # seconds
KEPT_WHILE_AWAY = 60.0  # long enough for a reload, or a drop of the Wi-Fi
REQUESTS_A_SECOND = 600
COMPILING_SECONDS = 60.0
COMPILING_SHARE = 0.5  # of the time that passes, once those seconds are spent

FULL = "Errorscape is full. This page keeps trying, and will open as soon as there is room."

Clock = Callable[[], float]


class Allowance:
    """A store that refills at a steady rate."""

    def __init__(self, most: float, a_second: float, clock: Clock) -> None:
        self._most, self._a_second, self._clock = most, a_second, clock
        self._left, self._counted = most, clock()

    def spend(self, amount: float) -> float:
        """What is left, which is below zero after an overdraft."""
        now = self._clock()
        self._left = min(self._most, self._left + (now - self._counted) * self._a_second) - amount
        self._counted = now
        return self._left


@dataclass
class Seat:
    clock: Clock
    sockets: int = 0
    last_seen: float = 0.0

    def __post_init__(self) -> None:
        self.requests = Allowance(5 * REQUESTS_A_SECOND, REQUESTS_A_SECOND, self.clock)
        self.compiling = Allowance(COMPILING_SECONDS, COMPILING_SHARE, self.clock)

    @property
    def is_taken(self) -> bool:
        return self.clock() - self.last_seen < (KEPT_WHILE_IDLE if self.sockets else KEPT_WHILE_AWAY)

    def note_request(self) -> None:
        """Raises `InputError` if this browser has had more than its share."""
        self.last_seen = self.clock()
        if self.requests.spend(1) < 0:
            raise InputError(
                f"This browser is sending over {REQUESTS_A_SECOND} requests a second. Slow down."
            )
        if (owed := -self.compiling.spend(0)) > 0:
            wait = f"{owed / COMPILING_SHARE + 1:.0f} s"
            raise InputError(f"This browser has tried many new formulas or networks in a row. Wait {wait}.")


_asking: ContextVar[Seat | None] = ContextVar("asking", default=None)


def _charge_compilation(event: str, duration_secs: float, **details: str | int) -> None:
    if "backend_compile" in event and (seat := _asking.get()):
        seat.compiling.spend(duration_secs)


jax.monitoring.register_event_duration_secs_listener(_charge_compilation)


class Seats:
    def __init__(self, clock: Clock = monotonic) -> None:
        self._clock = clock
        self._seats: dict[object, Seat] = {}

    @contextmanager
    def seat_for(self, browser: str | None, is_this_machine: bool = False) -> Iterator[Seat]:
        """For as long as one socket is open. Raises `InputError` if there is no room."""
        key = browser or object()
        seat = self._seats.get(key) or self._new_seat(key, is_this_machine)
        if seat.sockets >= MAX_SOCKETS_A_SEAT:
            raise InputError("Errorscape is open in too many of this browser's tabs. Close some.")
        seat.sockets, seat.last_seen = seat.sockets + 1, self._clock()
        try:
            with bound(_asking, seat):
                yield seat
        finally:
            seat.sockets, seat.last_seen = seat.sockets - 1, self._clock()
            if not browser:
                del self._seats[key]

    def _new_seat(self, key: object, is_this_machine: bool) -> Seat:
        self._seats = {key: seat for key, seat in self._seats.items() if seat.sockets or seat.is_taken}
        room = MAX_SEATS + SEATS_FOR_THIS_MACHINE * is_this_machine
        if sum(seat.is_taken for seat in self._seats.values()) >= room:
            raise InputError(FULL)
        return self._seats.setdefault(key, Seat(self._clock))
