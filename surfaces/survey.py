"""Measure a surface: its minima and its scale."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .minima import find_minima
from .quadratics import quadratic_curvatures
from .sampling import GRID, errors_at, heights
from .surface import Surface

COARSE_GRID = 51  # enough for the scale, where the minima need no search
GLOBAL_WITHIN = 1e-5  # of the rise from the floor to the top of the lowest fiftieth of the domain


class Minimum(NamedTuple):
    x: float
    y: float
    error: float
    is_global: bool  # nothing lower was seen in the domain, its edges included


class Survey(NamedTuple):
    minima: tuple[Minimum, ...]  # lowest first
    floor: float  # the lowest E seen in the domain
    height: float  # the typical rise of E above its low ground, always positive: the scale of error
    curvatures: tuple[float, float] | None = None  # on a quadratic, the Hessian's low and high eigenvalue


@lru_cache(maxsize=256)
@np.errstate(over="ignore", invalid="ignore")
def survey(surface: Surface) -> Survey:
    known = surface.known_minima
    grid = heights(surface, surface.domain, GRID if known is None else COARSE_GRID)[2]
    levels = np.sort(grid[np.isfinite(grid)])
    if not len(levels):
        return Survey((), 0.0, 1.0)
    # A pole can put any value on the grid, so the scale starts above the very lowest points.
    low_ground = levels[len(levels) // 100]
    points = (
        find_minima(surface, grid, _rise(levels, low_ground, 0.1))
        if known is None
        else np.array(known, float)
    )

    errors = errors_at(surface, points)
    floor, low_ground = errors.min(initial=levels[0]), errors.min(initial=low_ground)
    margin = GLOBAL_WITHIN * _rise(levels, low_ground, 0.02) + 8 * np.spacing(abs(floor))
    minima = tuple(
        Minimum(x, y, error, bool(error <= floor + margin))
        for error, (x, y) in sorted(zip(errors.tolist(), points.tolist(), strict=True))
    )
    return Survey(minima, float(floor), _rise(levels, low_ground, 0.75), quadratic_curvatures(surface))


def _rise(levels: np.ndarray, base: float, share: float) -> float:
    """How far above `base` this share of the sorted levels reaches, or on flat ground the next best scale."""
    scales = levels[int(share * len(levels))] - base, levels[-1] - levels[0], abs(base)
    above_rounding = (scale for scale in scales if scale > 8 * np.spacing(abs(base)))
    return float(min(next(above_rounding, 1.0), np.finfo(float).max))
