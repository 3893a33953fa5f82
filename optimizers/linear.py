"""Linear algebra, written out for two weights because a one-kernel loop cannot call BLAS or LAPACK."""

import jax.numpy as jnp
from jax import Array


def solve(matrix: Array, vector: Array) -> Array:
    """matrix⁻¹ vector, which is not finite if the matrix is singular."""
    if len(vector) != 2:
        return jnp.linalg.solve(matrix, vector)
    # Dividing each equation by its largest coefficient keeps the determinant from overflowing.
    sizes = jnp.maximum(jnp.abs(matrix[:, 0]), jnp.abs(matrix[:, 1]))
    (a, b), (c, d) = matrix / sizes[:, None]
    u, v = vector / sizes
    determinant = a * d - b * c
    is_singular = jnp.abs(determinant) <= 4 * jnp.finfo(matrix.dtype).eps * jnp.abs(a * d)
    return jnp.stack([d * u - b * v, a * v - c * u]) / jnp.where(is_singular, 0, determinant)


def is_positive_definite(matrix: Array) -> Array:
    if len(matrix) != 2:
        return jnp.isfinite(jnp.linalg.cholesky(matrix)).all()
    (a, b), (_, d) = matrix
    return (a > 0) & (d > b / a * b)


def dot(a: Array, b: Array) -> Array:
    """aᵀb, or a matrix times a vector. Written as a sum, it compiles faster than `@` and fuses."""
    return (a * b).sum(axis=-1)


def gram(matrix: Array) -> Array:
    """matrixᵀ matrix."""
    return dot(matrix.T[:, None], matrix.T) if matrix.shape[1] == 2 else matrix.T @ matrix
