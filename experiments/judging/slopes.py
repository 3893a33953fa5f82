"""Gradients and Hessians along a global search's path. It never computes them, but charts and verdicts do."""

import jax
import numpy as np
from jax import Array
from jax.typing import ArrayLike

from ...compiling import in_float64
from ...optimizers import Descent
from ...surfaces import Surface, jit_per_surface

BLOCK = 64


@jit_per_surface
def _derivatives(surface: Surface, points: ArrayLike) -> Array:
    def flat(w: Array) -> Array:
        return jax.numpy.append(jax.grad(surface.error_at)(w), jax.hessian(surface.error_at)(w))

    return jax.lax.map(flat, points)


@in_float64
def with_slopes(descent: Descent, surface: Surface) -> Descent:
    if "gradient" in descent.columns:
        return descent
    is_new = np.diff(descent.path, axis=0, prepend=np.nan).any(axis=1)
    points = descent.path[is_new]
    blocks = np.pad(points, ((0, -len(points) % BLOCK), (0, 0))).reshape(-1, BLOCK, 2)
    rows = np.concatenate([_derivatives(surface, block) for block in blocks])[is_new.cumsum() - 1]
    width = descent.table.shape[1]
    added = {"gradient": (slice(width, width + 2), (2,)), "hessian": (slice(width + 2, None), (2, 2))}
    return Descent(np.hstack([descent.table, rows]), descent.columns | added, descent.stop, descent.dead_end)
