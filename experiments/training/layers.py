"""Look inside a network: what each hidden layer puts out, and how much gradient reaches each layer."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import jax
import numpy as np
from jax import Array

from ...networks import ACTIVATIONS, Digits, Network, Weights, load_digits, to_inputs
from ...networks.models import hidden_outputs
from .gradient import error_and_gradient

IMAGES = 200  # the first of the training set
BINS = 20
NEAR_AN_END = 0.02  # of a sigmoid's range, where its slope is below 8% of the steepest
FAR_OUT = 1e6


class Outputs(NamedTuple):
    """Those of one hidden layer's units, over all the images."""

    low: float
    high: float
    shares: np.ndarray  # in equal bins from low to high
    flat: float  # the share where the activation has next to no slope, and so passes back no gradient


class Inside(NamedTuple):
    outputs: list[Outputs]  # of the hidden layers
    gradient_sizes: list[float]  # the root mean square of ∂E/∂w in each layer, the last included

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {"outputs": [outputs._asdict() for outputs in self.outputs]}


@jax.enable_x64(False)
def look_inside(network: Network, weights: Weights) -> Inside:
    digits = Digits(*(np.asarray(part)[:IMAGES] for part in load_digits("training")))  # type: ignore[arg-type]
    outputs, gradient, ends = jax.device_get(_compile_probe(network)(weights, digits))
    floor, ceiling = (float(end) if abs(end) <= 1 else None for end in ends)
    return Inside(
        [_summarise(np.asarray(values), floor, ceiling) for values in outputs],
        [float(np.sqrt(np.mean(np.square(layer.w, dtype=float)))) for layer in gradient],
    )


@lru_cache(maxsize=32)
def _compile_probe(network: Network) -> Callable[[Weights, Digits], tuple[list[Array], Weights, Array]]:
    def probe(weights: Weights, digits: Digits) -> tuple[list[Array], Weights, Array]:
        _, gradient = error_and_gradient(network, weights, digits, jax.numpy.arange(IMAGES))
        ends = ACTIVATIONS[network.activation].apply(jax.numpy.array([-FAR_OUT, FAR_OUT]))
        return hidden_outputs(network, weights, to_inputs(digits.images)), gradient, ends

    return jax.jit(probe)


def _summarise(values: np.ndarray, floor: float | None, ceiling: float | None) -> Outputs:
    """An activation that levels off sets the range. Where it does not, the values do."""
    values = np.clip(np.nan_to_num(values), -1e30, 1e30)
    low = min(float(values.min()), 0) if floor is None else floor
    high = (max(float(values.max()), 0) or 1) if ceiling is None else ceiling
    margin = 0 if ceiling is None else NEAR_AN_END * (high - low)
    flat = np.zeros(values.shape, bool) if floor is None else values <= floor + margin
    if ceiling is not None:
        flat |= values >= ceiling - margin
    counts, _ = np.histogram(np.clip(values, low, high).astype(float), BINS, (low, high))
    return Outputs(low, high, counts / values.size, float(flat.mean()))
