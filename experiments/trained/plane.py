"""Planes through a trained network's weights, on which its error surface can be drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...networks import Layer, Weights
from ...networks.flat_weights import flattened
from ...surfaces import Domain

MARGIN = 0.25  # around the path, as a share of its length
COLUMNS = 100_000  # weights at a time, so that the whole path is never held in float64


class Plane(NamedTuple):
    """The point (x, y) stands for the weights `end + x * directions[0] + y * directions[1]`."""

    end: np.ndarray
    directions: np.ndarray
    path: np.ndarray  # (x, y) of the plane's nearest point to each snapshot
    share: float  # of the snapshots' squared distances from the end that lies in the plane
    domain: Domain


def main_plane(snapshots: Sequence[Weights]) -> Plane:
    """Of all planes through the path's end, the one nearest to the path. Both directions have length 1."""
    end, offsets = _from_the_end(snapshots)
    # The singular vectors of a few long rows follow from the small matrix of their products.
    squares, mixtures = np.linalg.eigh(_products(offsets, offsets))
    squares, mixtures = squares[::-1][:2], mixtures.T[::-1][:2]
    if len(squares) < 2 or not squares[1] > 1e-10 * squares[0]:
        raise InputError(
            "This run's path is too short or too straight to span a plane. "
            "Train for more steps, or choose random directions."
        )
    # Either sign would do. These put the start at the upper left.
    mixtures = mixtures * np.where(mixtures[:, :1] < 0, -1, 1) * [[-1], [1]]
    directions = (mixtures / np.sqrt(squares)[:, None]).astype(np.float32) @ offsets
    path, share = _shadow(offsets, directions)
    margin = MARGIN * np.ptp(path, axis=0).max()
    (x0, y0), (x1, y1) = (path.min(axis=0) - margin).tolist(), (path.max(axis=0) + margin).tolist()
    return Plane(end, directions, path, share, Domain(x0, x1, y0, y1))


def random_plane(snapshots: Sequence[Weights], seed: int = 0) -> Plane:
    """Two filter-normalised directions: a step of 1 moves each unit's weights by their own length."""
    end, offsets = _from_the_end(snapshots)
    random = np.random.default_rng(seed)
    directions = np.stack([flattened([_random_like(layer, random) for layer in snapshots[-1]]) for _ in "xy"])
    return Plane(end, directions, *_shadow(offsets, directions), Domain(-1, 1, -1, 1))


def _random_like(layer: Layer, random: np.random.Generator) -> Layer:
    w = random.standard_normal(layer.w.shape, np.float32)
    w *= (
        np.linalg.norm(np.asarray(layer.w, float), axis=1, keepdims=True) / np.linalg.norm(w, axis=1)[:, None]
    )
    return Layer(w, np.zeros(layer.b.shape, np.float32))  # type: ignore[arg-type]


def _from_the_end(snapshots: Sequence[Weights]) -> tuple[np.ndarray, np.ndarray]:
    end = flattened(snapshots[-1])
    offsets = np.empty((len(snapshots), len(end)), np.float32)
    for row, weights in zip(offsets, snapshots, strict=True):
        np.subtract(flattened(weights), end, out=row)
    return end, offsets


def _shadow(offsets: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, float]:
    """The path's coordinates by least squares, and the share of it that they account for."""
    overlaps = _products(offsets, directions)
    path = overlaps @ np.linalg.pinv(_products(directions, directions))
    whole = np.trace(_products(offsets, offsets))
    return path, float(min(1, (path * overlaps).sum() / whole)) if whole else 1.0


def _products(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`rows @ others.T`, summed in float64."""
    pieces = (slice(first, first + COLUMNS) for first in range(0, rows.shape[1], COLUMNS))
    return np.sum([rows[:, at].astype(float) @ others[:, at].astype(float).T for at in pieces], axis=0)
