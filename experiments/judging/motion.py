"""What a run was doing as it ended, judged from its last steps alone."""

import numpy as np

from ...caching import cached_property
from ...optimizers import Descent
from ...surfaces import Domain

STRETCHES = 4
OUTSIDE = 0.5  # lengths here are shares of the domain's extent, and `reach` is taken from its middle
FAR_AWAY = 10.0
CRAWL = 0.02


def stretch_of(steps: int) -> int:
    """The steps in each stretch of a run this long. An even number holds both sides of a zigzag."""
    even = 2 * max(1, steps // (4 * STRETCHES))
    return min(even, steps // STRETCHES)


class Motion:
    """The second half of a run, cut into equal stretches. A trend counts only if each stretch keeps to it."""

    def __init__(self, descent: Descent, domain: Domain) -> None:
        self.descent = descent
        self.extent = np.array(domain.extent, float)
        self.track = (descent.path - domain.low) / self.extent - 0.5
        self.strides = _lengths(np.diff(self.track, axis=0))
        self.reach = float(np.abs(self.track[-1]).max())
        self.stretch = stretch_of(descent.steps)

    def stretches(self, values: np.ndarray) -> np.ndarray:
        return values[-STRETCHES * self.stretch :].reshape(STRETCHES, self.stretch, *values.shape[1:])

    @cached_property
    def peak_errors(self) -> np.ndarray:
        return self.stretches(self.descent.loss).max(axis=1)

    @cached_property
    def peak_strides(self) -> np.ndarray:
        return self.stretches(self.strides).max(axis=1)

    @cached_property
    def travelled(self) -> float:
        return float(self.strides[len(self.strides) // 2 :].sum())

    def rests_within(self, radius: float) -> bool:
        return len(self.strides) >= STRETCHES and bool(self.strides[-STRETCHES:].max() <= radius)

    @property
    def widens(self) -> bool:
        return bool(self.stretch) and _grows(self.peak_strides) and _grows(self.peak_errors, by=0)

    @property
    def blows_up(self) -> bool:
        """E has climbed above its start, by ever longer steps whose growth is not levelling off."""
        loss = self.descent.loss
        if self.reach > FAR_AWAY and self.stretch < 2:
            return bool(loss[-1] > loss[:-1].max())
        if not self.stretch or self.peak_errors[-1] <= loss[0]:
            return False
        if self.reach > FAR_AWAY and _grows(self.peak_errors - loss[0], by=0.05):
            return True
        growth = np.diff(np.log(self.peak_strides))
        return self.widens and _grows(growth, by=-0.1)

    def plunges_below(self, floor: float) -> bool:
        """It has left the picture, below everything in it, down a slope that gets no gentler."""
        if not self.stretch or self.reach <= OUTSIDE or self.descent.loss[-1] >= floor:
            return False
        slopes = self.stretches(_lengths(self.descent["gradient"] * self.extent)).max(axis=1)
        falls = -np.diff(self.peak_errors)
        keeps_on = _grows(slopes, by=-1e-12) or (self.reach > FAR_AWAY and slopes[-1] >= slopes[0])
        return keeps_on and bool((falls > 0).all())

    def swings_in_place(self, floor: float) -> bool:
        """It goes to and fro, and neither drifts downhill, nor calms down, nor keeps lowering E."""
        if not self.stretch:
            return False
        places = self.stretches(self.track)
        if _lengths(places[-1, -1] - places[0, 0]) >= 0.4 * self.stretches(self.strides).sum():
            return False
        errors, peaks = self.stretches(self.descent.loss), self.peak_strides
        middles = places.mean(axis=1)
        drift = _lengths(middles[-1] - middles[0])
        straight = drift > max(0.9 * _lengths(np.diff(middles, axis=0)).sum(), peaks[-1])
        drifts = straight and _grows(errors.mean(axis=1)[::-1], by=0)
        calms = _dwindles(self.stretches(self.strides), by=0.01) or peaks[2:].max() < 0.7 * peaks[:2].max()
        return not (drifts or calms or _dwindles(errors - floor, by=0.001))

    def crawls_above(self, floor: float) -> bool:
        """It covers little ground, is not gathering speed, and has not closed a hundredth of its gap."""
        loss = self.descent.loss
        before = loss[len(loss) // 2 - 1]
        closes_in = before - loss[-1] > 0.01 * abs(before - floor)
        speeds_up = self.stretch and _grows(self.peak_strides, by=0.5)
        return self.travelled < CRAWL and not (closes_in or speeds_up)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _grows(values: np.ndarray, by: float = 1e-9) -> bool:
    """Whether each value exceeds the one before, by this share of it."""
    return bool((np.diff(values) > by * np.abs(values[:-1])).all())


def _dwindles(stretches: np.ndarray, by: float) -> bool:
    """Whether both the peak and the mean shrink with each stretch, which chance seldom brings about."""
    return _grows(stretches.max(axis=1)[::-1], by) and _grows(stretches.mean(axis=1)[::-1], by)
