"""Find a surface's local minima. Lengths here are shares of the domain's extent."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .rims import follow_valley, lowest_passes, rims
from .sampling import BATCH, Terrain
from .simplices import TRIALS, roll_down
from .surface import Surface

MAX_MINIMA = 200
MAX_STARTS = BATCH // len(TRIALS)
RADII = (1e-4, 1e-2, 0.05, 0.25)  # a wider rim is asked only where the last one was level
TROUGH_SPACING = 0.25  # between the points that stand for a level trough


def find_minima(surface: Surface, grid: np.ndarray, depth: float) -> np.ndarray:
    """The minima as rows of x and y, lowest first, given E on a grid and the scale of E near its floor."""
    terrain = Terrain(surface)
    ends = roll_down(terrain, dips(grid), size=0.3 / len(grid))
    ends = ends[terrain.holds(ends)]
    if not len(ends):
        return ends
    ends = ends[terrain(ends).argsort(kind="stable")]
    ends = ends[np.sort(np.unique(ends.round(6), axis=0, return_index=True)[1])]
    reach = _reach(terrain, ends, depth)
    if not reach[0]:
        ends[0] = follow_valley(terrain, ends[0])
        reach[:1] = _reach(terrain, ends[:1], depth) * terrain.holds(ends[0])
    return terrain.points(_distinct(terrain, ends[reach > 0], reach[reach > 0], depth))


def dips(grid: np.ndarray) -> np.ndarray:
    """The grid's points that have a higher neighbour and no lower one, lowest first."""
    errors = np.where(np.isfinite(grid), grid, np.inf)
    neighbours = sliding_window_view(np.pad(errors, 1, mode="edge"), grid.shape)
    is_dip = (errors == neighbours.min(axis=(0, 1))) & (errors < neighbours.max(axis=(0, 1)))
    lowest = errors[is_dip].argsort(kind="stable")[:MAX_STARTS]
    return np.argwhere(is_dip)[lowest, ::-1] / (len(grid) - 1)


def _reach(terrain: Terrain, spots: np.ndarray, depth: float) -> np.ndarray:
    """The radius within which each spot stands for one minimum, or 0 where it is none."""
    errors = terrain(spots)

    def relief(radius: float) -> np.ndarray:
        return np.abs(rims(terrain, spots, radius) - errors[:, None]).max(axis=1)

    noise = 2 * relief(terrain.grain) + 8 * np.spacing(np.abs(errors))
    visible = noise + 1e-12 * depth
    # Towards a true minimum the relief dies away. At a pole, a cliff or the edge of a hole it does not.
    close = relief(max(1e-10, terrain.grain))
    undecided = np.isfinite(close + noise) & (close <= 0.1 * relief(1e-3) + 1e-6 * depth)

    reach = np.zeros(len(spots))
    for radius in RADII:
        asked = np.flatnonzero(undecided)
        if not len(asked):
            break
        rise = rims(terrain, spots[asked], radius) - errors[asked, None]
        least_rise = lowest_passes(terrain, spots[asked], radius).errors - errors[asked]
        leaks = (least_rise < -noise[asked]) | np.isinf(rise).any(axis=1)
        closed = least_rise > visible[asked]
        trough = ((rise > visible[asked, None]).mean(axis=1) > 0.75) & (radius > RADII[0])
        reach[asked] = np.select([leaks, closed, trough], [0, 2 * radius, TROUGH_SPACING])
        undecided[asked] = ~(leaks | closed | trough)
    return reach


def _distinct(terrain: Terrain, spots: np.ndarray, reach: np.ndarray, depth: float) -> np.ndarray:
    """Keep the lowest of the spots that stand for the same minimum."""
    errors = terrain(spots)
    left, kept = np.ones(len(spots), bool), list[int]()
    for index in errors.argsort(kind="stable"):
        if left[index] and len(kept) < MAX_MINIMA:
            kept.append(index)
            distance = np.hypot(*(spots - spots[index]).T)
            level = np.isclose(errors, errors[index], rtol=1e-14, atol=1e-6 * depth)
            left &= distance > np.where(level, np.minimum(reach, reach[index]), RADII[0])
    return spots[kept]
