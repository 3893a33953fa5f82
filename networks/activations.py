"""What a hidden unit does to the sum of its inputs."""

from collections.abc import Callable
from typing import NamedTuple

import jax
from jax import Array


class Activation(NamedTuple):
    title: str
    apply: Callable[[Array], Array]


ACTIVATIONS = {
    "relu": Activation("ReLU", jax.nn.relu),
    "leaky-relu": Activation("Leaky ReLU", jax.nn.leaky_relu),
    "tanh": Activation("tanh", jax.nn.tanh),
    "sigmoid": Activation("Sigmoid", jax.nn.sigmoid),
}
