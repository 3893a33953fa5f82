"""Read verdicts off the ends of many runs at once, and set aside those that only a whole path can settle."""

import numpy as np

from ...caching import cached_property
from ...optimizers import Stop
from ...optimizers.sweep import Swept
from ...surfaces import Surface, survey
from ..judging.motion import FAR_AWAY, OUTSIDE, STRETCHES, stretch_of
from ..judging.surroundings import CLOSE, TOUCHING
from ..judging.verdict import ENORMOUS, OUT_OF_SIGHT

# An ending is the index of a marked minimum, or one of these.
UNFINISHED, DIVERGED, UNMARKED, SADDLE = -1, -2, -3, -4


def stretch_ends(steps: int) -> list[int]:
    """Where `Motion`'s stretches begin and end in a run that takes all its steps."""
    return [steps - back * stretch_of(steps) for back in range(STRETCHES, -1, -1)]


def legs_for(steps: int) -> list[int]:
    return sorted([*stretch_ends(steps), max(0, steps - STRETCHES)])


class EndSigns:
    """Each attribute has one entry for each run. Lengths are shares of the domain's extent."""

    def __init__(self, swept: Swept, surface: Surface, steps: int) -> None:
        self.swept, self.end, self.steps, self.scale = swept, swept.end, steps, survey(surface)
        self.domain = surface.domain
        self.x, self.y = self.place(*self.end.w)
        self.reach = np.maximum(np.abs(self.x), np.abs(self.y))
        self.climb = (self.end.error - swept.first_error) / self.scale.height
        self.stopped, self.broke = self.end.stop != Stop.OUT_OF_STEPS, self.end.stop == Stop.NOT_FINITE

    def place(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width, height = self.domain.extent
        return (x - self.domain.x0) / width - 0.5, (y - self.domain.y0) / height - 0.5

    def peak(self, peaks: np.ndarray, since: int, until: int) -> np.ndarray:
        legs = np.array(legs_for(self.steps))
        return peaks[(since < legs) & (legs <= until)].max(axis=0, initial=-np.inf)

    def grows(self, peaks: np.ndarray) -> np.ndarray:
        """Whether each stretch peaks higher than the one before."""
        ends = stretch_ends(self.steps)
        stretches = np.array([self.peak(peaks, *ends[i : i + 2]) for i in range(STRETCHES)])
        return np.logical_and.reduce(stretches[1:] > stretches[:-1])

    @cached_property
    def last_stride(self) -> np.ndarray:
        longest = self.peak(self.swept.peaks.stride, self.steps - STRETCHES, self.steps)
        return np.where(self.stopped, 0, longest if self.steps >= STRETCHES else np.inf)

    @cached_property
    def marks(self) -> tuple[np.ndarray, np.ndarray]:
        """The marked minimum that each resting run is close to, and its distance; else infinity."""
        index, distance = np.full(len(self.x), UNFINISHED), np.full(len(self.x), np.inf)
        resting = np.flatnonzero(self.last_stride <= TOUCHING)
        resting = resting[self.x[resting].argsort()]
        x, y = self.x[resting], self.y[resting]
        marks = np.transpose(self.place(*np.reshape([m[:2] for m in self.scale.minima], (-1, 2)).T))
        for number, (mark_x, mark_y) in enumerate(marks):
            strip = slice(*x.searchsorted([mark_x - CLOSE, mark_x + CLOSE]))
            cells, away = resting[strip], np.maximum(np.abs(x[strip] - mark_x), np.abs(y[strip] - mark_y))
            closer = (away <= CLOSE) & (away < distance[cells])
            index[cells[closer]], distance[cells[closer]] = number, away[closer]
        return index, distance

    @property
    def overflowed(self) -> np.ndarray:
        enormous = np.abs(self.end.error) > ENORMOUS * self.scale.height
        return ~(self.reach < OUT_OF_SIGHT) | ((self.reach > OUTSIDE) & enormous)

    @cached_property
    def plain_endings(self) -> np.ndarray:
        index, distance = self.marks
        at_mark = (distance <= TOUCHING) & ~(
            self.broke & ((self.end.steps == 0) | ~np.isfinite(self.end.error))
        )
        thrown = (self.reach > FAR_AWAY**2) & (self.climb > FAR_AWAY**2)
        return np.select([at_mark, self.broke | thrown], [index, DIVERGED], UNFINISHED)

    def doubts(self) -> np.ndarray:
        """0 where the plain ending is sure. Runs that are in doubt for the same reasons share a number."""
        ((xx, xy), (_, yy)), (gx, gy) = self.swept.hessian, self.swept.gradient
        (width, height), determinant = self.domain.extent, xx * yy - xy * xy
        to_level = np.maximum(np.abs(yy * gx - xy * gy) / width, np.abs(xx * gy - xy * gx) / height)
        to_level /= np.abs(determinant)
        is_bowl = (xx > 0) & (determinant > 1e-9 * xx * yy)
        is_low = self.end.error <= self.scale.floor + TOUCHING * self.scale.height
        peaks, is_far = self.swept.peaks, self.reach > FAR_AWAY
        climbs = self.grows(peaks.error) & (peaks.error[1:].max(axis=0) > self.swept.first_error)
        reasons = [
            self.stopped & is_bowl,
            self.stopped & ~is_bowl,
            (self.last_stride <= TOUCHING) & ((to_level <= TOUCHING) | (is_low & ~is_bowl)),
            (self.last_stride <= CLOSE) & ~(to_level > CLOSE) & ~is_bowl,
            ~self.stopped & climbs & (is_far | self.grows(peaks.stride)),
            (self.climb > 0) & (is_far if self.steps < 2 * STRETCHES else self.reach > FAR_AWAY**2),
            (self.reach > OUTSIDE) & (self.end.error < self.scale.floor),
        ]
        doubt = sum((reason << bit for bit, reason in enumerate(reasons)), np.zeros(len(self.x), int))
        by_mark = doubt + ((self.marks[0] + 1) << len(reasons))
        return np.where((self.plain_endings == UNFINISHED) & (doubt > 0), by_mark, 0)
