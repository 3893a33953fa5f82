"""MNIST's handwritten digits, read from the files that ship with the package."""

import gzip
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

SIDE = 28
PIXELS = SIDE * SIDE
CLASSES = 10
ALL_IMAGES = 60_000
TRAINING_IMAGES = 55_000  # the other 5,000 are for validation

Part = Literal["training", "validation", "test"]


class Digits(NamedTuple):
    """Images stay as bytes until a batch is drawn, which keeps them a quarter of the size."""

    images: Array  # one row of pixels each, 0 to 255
    labels: Array


def to_inputs(images: Array) -> Array:
    return images.astype(jnp.float32) / 255


def load_digits(part: Part) -> Digits:
    return _load_parts()[part]


@cache
def load_all_digits() -> Digits:
    """The training and the validation images together."""
    parts = zip(load_digits("training"), load_digits("validation"), strict=True)
    return Digits(*(jax.device_put(np.concatenate(pair)) for pair in parts))


@cache
def _load_parts() -> dict[Part, Digits]:
    images, labels = _read_set("train")
    # Drawn at random, since the file's order is not: its last images are easier, and its even ones harder.
    held_out = np.random.RandomState(0).permutation(len(labels)) >= TRAINING_IMAGES
    parts: dict[Part, tuple[np.ndarray, np.ndarray]] = {
        "training": (images[~held_out], labels[~held_out]),
        "validation": (images[held_out], labels[held_out]),
        "test": _read_set("t10k"),
    }
    return {part: Digits(*jax.device_put(arrays)) for part, arrays in parts.items()}


def _read_set(prefix: str) -> tuple[np.ndarray, np.ndarray]:
    images = _read_idx(f"{prefix}-images-idx3-ubyte.gz").reshape(-1, PIXELS)
    return images, _read_idx(f"{prefix}-labels-idx1-ubyte.gz").astype(np.int32)


def _read_idx(name: str) -> np.ndarray:
    """An IDX file gives its number of dimensions in byte 3, then their sizes, then the values."""
    content = gzip.decompress((files(__package__) / "mnist" / name).read_bytes())
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)
