"""How large the first weights are. Each is drawn from U(−r, r), and the biases start at 0."""

import math
from collections.abc import Callable
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from ..errors import InputError, quoted
from .convolution import KERNEL
from .layers import Weights
from .models import Network, convolution_count

LARGEST_REACH = 1000


class Initialisation(NamedTuple):
    title: str
    reach: Callable[[int, int], float]  # r, from the connections into a unit and those out of an input


INITIALISATIONS = {
    "uniform": Initialisation("U(±1/√d)", lambda fan_in, fan_out: 1 / math.sqrt(fan_in)),
    "glorot": Initialisation("Glorot", lambda fan_in, fan_out: math.sqrt(6 / (fan_in + fan_out))),
    "he": Initialisation("He", lambda fan_in, fan_out: math.sqrt(6 / fan_in)),
    "zeros": Initialisation("Zeros", lambda fan_in, fan_out: 0),
}


def parse_initialisation(text: str) -> Initialisation:
    """A name, or a number r."""
    if (name := text.strip().lower()) in INITIALISATIONS:
        return INITIALISATIONS[name]
    try:
        reach = float(name)
    except ValueError:
        reach = math.nan
    if not 0 <= reach <= LARGEST_REACH:
        raise InputError(
            f"There is no initialisation {quoted(text)}. Choose from: {', '.join(INITIALISATIONS)}, "
            f"or give a number r from 0 to {LARGEST_REACH:,} for U(−r, r)."
        )
    return Initialisation(f"U(±{reach:g})", lambda fan_in, fan_out: reach)


def first_weights(network: Network, init: Initialisation, random: np.random.Generator) -> Weights:
    """The network's own draw, stretched, so that initialisations differ in nothing but their scale."""
    layers = []
    for place, layer in enumerate(network.initial_weights(random)):
        units, fan_in = layer.w.shape
        fan_out = units * KERNEL**2 if place < convolution_count(network) else units
        stretch = np.float32(init.reach(fan_in, fan_out) * math.sqrt(fan_in))
        layers.append(layer._replace(w=jnp.array(stretch * np.asarray(layer.w))))
    return layers
