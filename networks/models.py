"""The networks that read MNIST, by name, with their pixels on a chosen scale."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from jax import Array

from ..errors import InputError, quoted, unknown
from ..scaling import Scale, scale_of
from .activations import ACTIVATIONS
from .digits import load_digits
from .layers import Weights
from .lenet5 import LeNet5
from .mlp import MLP, parse_model

PIXEL_SCALINGS = {
    "unit": "0 to 1",
    "normalised": "−1 to 1",
    "standardised": "Standardised",
    "raw": "0 to 255",
}
SAMPLE = 2000  # training images, whose pixels give the mean and the deviation


@dataclass(frozen=True)
class Rescaled:
    """A network that first takes its pixels from 0 to 1 onto another scale."""

    plain: MLP | LeNet5
    scaling: str

    def __getattr__(self, name: str) -> Any:
        """Everything but the scores is the plain network's."""
        return getattr(object.__getattribute__(self, "plain"), name)

    def rescale(self, x: Array) -> Array:
        return _pixel_scale(self.scaling).apply(255 * x)

    def scores(self, weights: Weights, x: Array) -> Array:
        return self.plain.scores(weights, self.rescale(x))


Network = MLP | LeNet5 | Rescaled


def parse_network(spec: str, activation: str = "relu", scaling: str = "unit") -> Network:
    """Build a network from text such as `mlp:300,100` or `lenet5`."""
    if activation not in ACTIVATIONS:
        raise unknown("activation", activation, ACTIVATIONS)
    if scaling not in PIXEL_SCALINGS:
        raise unknown("scaling", scaling, PIXEL_SCALINGS)
    name = spec.strip().lower()
    if name != "lenet5" and not name.startswith("mlp:"):
        raise InputError(
            f"There is no model {quoted(spec)}. "
            "Give lenet5, or mlp: and its hidden layers, such as mlp:300,100."
        )
    plain = LeNet5(activation) if name == "lenet5" else parse_model(spec, activation)
    return plain if scaling == "unit" else Rescaled(plain, scaling)


def hidden_outputs(network: Network, weights: Weights, x: Array) -> list[Array]:
    """What each hidden layer hands on. A network cut off after a full layer gives that layer's sums."""
    if isinstance(network, Rescaled):
        return hidden_outputs(network.plain, weights, network.rescale(x))

    def after(depth: int) -> Array:
        if isinstance(network, LeNet5) and depth <= convolution_count(network):
            return network.features(weights[:depth], x)
        return ACTIVATIONS[network.activation].apply(network.scores(weights[:depth], x))

    return [after(depth) for depth in range(1, len(weights))]


def convolution_count(network: Network) -> int:
    """They are the first layers."""
    return 2 if isinstance(network.plain if isinstance(network, Rescaled) else network, LeNet5) else 0


@cache
def _pixel_scale(scaling: str) -> Scale:
    """One scale for all the pixels: those at the edge are inked too seldom to have one of their own."""
    pixels = np.asarray(load_digits("training").images)[:SAMPLE].reshape(-1, 1)
    return Scale(*(float(value[0]) for value in scale_of(pixels.astype(float), scaling)))
