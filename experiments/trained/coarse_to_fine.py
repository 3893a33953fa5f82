"""Fill in a grid of costly values, so that there is a whole picture early on and it only gets sharper."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np

FIRST_SIDE = 3
SLICE_SECONDS = 0.06


class Sketch(NamedTuple):
    """The values so far. Those not yet measured are interpolated, or NaN before the coarsest grid is done."""

    values: np.ndarray
    measured: int


def sketches(measure: Callable[[np.ndarray], float], side: int, axes: int) -> Iterator[Sketch]:
    """Measure positive values at places from 0 to 1 along each axis, a blink's worth for each sketch.

    The spacing halves until there are `side` points along an axis, which must be a power of two plus one.
    """
    values, measured, began = np.full((FIRST_SIDE,) * axes, np.nan), 0, perf_counter()
    while True:
        for index in np.ndindex(values.shape):
            if len(values) > FIRST_SIDE and not any(at % 2 for at in index):
                continue
            if perf_counter() - began > SLICE_SECONDS:
                yield Sketch(values.copy(), measured)
                began = perf_counter()
            values[index] = measure(np.array(index) / (len(values) - 1))
            measured += 1
        if len(values) >= side:
            yield Sketch(values, measured)
            return
        values = _with_midpoints(values)


def refined(values: np.ndarray, side: int) -> np.ndarray:
    """Interpolate up to this many points along each axis."""
    while len(values) < side:
        values = _with_midpoints(values)
    return values


@np.errstate(invalid="ignore")  # far out, E can overflow
def _with_midpoints(values: np.ndarray) -> np.ndarray:
    """Halve the spacing. New points lie on cubics through the logarithms, so they stay positive."""
    logs = np.log(np.maximum(values, 1e-30))
    for axis in range(values.ndim):
        known = np.moveaxis(logs, axis, 0)
        padded = np.concatenate([2 * known[:1] - known[1:2], known, 2 * known[-1:] - known[-2:-1]])
        cubic = (9 * (known[:-1] + known[1:]) - padded[:-3] - padded[3:]) / 16
        # A cubic can overshoot, which would show a hollow that nobody measured.
        between = np.clip(cubic, np.minimum(known[:-1], known[1:]), np.maximum(known[:-1], known[1:]))
        logs = np.moveaxis(np.insert(known, np.arange(1, len(known)), between, axis=0), 0, axis)
    finer = np.exp(logs)
    finer[(slice(None, None, 2),) * values.ndim] = values
    return finer
