"""What the ground is like where a run ended, judged from its curvature and from E on rings about it."""

from typing import Literal

import numpy as np

from ...caching import cached_property
from ...optimizers import Descent
from ...surfaces import Surface, errors_at

TOUCHING, CLOSE, WIDE = RADII = (1e-5, 1e-3, 2e-2)  # as shares of the domain's extent
DIRECTIONS = 32

Shape = Literal["minimum", "maximum", "saddle", "flat"]


class Surroundings:
    """Lengths are shares of the domain's extent. Nothing is computed before it is asked for."""

    def __init__(self, descent: Descent, surface: Surface) -> None:
        self.surface = surface
        self.extent = np.array(surface.domain.extent, float)
        self.end = descent.path[-1]
        self.gradient = descent["gradient"][-1] * self.extent
        self.hessian = np.nan_to_num(descent["hessian"][-1] * np.outer(self.extent, self.extent))

    @cached_property
    def to_level(self) -> np.ndarray:
        """The step to where the quadratic model is level. It is infinite where the model never is."""
        if not self.gradient.any():
            return np.zeros(2)
        # In these units each weight has a curvature of 1, so a badly scaled one is not taken for a trough.
        units = np.sqrt(np.abs(self.hessian.diagonal()))
        units[units == 0] = 1
        hessian, gradient = self.hessian / units / units[:, None], self.gradient / units
        if not (np.isfinite(hessian).all() and np.isfinite(gradient).all()):
            return np.full(2, np.inf)
        step = -np.linalg.lstsq(hessian, gradient, rcond=1e-14)[0]
        is_level = np.abs(gradient + hessian @ step).max() <= 0.1 * np.abs(gradient).max()
        return step / units if is_level and self.hessian[gradient != 0].any(axis=1).all() else step + np.inf

    def is_level_within(self, radius: float) -> bool:
        return bool(np.abs(self.to_level).max() <= radius)

    @cached_property
    def rises(self) -> np.ndarray:
        """E on each ring less E at the centre, which is the level point if that is close."""
        centre = self.end + self.extent * self.to_level if self.is_level_within(CLOSE) else self.end
        # The first direction is an axis of the Hessian, so the floor of a narrow valley is never missed.
        (xx, xy), (_, yy) = self.hessian
        angles = np.arctan2(xy, xx / 2 - yy / 2) / 2 + np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
        offsets = np.multiply.outer([0, *RADII], np.stack([np.cos(angles), np.sin(angles)], axis=-1))
        errors = errors_at(self.surface, centre + self.extent * offsets)
        rises = errors[1:] - errors[0, 0]
        noise = np.maximum(
            8 * np.spacing(abs(errors[0, 0])), 1e-11 * np.abs(rises).max(axis=1, keepdims=True)
        )
        return np.where(np.abs(rises) <= noise, 0, rises)

    def relief(self, radius: float) -> float:
        """The largest change of E on a ring, or NaN if it runs through a hole."""
        return float(np.abs(self.rises[RADII.index(radius)]).max())

    def shape_at(self, radius: float) -> Shape:
        """Where rounding hides a direction's rise on this ring, a wider ring decides."""
        rings = np.nan_to_num(self.rises[RADII.index(radius) :])
        rise = rings[(rings != 0).argmax(axis=0), np.arange(DIRECTIONS)]
        if (rise > 0).any():
            return "saddle" if (rise < 0).any() else "minimum"
        return "maximum" if (rise < 0).any() else "flat"

    @property
    def has_level_line(self) -> bool:
        """E neither curves nor changes along some direction."""
        (xx, xy), (_, yy) = self.hessian
        curves_up = xx > 0 and yy > (1 + 1e-10) * xy / xx * xy
        return not curves_up and bool((self.rises == 0).all(axis=0).any())

    @property
    def is_a_crease(self) -> bool:
        """E rises in step with the radius, and not with its square as it does on smooth level ground."""
        return self.relief(CLOSE) < 10 * CLOSE / TOUCHING * self.relief(TOUCHING)

    @property
    def is_a_shaft(self) -> bool:
        """Most of the fall lies within the smallest ring, as at a pole of E."""
        return bool(self.rises[0].min() > 0.5 * self.rises[1].max() > 0)
