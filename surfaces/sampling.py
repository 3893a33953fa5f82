"""E at many points at once, from one small compilation for each kind of surface."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.tree_util import PyTreeDef
from jax.typing import ArrayLike

from ..caching import compiled_once
from ..compiling import in_float64
from ..pace import give_way
from .surface import Domain, Surface

GRID = 201  # points along each side
BATCH = 4096  # points in a call: every request is padded or cut to this, so that one compilation serves all
BLOCK = 128  # points computed together

Rest = ParamSpec("Rest")


def jit_per_surface(
    function: Callable[Concatenate[Surface, Rest], Array],
) -> Callable[Concatenate[Surface, Rest], Array]:
    """`jax.jit` for a function of a surface, which keeps the code for recent kinds of surface only.

    Each typed formula is a kind of its own, and a plain `jax.jit` would keep thousands of them.
    """

    @compiled_once(megabytes=1.5, key=lambda kind, *arguments: kind)
    def compiled_for(kind: PyTreeDef, *examples: Any) -> Callable[..., Array]:
        # JAX drops its own caches for a function when that function dies, so each kind gets a new one.
        compiled = jax.jit(
            lambda numbers, args, kwargs: function(kind.unflatten(list(numbers)), *args, **kwargs)
        )
        compiled(*examples)
        return compiled

    @wraps(function)
    def call(surface: Surface, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Array:
        give_way()
        # A surface from data holds hundreds of numbers, which cross over far faster as one array.
        numbers, kind = jax.tree.flatten(surface)
        arguments = np.array(numbers, float), args, kwargs
        return compiled_for(kind, *arguments)(*arguments)

    return call


@jit_per_surface
def _errors(surface: Surface, batch: ArrayLike, count: int) -> Array:
    """E at a batch's first `count` points. The padding is skipped, since a search often asks for a few."""
    blocks = jnp.reshape(batch, (-1, BLOCK, 2))

    def fill(index: Array, errors: Array) -> Array:
        row = jnp.broadcast_to(surface.sampled_error(*blocks[index].T), BLOCK)
        return lax.dynamic_update_index_in_dim(errors, row, index, 0)

    return lax.fori_loop(0, (count + BLOCK - 1) // BLOCK, fill, jnp.zeros(blocks.shape[:2])).ravel()


@in_float64
def errors_at(surface: Surface, points: np.ndarray) -> np.ndarray:
    """E at points whose last axis holds x and y."""
    rows = np.reshape(points, (-1, 2))
    padded = np.zeros((len(rows) + BATCH, 2))
    padded[: len(rows)] = rows
    batches = [
        _errors(surface, padded[first : first + BATCH], min(BATCH, len(rows) - first))
        for first in range(0, len(rows) + 1, BATCH)
    ]
    return np.concatenate(batches)[: len(rows)].reshape(np.shape(points)[:-1])


def lattice(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Every pair, with [i, j] at x[j], y[i]."""
    return np.stack(np.meshgrid(x, y, copy=False), axis=-1)


def heights(surface: Surface, window: Domain, size: int = GRID) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y and E on a grid, with E[i, j] at x[j], y[i]."""
    x, y = np.linspace(window.x0, window.x1, size), np.linspace(window.y0, window.y1, size)
    return x, y, errors_at(surface, lattice(x, y))


class Terrain:
    """A surface as a search sees it: the domain is the unit square, and a hole is infinitely high."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.corner, self.extent = np.array(surface.domain.low), np.array(surface.domain.extent)
        # The shortest distance that rounding leaves meaningful.
        self.grain = max(1e-14, 4 * float((np.spacing(np.abs(self.corner)) / self.extent).max()))

    def __call__(self, spots: np.ndarray) -> np.ndarray:
        errors = errors_at(self.surface, self.points(spots))
        return np.where(np.isfinite(errors), errors, np.inf)

    def points(self, spots: np.ndarray) -> np.ndarray:
        return self.corner + spots * self.extent

    def holds(self, spots: np.ndarray, margin: float = 1e-7) -> np.ndarray:
        return (np.abs(spots - 0.5) <= 0.5 + margin).all(axis=-1)
