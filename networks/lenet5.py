"""LeNet-5: two convolutions, each pooled, and then three full layers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
from jax import Array

from .activations import ACTIVATIONS
from .convolution import KERNEL, convolve_and_pool
from .digits import CLASSES, PIXELS, SIDE
from .layers import Layered, Weights

# Units and inputs of each layer. A convolution's unit is a kernel, whose inputs are (row, column, channel).
SHAPES = ((6, KERNEL**2), (16, KERNEL**2 * 6), (120, 5 * 5 * 16), (84, 120), (CLASSES, 84))
LARGEST_PIECE = 1024  # images, whose windows and sums take 140 kB each


@dataclass(frozen=True)
class LeNet5(Layered):
    activation: str = "relu"

    @property
    def hidden(self) -> tuple[int, ...]:
        """Values that each hidden layer hands on, after pooling."""
        return (14 * 14 * 6, 5 * 5 * 16, 120, 84)

    @property
    def widths(self) -> tuple[int, ...]:
        return (PIXELS, *self.hidden, CLASSES)

    @property
    def layer_shapes(self) -> tuple[tuple[int, int], ...]:
        return SHAPES

    def scores(self, weights: Weights, x: Array) -> Array:
        """One score for each class, for each row of inputs."""
        activate = ACTIVATIONS[self.activation].apply
        x = _piece_by_piece(partial(self.features, weights[:2]), x)
        for w, b in weights[2:-1]:
            x = activate(jnp.inner(x, w) + b)
        return jnp.inner(x, weights[-1].w) + weights[-1].b

    def features(self, convolutions: Weights, x: Array) -> Array:
        """The pooled maps after these convolutions, as one row for each image."""
        maps = jnp.pad(x.T.reshape(1, SIDE, SIDE, -1), ((0, 0), (2, 2), (2, 2), (0, 0)))
        # Every activation rises, so pooling first gives the same values for a quarter of the work.
        for w, b in convolutions:
            maps = ACTIVATIONS[self.activation].apply(convolve_and_pool(maps, w) + b[:, None, None, None])
        return maps.reshape(-1, len(x)).T


def _piece_by_piece(features: Callable[[Array], Array], x: Array) -> Array:
    """`features(x)`, cut up for speed or for memory."""
    if len(x) > LARGEST_PIECE:
        count = math.ceil(len(x) / LARGEST_PIECE)
        pieces = jnp.pad(x, ((0, -len(x) % count), (0, 0))).reshape(count, -1, PIXELS)
        # The gradient works each piece's windows out again, so that only one piece's are ever held.
        rows = jax.lax.map(jax.checkpoint(features), pieces)
        return rows.reshape(-1, rows.shape[-1])[: len(x)]
    if len(x) >= 32 and jax.default_backend() == "cpu":
        # Two halves give two cores more to do at once.
        return jnp.concatenate([features(half) for half in jnp.array_split(x, 2)])
    return features(x)
