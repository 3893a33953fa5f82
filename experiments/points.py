"""Data points as people type them and links hold them: `1,2;3,4.5`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ..errors import InputError, quoted
from ..settings import spell
from ..surfaces.cases import MAX_POINTS, Points

LARGEST = 1e9


def _read(given: Any) -> Any:
    if isinstance(given, str):
        given = [_point(point) for point in given.split(";") if point.strip()]
    if hasattr(given, "__len__") and not 1 <= len(given) <= MAX_POINTS:
        raise InputError(f"Give from 1 to {MAX_POINTS} points, not {len(given):,}. For more, use a table.")
    return given


def read_numbers(text: str) -> list[float]:
    """A list as people type it, with or without brackets. It is empty if the text is no such list."""
    try:
        return [float(part) for part in text.replace("−", "-").strip("()[] ").split(",")]
    except ValueError:
        return []


def _point(text: str) -> list[float]:
    if numbers := read_numbers(text):
        return numbers
    raise InputError(f"Cannot read the point {quoted(text)}. Write points like 1,2;3,4.5.")


def spell_points(points: Points) -> str:
    return ";".join(",".join(map(spell, point)) for point in points)


Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST, allow_inf_nan=False)]
GivenPoints = Annotated[tuple[tuple[Number, ...], ...], BeforeValidator(_read)]
