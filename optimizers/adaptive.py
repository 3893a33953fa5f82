"""Rules that give each weight its own step size, from the recent sizes of its gradient."""

from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .per_weight import Move, PerWeightRule
from .rule import rule
from .schedules import step_size

FAMILY = "A step size for each weight"


def _epsilon() -> Any:
    return setting(
        1e-8, symbol="ε", name="guard", low=1e-30, high=1e3, slider=(1e-12, 1), log=True, advanced=True,
        help="Keeps the division finite where the gradient vanishes",
    )  # fmt: skip


def _memory(default: float, symbol: str, name: str, help: str, advanced: bool = False) -> Any:
    return setting(
        default, symbol=symbol, name=name, high=0.999999, slider=(0, 0.999), help=help, advanced=advanced
    )


@rule("adagrad", "AdaGrad")
class AdaGrad(PerWeightRule):
    """Divide by all the gradient seen so far: steep directions slow down first, and all do in the end."""

    family = FAMILY
    formula = (r"s \leftarrow s + g^2", r"\Delta w = -\eta \, g / (\sqrt{s} + \epsilon)")
    worked = (r"s = $last_s + $g^2 = $s", r"\Delta w = -$eta \cdot $g / (\sqrt{s} + \epsilon) = $delta")
    convention = "As PyTorch's. optax starts s at 0.1 and puts ε inside the root."

    eta: float = step_size(0.02)
    epsilon: float = _epsilon()

    def accumulate(self, s: Array, g: Array) -> Array:
        return s + g**2

    def update(self, w: Array, g: Array, last_s: Array) -> tuple[Move, Array]:
        s = self.accumulate(last_s, g)
        sizes = self.eta / (jnp.sqrt(s) + self.epsilon)
        return Move(-sizes * g, notes={"sizes": sizes, "s": s, "last_s": last_s}), s


@rule("rmsprop", "RMSProp")
class RMSProp(AdaGrad):
    """Divide by the gradient's recent size, so that every weight moves about η a step on any slope."""

    formula = (r"s \leftarrow \rho \, s + (1 - \rho) \, g^2", AdaGrad.formula[1])
    worked = (r"s = $rho \cdot $last_s + (1 - $rho) \cdot $g^2 = $s", AdaGrad.worked[1])
    convention = "As PyTorch's, whose default ρ is 0.99. optax puts ε inside the root by default."

    eta: float = step_size(0.001)
    rho: float = _memory(0.9, "ρ", "memory", "Share of the mean squared gradient kept")

    def accumulate(self, s: Array, g: Array) -> Array:
        return self.rho * s + (1 - self.rho) * g**2


class Moments(NamedTuple):
    m: Array  # running mean of g
    v: Array  # running mean of g²
    t: Array


@rule("adam", "Adam")
class Adam(PerWeightRule):
    """Momentum and RMSProp together: the mean gradient, divided by its recent size."""

    family = FAMILY
    formula = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) \, g, \quad \hat{m} = m / (1 - \beta_1^t)",
        r"v \leftarrow \beta_2 v + (1 - \beta_2) \, g^2, \quad \hat{v} = v / (1 - \beta_2^t)",
        r"\Delta w = -\eta \, \hat{m} / (\sqrt{\hat{v}} + \epsilon)",
    )
    worked = (
        r"\hat{m} = $m_hat, \quad \hat{v} = $v_hat",
        r"\Delta w = -$eta \cdot \hat{m} / (\sqrt{\hat{v}} + \epsilon) = $delta",
    )
    convention = "As PyTorch's and optax's."

    eta: float = step_size(0.001)
    beta1: float = _memory(0.9, "β₁", "momentum", "Share of the mean gradient kept")
    beta2: float = _memory(0.999, "β₂", "memory", "Share of the mean squared gradient kept", advanced=True)
    epsilon: float = _epsilon()

    def fresh(self, w: Array) -> Moments:
        return Moments(jnp.zeros_like(w), jnp.zeros_like(w), jnp.zeros((), w.dtype))

    def mean_gradient(self, m: Array, g: Array, t: Array) -> Array:
        return m / (1 - self.beta1**t)

    def update(self, w: Array, g: Array, last: Moments) -> tuple[Move, Moments]:
        t = last.t + 1
        m = self.beta1 * last.m + (1 - self.beta1) * g
        v = self.beta2 * last.v + (1 - self.beta2) * g**2
        m_hat = self.mean_gradient(m, g, t)
        v_hat = v / (1 - self.beta2**t)
        sizes = self.eta / (jnp.sqrt(v_hat) + self.epsilon)
        return Move(-sizes * m_hat, notes={"sizes": sizes, "m_hat": m_hat, "v_hat": v_hat}), Moments(m, v, t)


@rule("adamw", "AdamW")
class AdamW(Adam):
    """Adam with decoupled weight decay: each step also pulls the weights towards zero."""

    formula = (*Adam.formula[:2], Adam.formula[2] + r" - \eta \, \lambda \, w")
    worked = (
        Adam.worked[0],
        r"\Delta w = -$eta \cdot (\hat{m} / (\sqrt{\hat{v}} + \epsilon) + $weight_decay \, w) = $delta",
    )
    convention = "As PyTorch's and optax's, where the decay is multiplied by η. optax's default λ is 0.0001."
    eta_like = "adam"

    weight_decay: float = setting(
        0.01,
        symbol="λ",
        name="weight decay",
        high=1e3,
        slider=(0, 1),
        help="Strength of the pull towards zero",
    )

    def update(self, w: Array, g: Array, last: Moments) -> tuple[Move, Moments]:
        move, moments = super().update(w, g, last)
        decay = -self.eta * self.weight_decay * w
        return Move(move.delta + decay, {"Adam": move.delta, "decay": decay}, move.notes), moments


@rule("nadam", "NAdam")
class NAdam(Adam):
    """Adam with Nesterov momentum: the mean gradient looks one step ahead."""

    formula = (
        r"m \leftarrow \beta_1 m + (1 - \beta_1) \, g, \quad "
        r"\hat{m} = \frac{\beta_1 m}{1 - \beta_1^{t+1}} + \frac{(1 - \beta_1) \, g}{1 - \beta_1^t}",
        *Adam.formula[1:],
    )
    convention = "Dozat's rule with a constant β₁, as optax's. PyTorch's NAdam also raises β₁ over time."
    eta_like = "adam"

    def mean_gradient(self, m: Array, g: Array, t: Array) -> Array:
        return self.beta1 * m / (1 - self.beta1 ** (t + 1)) + (1 - self.beta1) * g / (1 - self.beta1**t)
