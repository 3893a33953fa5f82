"""Data points in a form that JAX traces, so that moving, adding or removing one never recompiles."""

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.polynomial.hermite_e import hermegauss

from ..scaling import Scale, scale_of

MAX_POINTS = 31  # placed by hand
MAX_ROWS = 159  # taken from a table
SLOTS = (MAX_POINTS + 1, MAX_ROWS + 1)  # each with room for the outlier
NOISY_COPIES = {1: 5, 2: 3}  # along each input, by the number of inputs

Points = tuple[tuple[float, ...], ...]  # each holds its inputs, and then its target


class Cases(NamedTuple):
    """Columns padded to a fixed length. They hold plain numbers, which the runner packs into one array."""

    columns: tuple[tuple[float, ...], ...]
    count: float  # type: ignore[assignment]
    scale: Scale

    @classmethod
    def of(cls, points: Points, scaling: str) -> "Cases":
        centre, spread = scale_of(np.array(points)[:, :-1], scaling)
        slots = next(size for size in SLOTS if size >= len(points))
        return cls._padded(points, slots, Scale(tuple(centre.tolist()), tuple(spread.tolist())))

    @classmethod
    def _padded(cls, points: Points, slots: int, scale: Scale) -> "Cases":
        rows = points + points[:1] * (slots - len(points))
        return cls(tuple(zip(*rows, strict=True)), float(len(points)), scale)

    def only(self, indices: Sequence[int]) -> "Cases":
        """These cases alone, still on the scale of them all."""
        points = self.points
        return self._padded(tuple(points[index] for index in indices), self.slots, self.scale)

    @property
    def slots(self) -> int:
        return len(self.columns[0])

    @property
    def points(self) -> Points:
        return tuple(zip(*self.columns, strict=True))[: int(self.count)]

    @property
    def filled(self) -> tuple[float, ...]:
        return tuple(float(slot < self.count) for slot in range(self.slots))

    @property
    def present(self) -> Array:
        return jnp.arange(self.slots) < self.count

    def scaled(self, inputs: Sequence[Array] | Array) -> list[Array]:
        """Each input as the model gets it."""
        return [Scale(*scale).apply(values) for values, *scale in zip(inputs, *self.scale, strict=True)]


def noisy_copies(inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Offsets along each input, and their shares: Gauss–Hermite's stand-in for a standard normal."""
    nodes, weights = hermegauss(NOISY_COPIES[inputs])
    picks = np.indices([len(nodes)] * inputs).reshape(inputs, -1)
    return nodes[picks], (weights / weights.sum())[picks].prod(axis=0)
