"""Keep a gradient rule inside the domain: a step that would leave it slides along the wall."""

import math
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array
from jax.tree_util import Partial

from .problem import Point, Problem


class Walled(Problem):
    """A weight that the slope presses against a wall is held there, as if it were at its minimum."""

    @classmethod
    def around(cls, problem: Problem) -> "Walled":
        def confined(function: Callable[[Array], Array]) -> Partial:
            return Partial(_within, function, problem.low, problem.high)

        residuals = problem.residuals and confined(problem.residuals)
        no_goal = (math.nan,) * len(problem.low)
        return cls(confined(problem.error), residuals, problem.low, problem.high, no_goal)

    def is_held(self, w: Array, g: Array) -> Array:
        return ((w <= jnp.array(self.low)) & (g > 0)) | ((w >= jnp.array(self.high)) & (g < 0))

    def at(self, w: Array) -> Point:
        w, error, g = super().at(self.clip(w))
        return Point(w, error, jnp.where(self.is_held(w, g), 0, g))

    def hessian(self, w: Array) -> Array:
        g = jax.grad(self.error)(w)
        held = self.is_held(w, g)
        stiffness = jnp.eye(len(w)) * jnp.abs(g) / self.extent
        return jnp.where(held | held[:, None], stiffness, super().hessian(w))


def _within(function: Callable[[Array], Array], low: tuple[float], high: tuple[float], w: Array) -> Array:
    # `jnp.clip` would halve the gradient on the wall itself.
    lows, highs = jnp.array(low), jnp.array(high)
    return function(jnp.where(w < lows, lows, jnp.where(w > highs, highs, w)))
