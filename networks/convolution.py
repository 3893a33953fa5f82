"""A 5 × 5 convolution and a 2 × 2 max pooling, as one matrix product.

XLA's own convolution gradient is many times slower inside a loop on the CPU.
"""

import jax.numpy as jnp
from jax import Array

KERNEL = 5


def convolve_and_pool(images: Array, kernels: Array) -> Array:
    """Images are (image, row, column, channel), and each kernel is one row of (row, column, channel)."""
    count, side, _, channels = images.shape
    cells, out = side // 2, side // 2 - 2
    folded = images.reshape(count, cells, 2, cells, 2 * channels).transpose(0, 1, 3, 2, 4)
    shifted = [folded[:, i : i + out, j : j + out] for i in range(3) for j in range(3)]
    windows = jnp.stack(shifted, axis=3).reshape(count, out, out, -1)
    square = kernels.reshape(-1, KERNEL, KERNEL, channels)
    placed = jnp.stack(
        [jnp.pad(square, ((0, 0), (i, 1 - i), (j, 1 - j), (0, 0))) for i in (0, 1) for j in (0, 1)]
    )
    placed = placed.reshape(-1, 3, 2, 3, 2 * channels).transpose(1, 3, 2, 4, 0).reshape(windows.shape[-1], -1)
    return (windows @ placed).reshape(count, out, out, 4, -1).max(axis=3)
