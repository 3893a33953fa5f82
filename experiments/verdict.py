"""Say how a run ended. docs/verdicts.md lists the tests; all are relative to the surface's own scale."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..optimizers import Descent, Stop
from ..surfaces import Minimum, Surface, survey
from ..wording import counted, point_text
from .motion import FAR_AWAY, OUTSIDE, Motion
from .surroundings import CLOSE, TOUCHING, WIDE, Surroundings

OUT_OF_SIGHT = 1e9  # lengths here are shares of the domain's extent
STANDSTILL = 1e-13
FLAT = 1e-3  # as a share of the surface's height


class Verdict(NamedTuple):
    status: str
    message: str
    minimum: Minimum | None = None  # the marked minimum that the run converged to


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
        self.stopped = descent.stop != Stop.OUT_OF_STEPS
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
        if minimum and distance <= CLOSE:
            level = (
                self.descent.stop == Stop.ARRIVED
                and abs(self.error - minimum.error) <= 1e-9 * self.scale.height
            )
            return minimum if level or distance <= TOUCHING else None
        return None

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
        ground, arrived = self.ground, self.descent.stop == Stop.ARRIVED
        smooth = arrived or ground.is_level_within(TOUCHING)
        if not smooth and ground.is_level_within(FAR_AWAY):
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
        if (
            self.descent.steps
            and np.isfinite(self.error)
            and (converged := self.marked_minimum and self.converged())
        ):
            return converged
        reach = self.motion.reach
        enormous = np.isinf(self.error) or (np.abs(self.descent.loss) > 1e100 * self.scale.height).any()
        if self.descent.steps and (not reach < OUT_OF_SIGHT or (reach > OUTSIDE and enormous)):
            return Verdict("diverged", f"Diverged: the numbers overflowed at step {self.descent.steps:,}")
        return self.undefined(
            "its gradient is undefined here" if np.isfinite(self.error) else "E is undefined here"
        )

    def undefined(self, reason: str) -> Verdict:
        x, y = self.end
        return Verdict("undefined", f"Stopped at ({x:.4g}, {y:.4g}): {reason}")

    def diverged(self) -> Verdict | None:
        motion = self.motion
        if self.stopped:
            if self.ground.is_a_shaft and self.error < self.descent.loss[0]:
                return Verdict("diverged", f"Diverged: E falls without end at {self.place(self.end)}")
            thrown = (
                motion.reach > FAR_AWAY and abs(self.error - self.descent.loss[0]) > 1e3 * self.scale.height
            )
            gone = motion.reach > OUT_OF_SIGHT or (thrown and self.error > self.descent.loss[0])
            gone |= motion.reach > OUTSIDE and self.error < -1e100 * self.scale.height
            return (
                Verdict("diverged", f"Diverged: ran away in {self.steps}")
                if gone and self.descent.steps
                else None
            )
        if motion.blows_up or motion.plunges_below(self.scale.floor):
            return Verdict("diverged", f"Diverged: still running away after {self.steps}")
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
        still = self.stopped or motion.rests_within(STANDSTILL)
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
