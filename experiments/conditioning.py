"""How narrow a surface's lowest valley is."""

import math
from functools import lru_cache

import numpy as np

from ..surfaces import Surface, survey
from ..surfaces.suggestions import FINE, differences


@lru_cache(maxsize=256)
def condition_number(surface: Surface) -> float | None:
    """The Hessian's largest eigenvalue over its least, at the lowest minimum. None where there is none."""
    scale = survey(surface)
    if not (scale.curvatures or scale.minima):
        return None
    low, high = (
        scale.curvatures or differences(surface, np.array([scale.minima[0][:2]]), FINE).curvatures[:, 0]
    )
    return float(high / low) if low > 0 else math.inf
