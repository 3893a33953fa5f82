"""The test that a run is at a minimum, which does not depend on the units of E or of any weight."""

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from .linear import dot, is_positive_definite, solve
from .problem import Point, Problem

NEAR = 1e-6  # as shares of the domain's extent along each weight
VERY_NEAR = 1e-10


def is_within(share: ArrayLike, offset: Array, problem: Problem) -> Array:
    return (jnp.abs(offset) <= share * problem.extent).all()


def way_to_bottom(hessian: Array, gradient: Array) -> Array:
    """The step to the bottom of the quadratic model, or NaNs where the surface does not curve upwards.

    A small gradient would not show a minimum: a plateau has one too.
    """
    # The floor of a level trough has no curvature along it, yet each of its points is a minimum.
    slack = 1e-14 * jnp.abs(hessian) + 1e-200 * jnp.abs(hessian).max()
    hessian += jnp.where(jnp.eye(len(hessian), dtype=bool), slack, 0)
    return jnp.where(is_positive_definite(hessian), -solve(hessian, gradient), jnp.nan)


def has_arrived(
    problem: Problem, point: Point, hessian: Array, first_error: Array, to_the_last_digit: Array
) -> Array:
    """Whether a minimum is near. On a badly scaled surface, E can be far above its least even then.

    So a rule that gains many digits a step goes on `to_the_last_digit`, which costs it a step or two.
    """
    way = way_to_bottom(hessian, point.gradient)
    fall_left = -dot(point.gradient, way) / 2
    settled = (fall_left <= 1e-12 * jnp.abs(point.error)) | (
        is_within(VERY_NEAR, way, problem) & (fall_left <= VERY_NEAR**2 * jnp.abs(first_error - point.error))
    )
    # A kink has no quadratic model, so there the known minimum stands in.
    at_goal = is_within(
        jnp.where(to_the_last_digit, VERY_NEAR, NEAR), point.w - jnp.array(problem.goal), problem
    )
    return jnp.where(is_within(NEAR, way, problem), settled | ~to_the_last_digit, at_goal)
