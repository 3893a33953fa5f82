"""A 2-2-1 network learning one case, small enough to show every number of backpropagation.

zⱼ = wⱼ₁x₁ + wⱼ₂x₂ + bⱼ,  hⱼ = f(zⱼ),  y = v₁h₁ + v₂h₂ + c,  E = (y − t)²
"""

from functools import partial
from typing import Annotated, Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from pydantic import ValidationInfo, field_validator

from ...compiling import in_float64
from ...networks import ACTIVATIONS
from ...networks.small_network import SmallNetwork
from ...settings import Setting, Value
from ..scene import Part

MAX_STEPS = 50
# In the order of a SmallNetwork's flat vector.
WEIGHTS = ("w11", "w12", "w21", "w22", "b1", "b2", "v1", "v2", "c")
STAGES = ("inputs", "sums", "activations", "output", "loss", "output-delta", "hidden-deltas", "gradients")


def _number(symbol: str, name: str, help: str, reach: float = 3) -> Setting:
    return Setting(symbol=symbol, name=name, help=help, low=-reach, high=reach)


_ETA = Setting(symbol="η", name="step size", help="Scales each gradient step", low=1e-3, high=2, log=True)
_STEPS = Setting(name="steps taken", help="Gradient steps on all nine weights", kind="whole", high=MAX_STEPS)
_ACTIVATION = Setting(
    symbol="f", name="activation", help="Of both units", kind="choice", choices=(*ACTIVATIONS,)
)
_UP_TO = Setting(name="shown up to", help="Where the picture's numbers stop", kind="choice", choices=STAGES)


class TinyNetwork(Part):
    """The weights are those before the first step."""

    x1: Annotated[float, _number("x₁", "input", "The first input", 2)] = 1.0
    x2: Annotated[float, _number("x₂", "input", "The second input", 2)] = 0.5
    target: Annotated[float, _number("t", "target", "The output that is wanted", 2)] = 1.0
    w11: Annotated[float, _number("w₁₁", "weight", "Into hidden unit 1 from input 1")] = 0.6
    w12: Annotated[float, _number("w₁₂", "weight", "Into hidden unit 1 from input 2")] = -0.4
    w21: Annotated[float, _number("w₂₁", "weight", "Into hidden unit 2 from input 1")] = 0.3
    w22: Annotated[float, _number("w₂₂", "weight", "Into hidden unit 2 from input 2")] = 0.8
    b1: Annotated[float, _number("b₁", "bias", "Of hidden unit 1")] = 0.1
    b2: Annotated[float, _number("b₂", "bias", "Of hidden unit 2")] = 0.2
    v1: Annotated[float, _number("v₁", "weight", "Into the output from hidden unit 1")] = 0.9
    v2: Annotated[float, _number("v₂", "weight", "Into the output from hidden unit 2")] = -0.5
    c: Annotated[float, _number("c", "bias", "Of the output")] = 0.1
    activation: Annotated[str, _ACTIVATION] = "tanh"
    eta: Annotated[float, _ETA] = 0.05
    steps: Annotated[int, _STEPS] = 0
    up_to: Annotated[str, _UP_TO] = "gradients"

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {key: field.metadata[0] for key, field in cls.model_fields.items()}

    @field_validator("*", mode="before")
    @classmethod
    def _in_range(cls, given: Any, info: ValidationInfo) -> Value:
        key = str(info.field_name)
        setting = cls.settings()[key]
        return setting.plain(setting.read(key, given))


class Flow(NamedTuple):
    """Every number of one pass forward and back, after the network's gradient steps."""

    weights: dict[str, float]
    sums: np.ndarray  # z₁, z₂
    activations: np.ndarray  # h₁, h₂
    output: float
    loss: float
    output_delta: float  # ∂E/∂y
    deltas: np.ndarray  # ∂E/∂z₁, ∂E/∂z₂
    gradients: dict[str, float]  # ∂E/∂ of each weight
    losses: np.ndarray  # before the first step and after each one


@partial(jax.jit, static_argnums=0)
def _descend(network: SmallNetwork, w: Array, x: Array, target: float, eta: float) -> tuple[Array, ...]:
    """The numbers at each of MAX_STEPS steps, so that the count asked for never recompiles."""

    def loss(w: Array) -> Array:
        return (network.answers(w, x)[0] - target) ** 2

    def step(w: Array, _: None) -> tuple[Array, tuple[Array, ...]]:
        hidden = network.layers(w)[0]
        sums = hidden.w @ x + hidden.b
        activations = ACTIVATIONS[network.activation].apply(sums)
        error, gradient = jax.value_and_grad(loss)(w)
        return w - eta * gradient, (w, sums, activations, network.answers(w, x)[0], error, gradient)

    return lax.scan(step, w, length=MAX_STEPS + 1)[1]


@in_float64
def flow(tiny: TinyNetwork) -> Flow:
    """Take the network's gradient steps, then pass its case forward and back once more."""
    network = SmallNetwork(hidden=(2,), activation=tiny.activation, inputs=2, outputs=1)
    first = jnp.array([getattr(tiny, key) for key in WEIGHTS])
    *history, losses, gradients = map(
        np.asarray, _descend(network, first, jnp.array([tiny.x1, tiny.x2]), tiny.target, tiny.eta)
    )
    w, sums, activations, output = (numbers[tiny.steps] for numbers in history)
    gradient = dict(zip(WEIGHTS, gradients[tiny.steps].tolist(), strict=True))
    return Flow(
        weights=dict(zip(WEIGHTS, w.tolist(), strict=True)),
        sums=sums,
        activations=activations,
        output=float(output),
        loss=float(losses[tiny.steps]),
        # A bias is added straight to its unit's sum, so its gradient is the unit's delta.
        output_delta=gradient["c"],
        deltas=np.array([gradient["b1"], gradient["b2"]]),
        gradients=gradient,
        losses=losses[: tiny.steps + 1],
    )
