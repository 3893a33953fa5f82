"""The minima of a surface with no kinks or holes, found fast enough to follow a dragged point."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..compiling import in_float64
from .minima import dips
from .sampling import heights, jit_per_surface
from .surface import Surface

GRID = 51
STARTS = 32
MAX_STEPS = 60
SETTLED, SAME_PLACE = 1e-8, 1e-5  # lengths here are shares of the domain's extent
LEAST_CURVATURE = 1e-9  # against E: below this, a floor is a plateau to the last digit

Slide = tuple[Array, Array, Array, Array]  # the step, and each start's place, damping and rest


@in_float64
def smooth_minima(surface: Surface) -> np.ndarray:
    """Rows of x and y. A level trough has no single lowest point, and gets no row."""
    spots = dips(heights(surface, surface.domain, GRID)[2])
    if not len(spots):
        return spots
    # A narrow valley makes a whole row of dips, which must not crowd out the higher ones.
    starts = spots[np.linspace(0, len(spots) - 1, STARTS).round().astype(int)]
    ends = np.asarray(_slide_down(surface, starts.T)).T
    kept: list[np.ndarray] = []
    for end in ends[(np.abs(ends - 0.5) <= 0.5).all(axis=1)]:
        if all(np.abs(end - other).max() > SAME_PLACE for other in kept):
            kept.append(end)
    return surface.domain.low + np.reshape(kept, (-1, 2)) * surface.domain.extent


@jit_per_surface
def _slide_down(surface: Surface, starts: np.ndarray) -> Array:
    """Newton's method, damped until each step goes down. NaN stands for a start that found no bottom."""
    low, extent = (jnp.array(pair)[:, None] for pair in (surface.domain.low, surface.domain.extent))

    def errors(spots: Array) -> Array:
        return surface.error(*(low + spots * extent))

    def improve(state: Slide) -> Slide:
        count, spots, damping, _ = state
        (gx, gy), bend = jax.linearize(jax.grad(lambda spots: errors(spots).sum()), spots)
        (xx, xy), (_, yy) = (bend(jnp.broadcast_to(axis[:, None], spots.shape)) for axis in np.eye(2))
        least = (xx + yy) / 2 - jnp.hypot((xx - yy) / 2, xy)

        def step(extra: Array | float) -> Array:
            a, d = xx + extra, yy + extra
            return jnp.stack([xy * gy - d * gx, xy * gx - a * gy]) / (a * d - xy**2)

        error = errors(spots)
        trial = spots + step(jnp.maximum(-2 * least, 0) + damping * jnp.hypot(gx, gy) + 1e-150)
        falls = errors(trial) <= error * (1 + 1e-14)
        settled = (least > LEAST_CURVATURE * error) & (jnp.abs(step(0)).max(axis=0) < SETTLED)
        return count + 1, jnp.where(falls, trial, spots), damping * jnp.where(falls, 0.5, 8), settled

    def goes_on(state: Slide) -> Array:
        count, spots, _, settled = state
        return (count < MAX_STEPS) & (~settled & (jnp.abs(spots - 0.5) < 0.6).all(axis=0)).any()

    first = jnp.array(0), jnp.asarray(starts), jnp.full(STARTS, float(GRID)), jnp.zeros(STARTS, bool)
    _, ends, _, settled = lax.while_loop(goes_on, improve, first)
    return jnp.where(settled, ends, jnp.nan)
