"""The test that a point is a minimum, which does not depend on the units of E or of either weight."""

import jax.numpy as jnp
from jax import Array

from .problem import Point, Problem

TOLERANCE = 1e-6  # as a share of the domain's extent along each weight


def is_small(offset: Array, problem: Problem) -> Array:
    return (jnp.abs(offset) <= TOLERANCE * problem.extent).all()


def has_arrived(problem: Problem, point: Point) -> Array:
    """Whether the surface curves upwards here, and the bottom of that curve is within the tolerance.

    A small gradient would not do: a plateau has one too. The known minimum stands in at a kink.
    """
    (xx, xy), (_, yy) = problem.hessian(point.w)
    gx, gy = point.gradient
    # The floor of a level trough has no curvature along it, yet each of its points is a minimum.
    x_scale, y_scale = problem.extent**2
    size = jnp.abs(xx) * x_scale + jnp.abs(yy) * y_scale
    xx, xy, yy = xx / size + 1e-15 / x_scale, xy / size, yy / size + 1e-15 / y_scale
    determinant = xx * yy - xy**2
    to_bottom = jnp.stack([yy * gx - xy * gy, xx * gy - xy * gx]) / size / determinant
    in_bowl = (xx > 0) & (determinant > 0) & is_small(to_bottom, problem)
    return in_bowl | is_small(point.w - jnp.array(problem.goal), problem)
