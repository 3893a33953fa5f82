"""What a rule is asked to minimise."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from .linear import gram


class Point(NamedTuple):
    """Weights, with the error and its gradient there."""

    w: Array
    error: Array
    gradient: Array

    @property
    def defined(self) -> Array:
        return jnp.isfinite(self.error) & jnp.isfinite(self.gradient).all() & jnp.isfinite(self.w).all()


class Problem(NamedTuple):
    """An error over one flat vector of weights.

    The functions are `jax.tree_util.Partial`s, so that their parameters are traced and not compiled in.
    """

    error: Callable[[Array], Array]
    residuals: Callable[[Array], Array] | None  # where E = Σ r²
    low: tuple[float, ...]  # the domain's corners, which set the scale of each weight
    high: tuple[float, ...]
    goal: tuple[float, ...]  # the lowest minimum known, or NaNs; only the stopping test may look at it
    cases: tuple[float, ...] = ()  # where `error` takes a `batch` of slots: 1 for each that holds a case

    @property
    def extent(self) -> Array:
        return jnp.array(self.high) - jnp.array(self.low)

    @property
    def middle(self) -> Array:
        return jnp.array(self.low) + self.extent / 2

    def clip(self, w: Array) -> Array:
        """The nearest point of the domain."""
        return jnp.clip(w, jnp.array(self.low), jnp.array(self.high))

    def at(self, w: Array) -> Point:
        return Point(w, *jax.value_and_grad(self.error)(w))

    def hessian(self, w: Array) -> Array:
        return jax.hessian(self.error)(w)

    def hessian_diagonal(self, w: Array) -> Array:
        return jnp.where(jnp.eye(len(w), dtype=bool), self.hessian(w), 0).sum(axis=1)

    def normal_matrix(self, w: Array) -> Array:
        """JᵀJ, for the Jacobian J of the residuals."""
        assert self.residuals is not None
        return gram(jax.jacfwd(self.residuals)(w))

    def is_lost_in_rounding(self, delta: Array, w: Array) -> Array:
        return (jnp.abs(delta) <= 4 * jnp.finfo(w.dtype).eps * (jnp.abs(w) + self.extent)).all()
