"""Turn a surface into bands of height for the map, and into a mesh for the 3-D view."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from contourpy import FillType, contour_generator

BANDS = 16
CORNER = np.iinfo(np.uint16).max


class Band(NamedTuple):
    """The ground between two levels, as closed outlines."""

    points: np.ndarray  # from (0, 0) at the window's lower left to (CORNER, CORNER)
    starts: np.ndarray  # where each outline begins, and the last one ends


class Relief(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    errors: np.ndarray  # NaN where E is undefined
    levels: np.ndarray


def levels_of(errors: np.ndarray) -> np.ndarray:
    """Levels that crowd towards the bottom just enough for half of them to lie under the median E.

    Evenly spaced ones would all sit on a valley's walls, and leave its floor blank.
    """
    defined = errors[np.isfinite(errors)]
    if not defined.size:
        return np.linspace(0, 1, BANDS + 1)
    # Next to a pole a few values dwarf all the others. They join the outermost bands.
    low, lowish, median, high = np.quantile(defined, [0, 0.002, 0.5, 0.995])
    if lowish - low > 20 * (high - lowish) > 0:
        low = lowish
    span = high - low or defined.max() - low or abs(low) or 1.0
    power = np.clip(-np.log2(max((median - low) / span, 1e-30)), 1, 30) if median > low else 1
    return low + span * np.linspace(0, 1, BANDS + 1) ** power


def relief_of(x: np.ndarray, y: np.ndarray, errors: np.ndarray) -> Relief:
    errors = np.where(np.abs(errors) < 1e300, errors, np.nan)
    return Relief(x, y, errors, levels_of(errors))


def bands(ground: Relief) -> list[Band]:
    """From the lowest band up. Where E is undefined, none of them covers the map."""
    across, up = (np.linspace(0, CORNER, len(axis)) for axis in (ground.x, ground.y))
    generator = contour_generator(across, up, ground.errors, fill_type=FillType.ChunkCombinedOffset)
    edges = [-np.inf, *ground.levels[1:-1], np.inf]
    result = []
    for low, high in pairwise(edges):
        (points,), (starts,) = generator.filled(low, high) if low < high else ([None], [None])  # type: ignore[misc]
        if points is None or starts is None:
            points, starts = np.empty((0, 2)), np.zeros(1, np.uint32)
        result.append(Band(points.round().astype(np.uint16), starts))
    return result


def ceiling(ground: Relief) -> float:
    """Where the 3-D view cuts off walls that would flatten everything else."""
    low, median, high = ground.levels[[0, BANDS // 2, BANDS]]
    return float(min(low + 6 * (median - low), high + 0.05 * (high - low)))
