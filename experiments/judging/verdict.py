"""Say how a run ended. docs/verdicts.md lists the tests; all are relative to the surface's own scale."""

from typing import NamedTuple

import numpy as np

from ...caching import cached_property
from ...optimizers import Descent, Stop
from ...surfaces import Minimum, Surface, survey
from ...wording import counted, point_text
from .motion import FAR_AWAY, OUTSIDE, Motion
from .surroundings import CLOSE, TOUCHING, WIDE, Surroundings

OUT_OF_SIGHT = 1e9  # lengths here are shares of the domain's extent
STANDSTILL = 1e-13
SAME_LEVEL, FLAT, ENORMOUS = 1e-9, 1e-3, 1e100  # as multiples of the surface's height


class Verdict(NamedTuple):
    status: str
    message: str
    minimum: Minimum | None = None  # the marked minimum that the run converged to
    global_share: float | None = None  # of many starts, those that found the global minimum


def judge(descent: Descent, surface: Surface) -> Verdict:
    ending = Ending(descent, surface)
    # A run that blew up holds numbers whose squares overflow.
    with np.errstate(all="ignore"):
        if descent.stop == Stop.NOT_FINITE:
            return ending.broke_down()
        return ending.converged() or ending.diverged() or ending.on_a_pass_or_peak() or ending.unfinished()


