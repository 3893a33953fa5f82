"""One neuron with one input. Its weight and its bias are the whole map."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, Self

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from ..caching import cached_property
from ..settings import choice
from .cases import Cases, Points
from .from_data import DataSurface, Weight, input_formula
from .suggestions import telling_start, telling_step_sizes
from .surface import Domain, step_sizes_for, surface
from .survey import survey

LOSSES = ("squared", "cross-entropy")


class Neuron(DataSurface):
    """It suits data of any size, so off the usual sheet it works out its own map, start and step sizes."""

    usual_start: ClassVar[tuple[float, float]]
    usual_step_sizes: ClassVar[Mapping[str, float]]
    weights = Weight("weight w", 1), Weight("bias b", 1, is_bias=True)

    @cached_property
    def start(self) -> tuple[float, float]:  # type: ignore[override]
        if not self.has_own_sheet:
            return self.usual_start
        if not self.classifies:
            return telling_start(self)
        # Most of a sigmoid's map is plateau, so it starts gently sloping across the data.
        inputs = _columns(self.cases)[0]
        slope = -1 / _spread(inputs)
        return float(f"{slope:.3g}"), float(f"{1 - slope * inputs.mean():.3g}")

    @cached_property
    def step_sizes(self) -> Mapping[str, float]:  # type: ignore[override]
        return telling_step_sizes(self) if self.has_own_sheet else self.usual_step_sizes

    def domain_for(self, cases: Cases) -> Domain:
        inputs, targets = _columns(cases)
        # The steepest line worth seeing, and the biases that such a line needs to pass through the data.
        level, swing = (0, 8) if self.classifies else (targets.mean(), 2 * _spread(targets))
        slope = swing / _spread(inputs)
        reach = swing + slope * abs(inputs.mean())
        return Domain(-slope, slope, level - reach, level + reach)


def _columns(cases: Cases) -> tuple[np.ndarray, np.ndarray]:
    inputs, targets = np.transpose(cases.points)
    return np.asarray(cases.scaled([inputs])[0]), targets


def _spread(values: np.ndarray) -> float:
    size = np.abs(values).max()
    return float(values.std() if values.std() > max(1e-9 * size, 1e-12) else max(size, 1))


@surface("linear-neuron", "Linear neuron")
class LinearNeuron(Neuron):
    """Inputs far from 0 stretch the bowl into a narrow valley. Standardised ones make it round."""

    formula = (r"E = \text{mean} \, (w u + b - t)^2 + \lambda w^2", *input_formula(1))
    usual_sheet, usual_domain = Domain(0, 12, -1, 6), Domain(-3.5, 4, -3, 5)
    sample = ((1, 1.2), (1.8, 2.1), (2.5, 1.8), (3.2, 2.9), (4, 2.6), (4.7, 3.7), (5.4, 3.4), (6, 4.3))
    usual_start, steps = (-1.5, -2.0), 300
    racers = ("gd", "momentum:gamma=0.7")
    usual_step_sizes = step_sizes_for(0.055, 0.04, 0.15)

    def output(self, x: Array, y: Array, *inputs: Array) -> Array:
        return x * inputs[0] + y

    @cached_property
    def known_minima(self) -> np.ndarray:  # type: ignore[override]
        """Least squares. Noise on the inputs adds s² w² to E, just as a decay of λ = s² does."""
        inputs, targets = _columns(self.cases)
        variance = (inputs.var() if np.ptp(inputs) else 0) + self.noise**2 + self.decay
        slope = np.mean((inputs - inputs.mean()) * targets) / variance if variance else 0
        return np.array([[slope, targets.mean() - slope * inputs.mean()]])


@surface("sigmoid-neuron", "Sigmoid neuron")
class SigmoidNeuron(Neuron):
    """Large weights saturate the neuron. Squared error then has plateaus, and cross-entropy keeps a slope."""

    classifies = True
    usual_sheet, usual_domain = Domain(-3, 9, -0.15, 1.15), Domain(-6, 7, -8, 6)
    sample = ((-2, 0), (-1.2, 0), (-0.6, 0), (0, 1), (0.6, 0), (1.2, 1), (1.8, 0), (2.4, 1), (3, 1), (4, 1))
    usual_start, steps = (-2.5, -5.5), 500
    racers = ("gd", "rprop")
    usual_step_sizes = step_sizes_for(2, 1, 0.15)

    loss: float = choice("squared", LOSSES, name="loss", help="How a wrong answer is scored", static=True)

    @property
    def is_sum_of_squares(self) -> bool:
        return LOSSES[int(self.loss)] == "squared"

    @property
    def formula(self) -> tuple[str, ...]:  # type: ignore[override]
        squared = r"E = \text{mean} \, (o - t)^2 + \lambda w^2"
        entropy = r"E = -\text{mean} \, (t \ln o + (1 - t) \ln (1 - o)) + \lambda w^2"
        error = squared if self.is_sum_of_squares else entropy
        return error, r"o = 1 / (1 + e^{-(w u + b)})", *input_formula(1)

    def holding(self, points: Points, on_own_sheet: bool = False) -> Self:
        """Classes that hardly overlap need a steep sigmoid, so a map of their own widens to hold it."""
        held = super().holding(points, on_own_sheet)
        zooms = (1, 2.5, 6) if held.has_own_sheet else ()
        wider = (replace(held, domain=Domain(*(zoom * edge for edge in held.domain))) for zoom in zooms)
        return next((one for one in wider if any(low.is_global for low in survey(one).minima)), held)

    def output(self, x: Array, y: Array, *inputs: Array) -> Array:
        return jax.nn.sigmoid(x * inputs[0] + y)

    def case_errors(self, x: Array, y: Array, inputs: Sequence[Array], targets: Array) -> Array:
        if self.is_sum_of_squares:
            return super().case_errors(x, y, inputs, targets)
        # Written in the neuron's net input, since a saturated o rounds to exactly 1.
        net = x * inputs[0] + y
        return jnp.logaddexp(0, net) - targets * net
