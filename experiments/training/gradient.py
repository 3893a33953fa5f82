"""The error on a batch and its gradient, in memory that does not grow with the batch."""

import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ...networks import PIXELS, Digits, Network, Weights, cross_entropy, to_inputs

LARGEST_PIECE = 1024  # images
MAX_PIECE_VALUES = 16_000_000  # inputs and units' outputs, which all stay for the gradient
NO_CLASS = -1  # the label of padding, which adds nothing to the error


def error_and_gradient(
    network: Network, weights: Weights, digits: Digits, batch: Array
) -> tuple[Array, Weights]:
    """`batch` holds image numbers. A large one is summed a piece at a time."""

    @jax.value_and_grad
    def on_piece(weights: Weights, piece: Array, labels: Array) -> Array:
        return cross_entropy(network.scores(weights, to_inputs(digits.images[piece])), labels)

    largest = min(LARGEST_PIECE, max(MAX_PIECE_VALUES // sum(network.widths), 1))
    if len(batch) <= largest:
        return on_piece(weights, batch, digits.labels[batch])

    count = math.ceil(len(batch) / largest)
    padding = (0, -len(batch) % count)
    pieces = jnp.pad(batch, padding).reshape(count, -1)
    labels = jnp.pad(digits.labels[batch], padding, constant_values=NO_CLASS).reshape(count, -1)
    share = pieces.shape[1] / len(batch)

    def add_piece(total: Any, piece: tuple[Array, Array]) -> tuple[Any, None]:
        return jax.tree.map(lambda old, new: old + share * new, total, on_piece(weights, *piece)), None

    nothing = jax.tree.map(jnp.zeros_like, (np.float32(0), weights))
    return lax.scan(add_piece, nothing, (pieces, labels))[0]


def digits_shapes(images: int) -> Any:
    """Stand-ins for a set of digits, to compile with."""
    shapes: Any = jax.ShapeDtypeStruct((images, PIXELS), np.uint8), jax.ShapeDtypeStruct((images,), np.int32)
    return Digits(*shapes)
