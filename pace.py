"""Long work offers to give way, so that a server can put sliders first. Anywhere else the offer lapses."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from .context import bound


class Pace:
    """How work is scheduled. This one never waits; `server/turns.py` has those that do."""

    def give_way(self, coming: float) -> None:
        pass

    def compiling(self) -> AbstractContextManager[None]:
        return nullcontext()


_pace: ContextVar[Pace] = ContextVar("pace", default=Pace())  # noqa: B039


def paced(pace: Pace) -> AbstractContextManager[None]:
    return bound(_pace, pace)


def give_way(coming: float = 0.0) -> None:
    """Call this between pieces of work, with no lock held. `coming` estimates the next piece's seconds."""
    _pace.get().give_way(coming)


@contextmanager
def compiling() -> Iterator[None]:
    """Marks a compilation, which is too long for a slider to wait behind and cannot be cut into pieces."""
    with _pace.get().compiling(), paced(Pace()):
        yield
