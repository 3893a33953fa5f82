"""How well a network reads digits that it was not trained on."""

from collections.abc import Callable
from dataclasses import dataclass

import jax
import numpy as np
from jax import Array

from ...caching import LOADED_FOR_TRAINING, compiled_once
from ...networks import CLASSES, PIXELS, Digits, Network, Weights, to_inputs

PIECE = 1000  # images at a time, which bounds memory. It divides the validation and test sets.


@dataclass(frozen=True)
class Answers:
    """What a network made of a set of images."""

    log_probabilities: np.ndarray  # one row an image, one column a class
    labels: np.ndarray

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.log_probabilities).all())

    @property
    def guesses(self) -> np.ndarray:
        return self.log_probabilities.argmax(axis=1)

    @property
    def confidence(self) -> np.ndarray:
        """The probability given to each guess."""
        return np.exp(self.log_probabilities.max(axis=1))

    @property
    def accuracy(self) -> float:
        return float((self.guesses == self.labels).mean())

    @property
    def loss(self) -> float:
        return float(-self.log_probabilities[np.arange(len(self.labels)), self.labels].mean(dtype=float))

    @property
    def confusion(self) -> np.ndarray:
        """Row i, column j counts the images of digit i that were read as j."""
        pairs = self.labels * CLASSES + self.guesses
        return np.bincount(pairs, minlength=CLASSES**2).reshape(CLASSES, CLASSES)

    def worst_mistakes(self, count: int) -> np.ndarray:
        """Numbers of misread images, starting with the one whose true digit seemed least likely."""
        wrong = np.flatnonzero(self.guesses != self.labels)
        return wrong[np.argsort(self.log_probabilities[wrong, self.labels[wrong]], kind="stable")[:count]]


@compiled_once(megabytes=2, shelf=LOADED_FOR_TRAINING)
def compile_examiner(network: Network) -> Callable[[Weights, Digits], Answers]:
    def log_probabilities(weights: Weights, images: Array) -> Array:
        return jax.nn.log_softmax(network.scores(weights, to_inputs(images)))

    piece = jax.ShapeDtypeStruct((PIECE, PIXELS), np.uint8)
    read = jax.jit(log_probabilities).lower(network.weight_shapes, piece).compile()

    def examine(weights: Weights, digits: Digits) -> Answers:
        pieces = np.asarray(digits.images).reshape(-1, PIECE, PIXELS)
        rows = np.concatenate([np.asarray(read(weights, images)) for images in pieces])
        return Answers(rows, np.asarray(digits.labels))

    return examine
