"""Roll downhill from many starts at once, by Nelder and Mead's simplex method.

It needs no derivatives, which take ten times as long to compile as E and do not exist at a kink.
"""

import numpy as np

from .sampling import Terrain

MAX_ITERATIONS = 300

# Each trial point as a blend of the best, middle and worst corners.
TRIALS = np.array(
    [
        [1.0, 1.0, -1.0],
        [1.5, 1.5, -2.0],
        [0.75, 0.75, -0.5],
        [0.25, 0.25, 0.5],
        [0.5, 0.0, 0.5],
        [0.5, 0.5, 0.0],
    ]
)
REFLECT, EXPAND, CONTRACT_OUTSIDE, CONTRACT_INSIDE, SHRINK_WORST, SHRINK_MIDDLE = range(len(TRIALS))


def roll_down(terrain: Terrain, starts: np.ndarray, size: float) -> np.ndarray:
    """Where a simplex of this size from each start comes to rest, or leaves the domain."""
    ends, rolling = starts.copy(), np.arange(len(starts))
    corners = starts[:, None] + size * np.array([[0.0, 0.0], [1.0, 0.3], [0.3, 1.0]])
    errors = terrain(corners)
    for _ in range(MAX_ITERATIONS):
        ranked = np.arange(len(rolling))[:, None], errors.argsort(axis=1, kind="stable")
        corners, errors = corners[ranked], errors[ranked]
        ends[rolling] = best = corners[:, 0]
        width = np.abs(corners - best[:, None]).max(axis=(1, 2))
        level = (errors[:, 0] == errors[:, 2]) & (width < 1e-9)
        goes_on = (width > terrain.grain) & ~level & terrain.holds(best, margin=0.05)
        if not goes_on.any():
            break
        rolling, corners, errors = rolling[goes_on], corners[goes_on], errors[goes_on]
        _replace_worst(terrain, corners, errors)
    return ends


def _replace_worst(terrain: Terrain, corners: np.ndarray, errors: np.ndarray) -> None:
    trials = TRIALS @ corners
    tried = terrain(trials)
    best, middle, worst = errors.T
    reflected = tried[:, REFLECT]
    choice = np.select(
        [
            (reflected < best) & (tried[:, EXPAND] < reflected),
            reflected < middle,
            (reflected < worst) & (tried[:, CONTRACT_OUTSIDE] <= reflected),
            (reflected >= worst) & (tried[:, CONTRACT_INSIDE] < worst),
        ],
        [EXPAND, REFLECT, CONTRACT_OUTSIDE, CONTRACT_INSIDE],
        SHRINK_WORST,
    )
    chosen, shrunk = (np.arange(len(choice)), choice), choice == SHRINK_WORST
    corners[:, 2], errors[:, 2] = trials[chosen], tried[chosen]
    corners[shrunk, 1], errors[shrunk, 1] = trials[shrunk, SHRINK_MIDDLE], tried[shrunk, SHRINK_MIDDLE]
