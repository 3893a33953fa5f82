"""What the chart shows of a run: how E, the gradient, the step or the distance to the minimum shrinks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...surfaces import Surface, survey
from ..judging.slopes import with_slopes
from ..race import Run

MOST_DECADES = 16


class Axis(NamedTuple):
    title: str
    range: tuple[float, float]
    log: bool = False


def _lowest(surface: Surface) -> float | None:
    """The lowest E, if it is at a minimum. What rounding leaves of an exact 0 counts as 0."""
    minima, floor, height = survey(surface)[:3]
    if not minima or floor < minima[0].error - 1e-9 * height:
        return None
    return 0.0 if abs(minima[0].error) < 1e-8 * height else minima[0].error


def measured(run: Run, surface: Surface, measure: str) -> np.ndarray:
    """One value for each point of the path."""
    with np.errstate(over="ignore", invalid="ignore"):
        if measure == "gradient":
            return np.hypot(*with_slopes(run.descent, surface)["gradient"][: len(run.path)].T)
        if measure == "step":
            return np.hypot(*np.diff(run.path, axis=0, prepend=np.nan).T)
        if measure == "distance":
            return np.hypot(*(run.path - _destination(run, surface)).T)
        return run.loss - (_lowest(surface) or 0)


def _destination(run: Run, surface: Surface) -> np.ndarray:
    """The minimum that the run converged to, or else the marked one nearest to its end."""
    if run.status == "converged":
        return np.array(run.verdict.minimum[:2]) if run.verdict.minimum else run.path[-1]
    marked = np.array([minimum[:2] for minimum in survey(surface).minima] or [(np.nan, np.nan)])
    return marked[np.argmin(np.hypot(*(marked - run.path[-1]).T))]


def _round_up(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(value))
    return next(unit * factor for factor in (1, 1.5, 2, 3, 4, 6, 8, 10) if unit * factor >= value)


def horizontal_axis(against: str, reached: Sequence[float], limit: float) -> Axis:
    return Axis(against, (0, min(_round_up(max([*reached, 4])), max(limit, 1)) if reached else limit))


def vertical_axis(measure: str, surface: Surface, series: Sequence[np.ndarray]) -> Axis:
    """An axis that holds the given series, which should leave out runs that diverged."""
    values = np.concatenate([*series, []])
    values = values[np.isfinite(values)]
    scale, lowest = survey(surface), _lowest(surface)
    low, high = float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))
    if measure == "error" and (lowest is None or low < -1e-6 * scale.height):
        low, high = (low, high) if values.size else (scale.floor, scale.floor + scale.height)
        margin = 0.05 * (high - low or scale.height)
        return Axis("E − min E" if lowest else "E", (low - margin, high + margin))
    titles = {
        "error": "E − min E" if lowest else "E",
        "gradient": "|g|",
        "step": "|Δw|",
        "distance": "distance",
    }
    top = math.ceil(math.log10(high if high > 0 else scale.height) + 0.05)
    bottom = math.floor(math.log10(low)) if 0 < low <= high else -math.inf
    return Axis(titles[measure], (10.0 ** max(min(bottom, top - 1), top - MOST_DECADES), 10.0**top), log=True)
