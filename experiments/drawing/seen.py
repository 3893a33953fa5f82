"""The surface that a run really descends: E blurred by weight noise, a homotopy's blend, or one batch's."""

from collections.abc import Hashable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...compiling import in_float64
from ...optimizers import GradientRule, Search
from ...optimizers.homotopy import Homotopy, bowl
from ...surfaces import DataSurface, Domain, Minimum, Surface, errors_at, heights
from ...surfaces.minima import MAX_MINIMA
from ...surfaces.sampling import GRID, lattice
from ..problems import problem_on
from ..race import Run

Grid = tuple[np.ndarray, np.ndarray, np.ndarray]

TAILS = 5.0  # a Gaussian is cut off this many σ from its middle
NODES = 301  # along each axis, at which E is sampled for a blur
STAGES = 50  # of t that are drawn


def _blend(run: Run, step: int) -> tuple[float, float] | None:
    """t and the bowl's depth, until the blend is E itself."""
    if not (isinstance(run.rule, Homotopy) and isinstance(run.descent, Search)):
        return None
    record = run.descent.exploration
    t = round(STAGES * record["t"][step]) / STAGES if step < record.steps else 1
    return (t, float(record["depth"][step])) if t < 1 else None


def _sigma(run: Run) -> float:
    return run.rule.weight_noise if isinstance(run.rule, GradientRule) else 0


def batch_at(run: Run, step: int) -> tuple[int, ...] | None:
    """The cases that the step from this point sees, unless it sees them all or the run is over."""
    if "batch" not in run.descent.columns or step >= run.steps:
        return None
    return tuple(np.flatnonzero(run.descent["batch"][step]).tolist())


def seen_key(run: Run, step: int) -> Hashable | None:
    """Equal keys give equal heights on one surface. None stands for E itself."""
    if batch := batch_at(run, step):
        return "batch", batch, _sigma(run)
    return _sigma(run) or _blend(run, step)


def seen_title(run: Run, step: int) -> str:
    if blend := _blend(run, step):
        return f"(1 − t)·bowl + t·E at t = {blend[0]:g}"
    subject = "this batch's E" if batch_at(run, step) else "E"
    return f"{subject} blurred by σ = {_sigma(run):.3g}" if _sigma(run) else subject


@in_float64
def seen_heights(run: Run, surface: Surface, window: Domain, step: int) -> Grid | None:
    if blend := _blend(run, step):
        (t, depth), (x, y, errors) = blend, heights(surface, window)
        shape = np.asarray(bowl(problem_on(surface), depth, lattice(x, y)))
        with np.errstate(invalid="ignore"):
            return x, y, (1 - t) * shape + t * errors
    if (batch := batch_at(run, step)) and isinstance(surface, DataSurface):
        surface = surface.on_batch(batch)
    if _sigma(run):
        return blurred(surface, window, _sigma(run))
    return heights(surface, window) if batch else None


def blurred(surface: Surface, window: Domain, sigma: float) -> Grid:
    """The mean of E(w + σξ), over the draws at which E is defined. It is undefined where most are not."""
    x, y = np.linspace(window.x0, window.x1, GRID), np.linspace(window.y0, window.y1, GRID)
    (x_nodes, across), (y_nodes, up) = _gaussian(x, sigma), _gaussian(y, sigma)
    errors = errors_at(surface, lattice(x_nodes, y_nodes))
    defined = np.isfinite(errors)
    with np.errstate(all="ignore"):
        total = up @ np.where(defined, errors, 0) @ across.T
        share = 1 if defined.all() else up @ defined @ across.T
        return x, y, np.where(share >= 0.5, total / share, np.nan)


def _gaussian(axis: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """Where to sample along an axis, and the matrix that averages those samples about each of its points."""
    nodes = np.linspace(axis[0] - TAILS * sigma, axis[-1] + TAILS * sigma, NODES)
    if sigma < 0.7 * (nodes[1] - nodes[0]):
        # So narrow a Gaussian falls between the nodes. These three weights have its variance.
        spacing = axis[1] - axis[0]
        side = (sigma / spacing) ** 2 / 2
        shares = (side, 1 - 2 * side, side)
        matrix = sum(share * np.eye(len(axis), len(axis) + 2, k) for k, share in enumerate(shares))
        return np.concatenate([[axis[0] - spacing], axis, [axis[-1] + spacing]]), np.asarray(matrix)
    distances = np.abs(axis[:, None] - nodes) / sigma
    weights = np.where(distances <= TAILS, np.exp(-(np.minimum(distances, TAILS) ** 2) / 2), 0)
    return nodes, weights / weights.sum(axis=1, keepdims=True)


def seen_minima(x: np.ndarray, y: np.ndarray, errors: np.ndarray) -> list[Minimum]:
    """The grid's inner points that lie below their neighbours, lowest first."""
    around = sliding_window_view(errors, (GRID - 2, GRID - 2)).reshape(9, GRID - 2, GRID - 2)
    inner = around[4]
    # Of two equal neighbours only the first counts, so a minimum between grid lines is marked once.
    rows, columns = np.nonzero((inner < around[:4].min(axis=0)) & (inner <= around[5:].min(axis=0)))
    lows = sorted(
        zip(inner[rows, columns].tolist(), x[columns + 1].tolist(), y[rows + 1].tolist(), strict=True)
    )
    margin = 1e-4 * (np.nanmedian(inner) - lows[0][0]) if lows else 0
    return [
        Minimum(at_x, at_y, error, bool(error <= lows[0][0] + margin))
        for error, at_x, at_y in lows[:MAX_MINIMA]
    ]
