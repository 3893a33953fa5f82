"""Numbers as they read in a sentence."""

import math
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bytes_text(size: float) -> str:
    units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")]
    unit, name = next((pair for pair in units if size >= pair[0]), (1e3, "kB"))
    return f"{size / unit:.3g} {name}"


def point_text(point: Iterable[float], extent: Iterable[float]) -> str:
    """A point, to about a thousandth of the picture's extent along each axis."""
    rounded = (
        round(float(value), 3 - math.floor(math.log10(size))) + 0.0
        for value, size in zip(point, extent, strict=True)
    )
    return "({:.6g}, {:.6g})".format(*rounded).replace("-", "−")
