"""LeNet-5: two convolutions, each pooled, and then three full layers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .activations import ACTIVATIONS
from .convolution import KERNEL, convolve_and_pool
from .digits import CLASSES, PIXELS, SIDE
from .mlp import Layer, Weights

# Units and inputs of each layer. A convolution's unit is a kernel, whose inputs are (row, column, channel).
SHAPES = ((6, KERNEL**2), (16, KERNEL**2 * 6), (120, 5 * 5 * 16), (84, 120), (CLASSES, 84))
LARGEST_PIECE = 1024  # images, whose windows and sums take 140 kB each


@dataclass(frozen=True)
class LeNet5:
    """The network's shape. Its weights are kept apart, so that a rule can update them."""

    activation: str = "relu"

    @property
    def hidden(self) -> tuple[int, ...]:
        """Values that each hidden layer hands on, after pooling."""
        return (14 * 14 * 6, 5 * 5 * 16, 120, 84)

    @property
    def widths(self) -> tuple[int, ...]:
        return (PIXELS, *self.hidden, CLASSES)

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * units for units, inputs in SHAPES)

    @property
    def weight_shapes(self) -> list[Any]:
        """Stand-ins for the weights, to compile with."""
        shaped: Any = partial(jax.ShapeDtypeStruct, dtype=jnp.float32)
        return [Layer(shaped((units, inputs)), shaped((units,))) for units, inputs in SHAPES]

    def initial_weights(self, random: np.random.Generator) -> Weights:
        """U(−1/√d, 1/√d) for a unit with d inputs, which keeps its sum small. Biases start at 0."""
        layers = []
        for units, inputs in SHAPES:
            w = (2 * random.random((units, inputs), np.float32) - 1) / math.sqrt(inputs)
            layers.append(Layer(jnp.array(w), jnp.array(np.zeros(units, np.float32))))
        return layers

    def scores(self, weights: Weights, x: Array) -> Array:
        """One score for each class, for each row of inputs."""
        activate = ACTIVATIONS[self.activation].apply
        x = _piece_by_piece(partial(self._features, weights[:2]), x)
        for w, b in weights[2:-1]:
            x = activate(jnp.inner(x, w) + b)
        return jnp.inner(x, weights[-1].w) + weights[-1].b

    def _features(self, convolutions: Weights, x: Array) -> Array:
        """The second pooled maps, as one row for each image."""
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
