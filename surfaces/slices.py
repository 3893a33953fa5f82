"""A network with two hidden neurons, of whose weights two vary while the others keep trained values."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import jax.numpy as jnp
from jax import Array

from ..errors import InputError
from ..settings import choice
from .from_data import DataSurface, Weight, input_formula
from .surface import Domain, step_sizes_for, surface

SUBSCRIPTS = str.maketrans("12", "₁₂")


def free_weight(axis: str, default: str, trained: Mapping[str, float]) -> Any:
    held = ", ".join(f"{name} = {value:g}" for name, value in trained.items())
    help = f"The weight along {axis}. The others stay at {held}"
    return choice(default, tuple(trained), name=f"along {axis}", help=help, static=True)


class Slice(DataSurface):
    """w leads into a hidden neuron and b is its bias. v leads out of it, and c is the output's bias."""

    trained: ClassVar[Mapping[str, float]]
    x: float
    y: float

    @property
    def free(self) -> list[str]:
        return [list(self.trained)[int(index)] for index in (self.x, self.y)]

    @property
    def weights(self) -> tuple[Weight, Weight]:
        def described(name: str) -> Weight:
            is_bias, fan_in = name[0] in "bc", 2 if name[0] in "vc" else self.inputs
            return Weight(f"{'bias' if is_bias else 'weight'} {name.translate(SUBSCRIPTS)}", fan_in, is_bias)

        x, y = map(described, self.free)
        return x, y

    def adjusted(self, values: Mapping[str, object]) -> Self:
        changed = super().adjusted(values)
        if changed.x == changed.y:
            raise InputError(f"Both axes would be {changed.free[0]}. Choose two different weights.")
        return changed

    def output(self, x: Array, y: Array, *inputs: Array) -> Array:
        w: dict[str, Any] = {**self.trained, **dict(zip(self.free, (x, y), strict=True))}
        total = jnp.asarray(w["c"])
        for neuron in "12":
            incoming = [w[name] for name in w if name.startswith(f"w{neuron}")]
            net = sum(weight * u for weight, u in zip(incoming, inputs, strict=True)) + w[f"b{neuron}"]
            total = total + w[f"v{neuron}"] * jnp.tanh(net)
        return total


_ERROR = r"E = \text{mean} \, (v_1 h_1 + v_2 h_2 + c - t)^2 + \lambda \Sigma w^2"
_XOR = {"w11": 1, "w12": 1, "b1": 1, "w21": 1, "w22": 1, "b2": -1, "v1": 0.77, "v2": -0.77, "c": -0.18}
_BUMP = {"w1": 2, "b1": 2, "w2": 2, "b2": -2, "v1": 1, "v2": -1, "c": -1}


@surface("xor-net", "XOR network")
class XorNet(Slice):
    """Two of a 2-2-1 network's nine weights. Hidden neurons that face the wrong way can stay so."""

    formula = (_ERROR, r"h_i = \tanh (w_{i1} u_1 + w_{i2} u_2 + b_i)", *input_formula(2))
    trained, classifies = _XOR, True
    usual_sheet, usual_domain = Domain(-2.5, 2.5, -2, 2), Domain(-4, 4, -4, 4)
    sample = ((-1, -1, 0), (-1, 1, 1), (1, -1, 1), (1, 1, 0))
    outlying_point = (0.95, 0.94, 1)
    start, steps = (-3.5, -1.0), 400
    racers = ("gd", "gd:starts=8")
    step_sizes = step_sizes_for(1.5, 1, 0.15)

    x: float = free_weight("x", "w11", _XOR)
    y: float = free_weight("y", "w21", _XOR)


@surface("curve-net", "1-2-1 curve fit")
class CurveNet(Slice):
    """Two of a 1-2-1 network's seven weights. Plain descent can settle for half of the bump."""

    formula = (_ERROR, r"h_i = \tanh (w_i u + b_i)", *input_formula(1))
    trained = _BUMP
    usual_sheet, usual_domain = Domain(-3, 5, -3.2, 3.2), Domain(-4, 4, -2.5, 3)
    sample = (
        (-2.4, -0.9), (-1.8, -1.1), (-1.2, -0.3), (-0.7, 0.5), (-0.2, 1), (0.3, 0.8),
        (0.8, 0.5), (1.3, -0.6), (1.9, -0.8), (2.4, -1.1),
    )  # fmt: skip
    outlying_point = (0.96, 0.92)
    start, steps = (-3.0, 2.0), 400
    racers = ("gd", "momentum:gamma=0.85")
    step_sizes = step_sizes_for(0.4, 0.4, 0.15)

    x: float = free_weight("x", "w2", _BUMP)
    y: float = free_weight("y", "v1", _BUMP)
