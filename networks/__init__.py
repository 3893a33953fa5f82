"""Networks, and the data that they learn from."""

from .activations import ACTIVATIONS
from .digits import CLASSES, PIXELS, SIDE, TRAINING_IMAGES, Digits, Part, load_digits, to_inputs
from .losses import cross_entropy
from .mlp import MLP, Layer, Weights, parse_model

__all__ = [
    "ACTIVATIONS",
    "CLASSES",
    "MLP",
    "PIXELS",
    "SIDE",
    "TRAINING_IMAGES",
    "Digits",
    "Layer",
    "Part",
    "Weights",
    "cross_entropy",
    "load_digits",
    "parse_model",
    "to_inputs",
]
