"""An MLP with any number of inputs and outputs, whose weights are one flat vector."""

from dataclasses import dataclass
from itertools import pairwise

import jax
import numpy as np
from jax import Array

from ..compiling import in_float64
from .flat_weights import as_layers
from .layers import Layer
from .mlp import MLP

PIECE = 512


@dataclass(frozen=True)
class SmallNetwork(MLP):
    inputs: int = 2
    outputs: int = 1

    @property
    def widths(self) -> tuple[int, ...]:
        return (self.inputs, *self.hidden, self.outputs)

    def first_weights(self, seed: int) -> np.ndarray:
        """U(−1/√d, 1/√d) for each weight of a unit with d inputs, and for its bias."""
        reach = [np.full((inputs + 1) * units, inputs**-0.5) for inputs, units in pairwise(self.widths)]
        return np.concatenate(reach) * np.random.default_rng(seed).uniform(-1, 1, self.weight_count)

    def layers(self, w: Array) -> list[Layer]:
        return as_layers(w, self.weight_shapes)

    def answers(self, w: Array, x: Array) -> Array:
        """The outputs, which are linear, for one row of inputs or for many."""
        return self.scores(self.layers(w), x)

    @in_float64
    def outputs_for(self, w: np.ndarray, x: np.ndarray) -> np.ndarray:
        """`answers` for any number of rows. They go in pieces of one size, which is compiled once."""
        padded = np.concatenate([x, np.zeros((PIECE - len(x) % PIECE, self.inputs))])
        pieces = [_answers(self, w, piece) for piece in padded.reshape(-1, PIECE, self.inputs)]
        return np.concatenate(pieces)[: len(x)]


_answers = jax.jit(SmallNetwork.answers, static_argnums=0)
