"""Copies of the weights along a run, in memory that does not grow with the run's length."""

import math
from typing import NamedTuple

import jax
import numpy as np

from ...networks import Weights

GAPS = 14  # between the snapshots of a whole run
FINEST = 8 * GAPS
MAX_SNAPSHOTS = GAPS + 2


class Snapshot(NamedTuple):
    step: int
    weights: Weights

    @classmethod
    def of(cls, step: int, weights: Weights) -> "Snapshot":
        """A copy, since the next step overwrites the weights in place."""
        return cls(step, jax.tree.map(np.array, weights))


class Path:
    """Snapshots lie closest at the start, where the weights move most: at steps T (k / K)².

    Whenever there are too many, every other one goes. So a run that is stopped early has its share too.
    """

    def __init__(self, total_steps: int, weights: Weights) -> None:
        self._total, self._stride = total_steps, 1
        self.snapshots = [Snapshot.of(0, weights)]

    def next_step(self, after: int) -> int:
        return min(step for step in self._wanted() if step > after)

    def offer(self, step: int, weights: Weights) -> None:
        if step not in self._wanted():
            return
        self.snapshots.append(Snapshot.of(step, weights))
        while len(self.snapshots) >= MAX_SNAPSHOTS:
            self._stride *= 2
            self.snapshots = [snapshot for snapshot in self.snapshots if snapshot.step in self._wanted()]

    def up_to(self, step: int, weights: Weights) -> list[Snapshot]:
        """The snapshots, ending with these weights."""
        is_new = step > self.snapshots[-1].step
        return [*self.snapshots, *([Snapshot.of(step, weights)] if is_new else [])]

    def _wanted(self) -> set[int]:
        return {math.ceil(self._total * k**2 / FINEST**2) for k in range(0, FINEST + 1, self._stride)}
