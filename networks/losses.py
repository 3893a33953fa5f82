"""How wrong a network's answers are."""

import jax
from jax import Array


def cross_entropy(scores: Array, labels: Array) -> Array:
    """The mean of −log p, where p is the probability that the softmax gives the right class."""
    right = jax.nn.one_hot(labels, scores.shape[-1], dtype=scores.dtype)
    return -(right * jax.nn.log_softmax(scores)).sum(axis=-1).mean()
