"""Networks, and the data that they learn from."""

from .activations import ACTIVATIONS
from .digits import (
    ALL_IMAGES,
    CLASSES,
    PIXELS,
    SIDE,
    TRAINING_IMAGES,
    Digits,
    Part,
    load_all_digits,
    load_digits,
    to_inputs,
)
from .layers import Layer, Weights
from .losses import cross_entropy
from .mlp import MLP, parse_model
from .models import Network, parse_network

__all__ = [
    "ACTIVATIONS",
    "ALL_IMAGES",
    "CLASSES",
    "MLP",
    "PIXELS",
    "SIDE",
    "TRAINING_IMAGES",
    "Digits",
    "Layer",
    "Network",
    "Part",
    "Weights",
    "cross_entropy",
    "load_all_digits",
    "load_digits",
    "parse_model",
    "parse_network",
    "to_inputs",
]
