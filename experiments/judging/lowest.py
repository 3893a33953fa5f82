"""Whether a run found the global minimum."""

from ...optimizers import Descent
from ...surfaces import Surface, survey
from .surroundings import CLOSE


def found_lowest(descent: Descent, surface: Surface) -> bool:
    """It ends in the domain, within 10⁻³ (|f| + 0.1) of the lowest known error f."""
    scale, domain = survey(surface), surface.domain
    # On a tiny surface, or one raised high above zero, that margin alone would pass every point.
    margin = min(1e-3 * (abs(scale.floor) + 0.1), 1e-2 * scale.height)
    sides = zip(descent.path[-1].tolist(), domain.low, domain.extent, strict=True)
    is_inside = all(-CLOSE <= (w - low) / extent <= 1 + CLOSE for w, low, extent in sides)
    return is_inside and bool(descent.loss[-1] <= scale.floor + margin)
