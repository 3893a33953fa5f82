"""What theory says: how narrow a valley is, and which constant η is stable or fastest on a quadratic."""

import math
from functools import lru_cache

import numpy as np

from ..optimizers import Rule
from ..surfaces import Surface, survey
from ..surfaces.suggestions import FINE, differences

# η times the largest curvature must stay below this function of γ.
LIMITS = {
    "gd": lambda gamma: 2,
    "momentum": lambda gamma: 2 * (1 + gamma),
    "nag": lambda gamma: 2 * (1 + gamma) / (1 + 2 * gamma),
}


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


def curvatures_for(rule: Rule, surface: Surface) -> tuple[float, float] | None:
    """The Hessian's low and high eigenvalue, where the theory applies."""
    curvatures = survey(surface).curvatures if rule.name in LIMITS and not rule.is_random else None
    if not curvatures or curvatures[0] < 0 or curvatures[1] <= 0 or rule.values()["schedule"] != "constant":
        return None
    return curvatures


def stability_limit(rule: Rule, surface: Surface) -> float | None:
    """The η above which the rule diverges, where that is known."""
    curvatures = curvatures_for(rule, surface)
    return curvatures and LIMITS[rule.name](getattr(rule, "gamma", 0)) / curvatures[1]


def fastest_settings(rule: Rule, surface: Surface) -> dict[str, float] | None:
    """Those that shrink the slowest part of the error fastest in the long run, where they are known.

    Each balances the flattest direction, which wants a longer step, against the steepest.
    """
    curvatures = curvatures_for(rule, surface)
    if not curvatures or not curvatures[0]:
        return None
    low, high = curvatures
    if rule.name == "gd":
        return {"eta": 2 / (low + high)}
    if rule.name == "momentum":
        root = math.sqrt(high / low)
        return {"eta": 4 / (low * (root + 1) ** 2), "gamma": ((root - 1) / (root + 1)) ** 2}
    # The textbook η = 1/λmax is safe on any convex surface, but on a quadratic a longer step is faster.
    root = math.sqrt(3 * high / low + 1)
    return {"eta": 4 / (3 * high + low), "gamma": (root - 2) / (root + 2)}
