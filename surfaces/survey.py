"""Measure a surface: its heights on a grid, its minima and its scale."""

from functools import lru_cache
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ..compiling import in_float64
from .surface import Domain, Surface

GRID = 201  # points along each side


class Minimum(NamedTuple):
    x: float
    y: float
    error: float
    is_global: bool


class Survey(NamedTuple):
    minima: tuple[Minimum, ...]  # lowest first
    floor: float  # the lowest E seen in the domain
    height: float  # the typical rise of E above that floor: the surface's scale of error


@jax.jit
def _errors(surface: Surface, x: Array, y: Array) -> Array:
    return jnp.broadcast_to(surface.error(x, y), x.shape)


@in_float64
def errors_at(surface: Surface, points: np.ndarray) -> np.ndarray:
    """E at up to GRID² points, given as rows."""
    # Padded to the grid's size, so that one compilation serves both.
    x, y = np.resize(points, (GRID * GRID, 2)).T
    return np.asarray(_errors(surface, x, y))[: len(points)]


def heights(surface: Surface, window: Domain) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y and E on a grid, with E[i, j] at x[j], y[i]."""
    x, y = np.linspace(window.x0, window.x1, GRID), np.linspace(window.y0, window.y1, GRID)
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return x, y, errors_at(surface, points).reshape(GRID, GRID)


@lru_cache(maxsize=256)
def survey(surface: Surface) -> Survey:
    grid = heights(surface, surface.domain)[2]
    points = np.array(surface.known_minima or [(0.0, 0.0)])
    errors = errors_at(surface, points)
    floor = float(min(np.nanmin(grid), errors.min()))
    minima = tuple(Minimum(*map(float, p), float(e), True) for p, e in zip(points, errors, strict=True))
    return Survey(minima, floor, float(np.nanquantile(grid, 0.75)) - floor)