class Ending:
    """The end of one run on one surface. Each question returns a verdict, or None if it does not apply."""

    def __init__(self, descent: Descent, surface: Surface) -> None:
        self.descent, self.surface, self.scale = descent, surface, survey(surface)
        self.end, self.error = descent.path[-1], descent.loss[-1]
        self.stopped, self.arrived = descent.stop != Stop.OUT_OF_STEPS, descent.stop == Stop.ARRIVED
        self.steps = counted(descent.steps, "step")

    @cached_property
    def motion(self) -> Motion:
        return Motion(self.descent, self.surface.domain)

    @cached_property
    def ground(self) -> Surroundings:
        return Surroundings(self.descent, self.surface)

    @cached_property
    def nearest(self) -> tuple[float, Minimum | None]:
        """The closest marked minimum, after its distance."""
        (x, y), (width, height) = self.end.tolist(), self.surface.domain.extent
        distances = [(max(abs(m.x - x) / width, abs(m.y - y) / height), m) for m in self.scale.minima]
        return min(distances, default=(np.inf, None))

    @property
    def marked_minimum(self) -> Minimum | None:
        """The one that the run is at. A minimum as flat as x⁴ is wider than its mark."""
        distance, minimum = self.nearest
        if minimum is None or distance > CLOSE:
            return None
        as_low = abs(self.error - minimum.error) <= SAME_LEVEL * self.scale.height
        return minimum if distance <= TOUCHING or (self.arrived and as_low) else None

    @property
    def floor(self) -> float:
        """The lowest E that the run can hope for where it is."""
        distance, minimum = self.nearest
        return minimum.error if minimum and distance <= 2 * WIDE else self.scale.floor

    def rests_within(self, radius: float) -> bool:
        return self.stopped or self.motion.rests_within(radius)

    def place(self, point: np.ndarray | tuple[float, float]) -> str:
        return point_text(point, self.surface.domain.extent)

    def converged(self) -> Verdict | None:
        if not self.rests_within(TOUCHING):
            return None
        if minimum := self.marked_minimum:
            only_one = sum(other.is_global for other in self.scale.minima) == 1
            kind = "a local" if not minimum.is_global else "the global" if only_one else "a global"
            message = f"Converged to {kind} minimum {self.place(minimum[:2])} in {self.steps}"
            return Verdict("converged", message, minimum)
        if self.at_unmarked_minimum():
            return Verdict("converged", f"Converged to a minimum {self.place(self.end)} in {self.steps}")
        return None

    def at_unmarked_minimum(self) -> bool:
        ground, arrived = self.ground, self.arrived
        smooth = arrived or ground.is_level_within(TOUCHING)
        if not (smooth or ground.is_a_crease):
            return False
        if ground.shape_at(TOUCHING if smooth else CLOSE) != "minimum" or (ground.is_a_shaft and not arrived):
            return False
        if smooth and not ground.has_level_line:
            return True
        # A trough looks like a slope that has levelled out, and rings can miss the way on along a crease.
        # So either must be as low as a marked minimum.
        margin = 0.1 * ground.relief(TOUCHING) + 8 * np.spacing(abs(self.error))
        return any(abs(self.error - minimum.error) <= margin for minimum in self.scale.minima)

    def broke_down(self) -> Verdict:
        moved, has_value = self.descent.steps > 0, np.isfinite(self.error)
        # A step can land right on the tip of a cone.
        if moved and has_value and self.marked_minimum and (converged := self.converged()):
            return converged
        if moved and self.has_overflowed:
            return Verdict("diverged", f"Diverged: the numbers overflowed at step {self.descent.steps:,}")
        return self.undefined(f"{'its gradient' if has_value else 'E'} is undefined here")

    @property
    def has_overflowed(self) -> bool:
        enormous = (np.abs(self.descent.loss[-2:]) > ENORMOUS * self.scale.height).any()
        return not self.motion.reach < OUT_OF_SIGHT or bool(self.motion.reach > OUTSIDE and enormous)

    def undefined(self, reason: str) -> Verdict:
        x, y = self.end
        return Verdict("undefined", f"Stopped at ({x:.4g}, {y:.4g}): {reason}")

    def diverged(self) -> Verdict | None:
        motion, loss = self.motion, self.descent.loss
        climb = ((self.error if self.stopped else loss[-2:].min()) - loss[0]) / self.scale.height
        if not self.descent.steps:
            return None
        if not self.stopped and (motion.blows_up or motion.plunges_below(self.scale.floor)):
            return Verdict("diverged", f"Diverged: still running away after {self.steps}")
        if self.stopped and climb < 0 and self.ground.is_a_shaft:
            return Verdict("diverged", f"Diverged: E falls without end at {self.place(self.end)}")
        thrown = climb > FAR_AWAY and motion.reach > (FAR_AWAY if self.stopped else FAR_AWAY**2)
        if thrown or (self.stopped and self.has_overflowed):
            return Verdict("diverged", f"Diverged: ran away in {self.steps}")
        return None

    def on_a_pass_or_peak(self) -> Verdict | None:
        if not (self.rests_within(CLOSE) and self.ground.is_level_within(CLOSE)):
            return None
        shape = self.ground.shape_at(TOUCHING if self.ground.is_level_within(TOUCHING**2) else CLOSE)
        if shape in ("saddle", "maximum"):
            return Verdict(shape, f"At a {shape} {self.place(self.end)} after {self.steps}")
        return None

    def unfinished(self) -> Verdict:
        motion, after = self.motion, f"after {self.steps}"
        still = self.stopped or motion.travelled <= STANDSTILL
        if not still and motion.swings_in_place(self.floor):
            return Verdict("oscillating", f"Oscillating{', ever more widely,' * motion.widens} {after}")
        crawling = still or motion.crawls_above(self.floor)
        levelled_out = self.stopped and self.ground.is_level_within(TOUCHING) and self.ground.has_level_line
        if levelled_out or (crawling and self.ground.relief(WIDE) <= FLAT * self.scale.height):
            return Verdict("stalled", f"Stalled on flat ground {after}")
        if self.stopped and np.isnan(self.ground.relief(TOUCHING)):
            return self.undefined("the way down leads into a hole, and E is undefined there")
        if self.stopped:
            return Verdict("stalled", f"Stalled {after}: {self.descent.dead_end}")
        if still:
            return Verdict("stalled", f"Stalled {after}: the steps have shrunk to nothing")
        return Verdict("moving", f"Still moving {after}")
