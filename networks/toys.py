"""Small made-up data sets. The held-out rows are a second draw of the same kind."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .examples import Examples, Rows


class Toy(NamedTuple):
    title: str
    draw: Callable[[Generator], Rows]
    hidden: tuple[int, ...]  # layers that can learn it
    steps: int
    goal: float  # an E at which it is learned

    def examples(self, scaling: str = "standardised") -> Examples:
        random = np.random.default_rng(0)
        training, held_out = self.draw(random), self.draw(random)
        if training.x.shape[1] == 1:
            return Examples(training, held_out, ("x",), "y", scaling=scaling, inputs=("x",))
        return Examples(training, held_out, ("x₁", "x₂"), "class", ("A", "B"), scaling, ("x₁", "x₂"))


def _xor(random: Generator) -> Rows:
    corners = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 15, axis=0)
    return Rows(corners + random.uniform(-0.2, 0.2, corners.shape), corners.sum(axis=1) % 2)


def _polar(radius: np.ndarray, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _circles(random: Generator) -> Rows:
    ring = np.arange(120) % 2
    return Rows(
        _polar(0.4 + 0.6 * ring + random.uniform(-0.15, 0.15, 120), random.uniform(0, 2 * np.pi, 120)), ring
    )


def _spirals(random: Generator) -> Rows:
    arm, along = np.arange(200) % 2, np.linspace(0.12, 1, 200)
    return Rows(_polar(along, np.pi * (3.5 * along + arm)) + random.normal(0, 0.02, (200, 2)), arm)


def _curve(random: Generator) -> Rows:
    x = np.linspace(-3, 3, 60) + random.uniform(-0.04, 0.04, 60)
    return Rows(x[:, None], np.sin(2 * x) + 0.3 * x + random.normal(0, 0.05, 60))


TOYS = {
    "xor": Toy("XOR", _xor, (4,), 500, 0.02),
    "circles": Toy("Circles", _circles, (6,), 1000, 0.05),
    "spirals": Toy("Two spirals", _spirals, (12, 12), 2000, 0.02),
    "curve": Toy("A curve", _curve, (8,), 2000, 0.01),
}
