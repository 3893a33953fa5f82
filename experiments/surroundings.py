"""What the ground is like around a point, judged from E on rings about it."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ..compiling import in_float64
from ..surfaces import Surface

RADII = (1e-5, 1e-3, 2e-2)  # as shares of the domain's extent
DIRECTIONS = 32


class Ring(NamedTuple):
    """E on a ring, less E at its centre. Differences within rounding error are 0."""

    rise: np.ndarray

    @property
    def is_minimum(self) -> bool:
        return bool((self.rise > 0).any() and (self.rise >= 0).all())

    @property
    def is_maximum(self) -> bool:
        return Ring(-self.rise).is_minimum

    @property
    def is_saddle(self) -> bool:
        """E rises on both sides along one line, and falls on both sides along another."""
        opposite = self.rise.reshape(2, -1)
        return bool((opposite > 0).all(axis=0).any() and (opposite < 0).all(axis=0).any())

    @property
    def relief(self) -> float:
        return float(np.abs(self.rise).max())


class Surroundings(NamedTuple):
    touching: Ring
    near: Ring
    wide: Ring


@jax.jit
def _rings(surface: Surface, w: Array, extent: Array) -> Array:
    # The first direction is an axis of the Hessian, so that the floor of a narrow valley is never missed.
    (xx, xy), (_, yy) = jax.hessian(surface.error_at)(w) * jnp.outer(extent, extent)
    angles = (
        jnp.nan_to_num(jnp.arctan2(2 * xy, xx - yy) / 2) + jnp.arange(DIRECTIONS) * 2 * jnp.pi / DIRECTIONS
    )
    radii = jnp.array([0, *RADII])[:, None]
    x, y = w[0] + extent[0] * radii * jnp.cos(angles), w[1] + extent[1] * radii * jnp.sin(angles)
    return jnp.broadcast_to(surface.error(x, y), x.shape)


@in_float64
def surroundings(surface: Surface, w: np.ndarray) -> Surroundings:
    errors = np.asarray(_rings(surface, w, np.array(surface.domain.extent, float)))
    centre = errors[0, 0]
    with np.errstate(invalid="ignore"):
        rise = errors[1:] - centre
    rise[np.abs(rise) <= 8 * np.spacing(abs(centre))] = 0
    return Surroundings(*map(Ring, rise))
