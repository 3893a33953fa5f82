"""A trained network's real error on a plane or a line through its weights, and its answer to one image."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ...errors import InputError
from ...networks import CLASSES, Digits, Network, Weights, cross_entropy, load_digits, to_inputs
from ...networks.flat_weights import as_layers, flattened
from ...surfaces import Domain
from .coarse_to_fine import Sketch, sketches
from .plane import Plane

IMAGES_A_DIGIT = 100
PLANE_SIDE = 33
LINE_SHARES = np.arange(-8, 57) / 48  # of the way, from a little before one end to a little past the other
BASIS = f"E is the mean cross-entropy on the first {IMAGES_A_DIGIT} training images of each digit."


@cache
def sample() -> Digits:
    """The first training images of each digit. All 55,000 would make a picture take minutes."""
    images, labels = map(np.asarray, load_digits("training"))
    chosen = np.concatenate([np.flatnonzero(labels == digit)[:IMAGES_A_DIGIT] for digit in range(CLASSES)])
    return Digits(*jax.device_put((images[chosen], labels[chosen])))


def plane_errors(network: Network, plane: Plane, window: Domain, side: int = PLANE_SIDE) -> Iterator[Sketch]:
    """Ever sharper grids over the window, with [i, j] at the i-th y and the j-th x."""
    error = _error_from(network, plane.end, plane.directions)
    return sketches(lambda place: error(window.low + place[::-1] * window.extent), side, axes=2)


def line_errors(network: Network, start: Weights, end: Weights) -> Iterator[Sketch]:
    """Ever sharper curves, the last of them at `LINE_SHARES` of the way from start to end."""
    origin = flattened(start)
    error = _error_from(network, origin, (flattened(end) - origin)[None])
    return sketches(
        lambda place: error(LINE_SHARES[0] + place * np.ptp(LINE_SHARES)), len(LINE_SHARES), axes=1
    )


def hill_height(errors: np.ndarray) -> float:
    """How far a finished line rises, between its ends, above the higher of them."""
    between = errors[(LINE_SHARES >= 0) & (LINE_SHARES <= 1)]
    return float(between.max() - between[[0, -1]].max())


def require_same_network(network: Network, other: Network) -> None:
    if network != other:
        raise InputError(
            "A line can only join runs with the same layers, activation and input scaling. "
            "Train this network again, with another seed or optimizer."
        )


def chances(network: Network, weights: Weights, image: np.ndarray) -> np.ndarray:
    """The probability that the network gives each digit, for one image of bytes."""
    return np.asarray(_reader(network)(weights, image.reshape(1, -1)))[0]


def _error_from(
    network: Network, origin: np.ndarray, directions: np.ndarray
) -> Callable[[np.ndarray], float]:
    """E as a function of how far to go along each direction."""
    error, fixed = _error_function(network), jax.device_put((origin, list(directions)))
    return lambda distances: float(error(*fixed, distances.astype(np.float32), sample()))


@lru_cache(maxsize=32)
def _error_function(network: Network) -> Callable[..., Array]:
    @jax.jit
    def error(origin: Array, directions: list[Array], distances: Array, digits: Digits) -> Array:
        point = origin + sum(far * direction for far, direction in zip(distances, directions, strict=True))
        weights = as_layers(point, network.weight_shapes)
        return cross_entropy(network.scores(weights, to_inputs(digits.images)), digits.labels)

    return error


@lru_cache(maxsize=32)
def _reader(network: Network) -> Callable[[Weights, np.ndarray], Array]:
    return jax.jit(lambda weights, x: jax.nn.softmax(network.scores(weights, to_inputs(jnp.asarray(x)))))
