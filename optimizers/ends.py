"""What a sweep keeps of a run: where it ended, and a few peaks on the way in place of its path."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax import Array, lax

from .problem import Problem

State = TypeVar("State")
Pair = tuple[Any, Any]


class End(NamedTuple):
    """Each entry is one number for one run, or an array for many."""

    steps: Any
    stop: Any
    evaluations: Any
    w: Pair
    error: Any


class Peaks(NamedTuple):
    """The highest E and the longest step in a leg of a run."""

    error: Any
    stride: Any

    @classmethod
    def none(cls, like: Array) -> "Peaks":
        return cls(jnp.full_like(like, -jnp.inf), jnp.zeros_like(like))

    def raised(self, error: Array, delta: Pair, problem: Problem) -> "Peaks":
        return Peaks(jnp.maximum(self.error, error), jnp.maximum(self.stride, squared_stride(delta, problem)))


def squared_stride(delta: Pair, problem: Problem) -> Array:
    """A step's length, in shares of the domain's extent. Its root can wait until the run is over."""
    x, y = (
        part * (1 / (high - low)) for part, low, high in zip(delta, problem.low, problem.high, strict=True)
    )
    return x**2 + y**2


def leg_by_leg(
    go_on: Callable[[State, Array], tuple[State, Peaks]], state: State, legs: Array
) -> tuple[State, Peaks]:
    """Go on to each of the step counts in `legs`, and stack the peaks on the way to each."""
    state, peaks = lax.scan(go_on, state, legs)
    return state, peaks._replace(stride=jnp.sqrt(peaks.stride))


def error_and_gradient(problem: Problem, w: Pair) -> tuple[Array, Pair]:
    """For rows of x and of y. A surface reads w[0] and w[1], so a pair serves in place of a vector."""
    return jax.vmap(jax.value_and_grad(problem.error))(w)


def hessian(problem: Problem, w: Pair) -> tuple[Pair, Pair]:
    def column(*direction: float) -> Pair:
        along = tuple(jnp.full_like(w[0], part) for part in direction)
        return jax.jvp(lambda w: error_and_gradient(problem, w)[1], (w,), (along,))[1]

    return column(1, 0), column(0, 1)
