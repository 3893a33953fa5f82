"""A 5 × 5 convolution and the 2 × 2 max pooling after it, as one matrix product.

The four sums that are pooled all lie in one 6 × 6 window, so each kernel is placed in the window's four
corners and multiplied by every window at once. On a CPU, XLA's own convolution is ten times slower to train.

Maps are (channel, row, column, image). With the images last, every copy and comparison runs along whole rows
of memory.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.experimental.xla_metadata import set_xla_metadata
from numpy.lib.stride_tricks import sliding_window_view

KERNEL = 5
WINDOW = KERNEL + 1
CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))


def convolve_and_pool(maps: Array, kernels: Array) -> Array:
    """Each row of `kernels` holds one output channel's weights, by row, column and input channel."""
    windows = _windows(maps)
    sums = _in_each_corner(kernels) @ windows.reshape(len(windows), -1)
    pooled = _largest(sums.reshape(len(CORNERS), len(kernels), -1))
    return pooled.reshape(len(kernels), *windows.shape[1:])


def _windows(maps: Array) -> Array:
    """(place in the window, the window's row, its column, image), for windows two pixels apart."""
    *shape, images = maps.shape
    pixels = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    views = sliding_window_view(pixels, (WINDOW, WINDOW), axis=(1, 2))[:, ::2, ::2]
    places = views.transpose(3, 4, 0, 1, 2).reshape(-1, *views.shape[1:3])

    def pick(maps: Array) -> Array:
        return maps.reshape(-1, images).at[places].get(mode="promise_in_bounds")

    if jax.default_backend() != "cpu":
        return pick(maps)
    # Merged with the reshape that follows it, this copy would go one number at a time.
    return set_xla_metadata(jax.jit(pick)(maps), inlineable="false")


def _in_each_corner(kernels: Array) -> Array:
    """One row for each corner and kernel, with zeros over the rest of the window."""
    squares = kernels.reshape(len(kernels), KERNEL, KERNEL, -1)
    placed = [jnp.pad(squares, ((0, 0), (i, 1 - i), (j, 1 - j), (0, 0))) for i, j in CORNERS]
    return jnp.stack(placed).reshape(len(CORNERS) * len(kernels), -1)


@jax.custom_jvp
def _largest(four: Array) -> Array:
    return jnp.maximum(jnp.maximum(four[0], four[1]), jnp.maximum(four[2], four[3]))


@_largest.defjvp
def _follow_the_winner(values: tuple[Array], changes: tuple[Array]) -> tuple[Array, Array]:
    """Of equal sums only the first counts, as in PyTorch. JAX's own rule shares the gradient, slowly."""
    (four,), (change,) = values, changes
    best = _largest(four)
    winner = jnp.where(four[0] == best, 0, jnp.where(four[1] == best, 1, jnp.where(four[2] == best, 2, 3)))
    return best, jnp.where(winner == jnp.arange(4)[:, None, None], change, 0).sum(axis=0)
