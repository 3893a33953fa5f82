"""A network's weights as one point: layer after layer, each with its rows of w and then its b."""

from typing import Any

import jax
import numpy as np

from .layers import Weights


def flattened(weights: Weights) -> np.ndarray:
    return np.concatenate(
        [np.ravel(np.asarray(array)) for array in jax.tree.leaves(weights)], dtype=np.float32
    )


def as_layers(point: Any, like: Weights) -> Weights:
    """The reverse of `flattened`, for a NumPy or a JAX array. Only the shapes of `like` matter."""
    arrays, layout = jax.tree.flatten(like)
    ends = np.cumsum([array.size for array in arrays])
    pieces = (point[end - a.size : end].reshape(a.shape) for a, end in zip(arrays, ends, strict=True))
    return jax.tree.unflatten(layout, pieces)
