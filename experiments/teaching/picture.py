"""What every picture of a lesson has: controls that change it, and quantities that claims are about."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from ...errors import InputError, quoted


class Control(NamedTuple):
    owner: str  # run, surface, scene or network
    run: int | None
    key: str


class Gauge(NamedTuple):
    """One quantity of a picture. Nothing is computed until it is read."""

    read: Callable[[], float | str]
    sentence: str  # with {} for the value
    words: Mapping[str, str] = {}  # if it is not a number: its possible values, and how each one reads
    instead: Callable[[], str] | None = None  # what to say if it has no finite value
    unit: str = ""  # of a goal that follows `instead`
    is_slow: bool = False


class Picture:
    kind: ClassVar[str]

    def control(self, name: str) -> Control:
        raise InputError(f"The {self.kind} picture has no controls, so leave out {quoted(name)}.")

    def changed(self, values: Mapping[Control, Any]) -> Self:
        raise NotImplementedError

    def gauge(self, name: str) -> Gauge:
        raise NotImplementedError

    def after(self, changes: str) -> tuple[Self, list[Control]]:
        """The picture after changes such as `gd eta = 0.1 and steps = 50`, and the controls they move."""
        values = {}
        for change in " ".join(changes.split()).split(" and "):
            name, equals, value = change.partition("=")
            if not equals:
                raise InputError(
                    f"Cannot read {quoted(change)}. Write it like `gd eta = 0.1 and steps = 50`."
                )
            values[self.control(name.strip())] = value.strip()
        return self.changed(values), list(values)
