"""The multilayer perceptron."""

import re
from dataclasses import dataclass
from itertools import pairwise

import jax.numpy as jnp
from jax import Array

from ..errors import InputError, quoted, unknown
from .activations import ACTIVATIONS
from .digits import CLASSES, PIXELS
from .layers import Layered, Weights

MAX_HIDDEN_LAYERS = 12


@dataclass(frozen=True)
class MLP(Layered):
    hidden: tuple[int, ...]
    activation: str = "relu"

    @property
    def widths(self) -> tuple[int, ...]:
        return (PIXELS, *self.hidden, CLASSES)

    @property
    def layer_shapes(self) -> list[tuple[int, int]]:
        return [(units, inputs) for inputs, units in pairwise(self.widths)]

    def scores(self, weights: Weights, x: Array) -> Array:
        """One score for each class, for each row of inputs."""
        *hidden, last = weights
        # `inner` is x @ w.T, for which XLA would copy w at every step when the batch is one image.
        for w, b in hidden:
            x = ACTIVATIONS[self.activation].apply(jnp.inner(x, w) + b)
        return jnp.inner(x, last.w) + last.b


def parse_model(spec: str, activation: str = "relu") -> MLP:
    """Build a network from text such as `mlp:300,100`. `mlp:` has no hidden layer."""
    name, colon, rest = spec.strip().lower().partition(":")
    if name != "mlp" or not colon:
        raise InputError(
            f"There is no model {quoted(spec)}. Give mlp: and its hidden layers, such as mlp:300,100."
        )
    if activation not in ACTIVATIONS:
        raise unknown("activation", activation, ACTIVATIONS)
    widths = rest.replace(",", " ").split()
    if len(widths) > MAX_HIDDEN_LAYERS:
        raise InputError(f"{len(widths)} hidden layers are too many. Give at most {MAX_HIDDEN_LAYERS}.")
    return MLP(tuple(map(_read_width, widths)), activation)


def _read_width(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,17}", text):
        raise InputError(
            f"A hidden layer cannot have {quoted(text)} units. Give whole numbers from 1 up, such as 300,100."
        )
    return int(text)
