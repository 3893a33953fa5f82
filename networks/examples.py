"""What a small network learns from: rows to train on, and rows held out to test it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..scaling import Scale, scale_of


class Rows(NamedTuple):
    x: np.ndarray
    y: np.ndarray  # a number, or a class's place in `classes`


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows are in their own units."""

    training: Rows
    held_out: Rows
    features: tuple[str, ...]  # a name for each column of x
    target: str
    classes: tuple[str, ...] = ()  # none for a regression
    scaling: str = "standardised"
    inputs: tuple[str, ...] = ()  # the table's columns, of which one of text makes several features
    notes: tuple[str, ...] = ()

    @property
    def task(self) -> str:
        return "classification" if self.classes else "regression"

    @property
    def outputs(self) -> int:
        return len(self.classes) if len(self.classes) > 2 else 1

    @cached_property
    def input_scale(self) -> Scale:
        return scale_of(self.training.x, self.scaling)

    @cached_property
    def target_scale(self) -> Scale:
        return scale_of(self.training.y, "standardised")

    def wanted(self, y: np.ndarray) -> np.ndarray:
        """The right outputs: the standardised number, −1 or 1 for two classes, or a 1 among 0s for more."""
        if not self.classes:
            return self.target_scale.apply(y)[:, None]
        return np.eye(self.outputs)[y] if self.outputs > 1 else 2.0 * y[:, None] - 1

    def guesses(self, outputs: np.ndarray) -> np.ndarray:
        """The reverse of `wanted`."""
        if not self.classes:
            return self.target_scale.undo(outputs[:, 0])
        return outputs.argmax(axis=1) if self.outputs > 1 else (outputs[:, 0] > 0).astype(int)

    def score(self, outputs: np.ndarray, y: np.ndarray) -> float:
        """The share of right classes, or the root mean squared error in the target's own units."""
        if not len(y) or not np.isfinite(outputs).all():
            return np.nan
        with np.errstate(over="ignore"):
            misses = self.guesses(outputs) - y
            return float(np.mean(misses == 0) if self.classes else np.sqrt(np.mean(misses**2)))
