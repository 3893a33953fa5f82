"""What the networks that read MNIST share: weights in layers, and how they start."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array


class Layer(NamedTuple):
    w: Array  # one row for each unit, one column for each of its inputs
    b: Array


Weights = list[Layer]


class Layered(ABC):
    """A network's shape. Its weights are kept apart, so that a rule can update them."""

    @property
    @abstractmethod
    def layer_shapes(self) -> Sequence[tuple[int, int]]:
        """Each layer's number of units, and the number of inputs of each."""

    @property
    def weight_count(self) -> int:
        return sum((inputs + 1) * units for units, inputs in self.layer_shapes)

    @property
    def weight_shapes(self) -> list[Any]:
        """Stand-ins for the weights, to compile with."""
        shaped: Any = partial(jax.ShapeDtypeStruct, dtype=jnp.float32)
        return [Layer(shaped((units, inputs)), shaped((units,))) for units, inputs in self.layer_shapes]

    def initial_weights(self, random: np.random.Generator) -> Weights:
        """U(−1/√d, 1/√d) for a unit with d inputs, which keeps its sum small. Biases start at 0."""
        layers = []
        for units, inputs in self.layer_shapes:
            w = (2 * random.random((units, inputs), np.float32) - 1) / math.sqrt(inputs)
            layers.append(Layer(jnp.array(w), jnp.array(np.zeros(units, np.float32))))
        return layers
