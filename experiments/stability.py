"""What theory says about a constant η on a quadratic surface."""

from ..optimizers import Rule
from ..surfaces import Surface, survey

# η times the largest curvature must stay below this function of γ.
LIMITS = {
    "gd": lambda gamma: 2,
    "momentum": lambda gamma: 2 * (1 + gamma),
    "nag": lambda gamma: 2 * (1 + gamma) / (1 + 2 * gamma),
}


def stability_limit(rule: Rule, surface: Surface) -> float | None:
    """The η above which the rule diverges, where that is known."""
    curvatures = survey(surface).curvatures if rule.name in LIMITS else None
    if not curvatures or curvatures[0] < 0 or curvatures[1] <= 0 or rule.values()["schedule"] != "constant":
        return None
    return LIMITS[rule.name](getattr(rule, "gamma", 0)) / curvatures[1]
