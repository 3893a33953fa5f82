"""Rules that compare each weight's gradient with its last one: RPROP and Quickprop."""

from typing import ClassVar, NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .adaptive import FAMILY
from .per_weight import Move, PerWeightRule
from .rule import rule
from .schedules import step_size


class Signs(NamedTuple):
    gain: Array  # ηᵢ / η, so that a schedule or a slider on η scales every ηᵢ
    sign: Array


@rule("rprop", "RPROP")
class Rprop(PerWeightRule):
    """Use only the gradient's sign. A weight's step grows while its sign holds, and shrinks when it flips."""

    family = FAMILY
    formula: ClassVar[tuple[str, ...]] = (
        r"\eta_i \leftarrow a \, \eta_i \text{ if } g_i \text{ keeps its sign, } "
        r"b \, \eta_i \text{ if it flips}",
        r"\Delta w_i = -\eta_i \operatorname{sgn} g_i, \quad \eta_{\min} \le \eta_i \le \eta_{\max}",
    )
    worked = (r"\eta_i = $last_sizes \times $factor \to $sizes", r"\Delta w = -\eta_i \cdot $sign = $delta")
    convention = "RPROP without backtracking, which still moves after a flip. PyTorch's Rprop is `irprop`."

    eta: float = step_size(0.001, name="first step", help="Every weight's step size at the start")
    a: float = setting(
        1.2, symbol="a", name="growth", low=1, high=10, slider=(1, 2), help="Factor while the sign holds"
    )
    b: float = setting(
        0.5, symbol="b", name="shrinkage", low=0.01, help="Factor when the sign flips", advanced=True
    )
    eta_min: float = setting(
        1e-6, symbol="ηmin", name="least step", low=1e-30, high=1e30, slider=(1e-12, 1), log=True,
        advanced=True, help="Lower bound of every ηᵢ",
    )  # fmt: skip
    eta_max: float = setting(
        50, symbol="ηmax", name="largest step", low=1e-30, high=1e30, slider=(1e-3, 100), log=True,
        advanced=True, help="Upper bound of every ηᵢ",
    )  # fmt: skip

    def fresh(self, w: Array) -> Signs:
        return Signs(jnp.ones_like(w), jnp.zeros_like(w))

    def sign_used(self, g: Array, flipped: Array) -> Array:
        return jnp.sign(g)

    def update(self, w: Array, g: Array, last: Signs) -> tuple[Move, Signs]:
        agreement = jnp.sign(g) * last.sign
        factor = jnp.where(agreement > 0, self.a, jnp.where(agreement < 0, self.b, 1))
        last_sizes = self.eta * last.gain
        sizes = jnp.clip(factor * last_sizes, self.eta_min, self.eta_max)
        sign = self.sign_used(g, flipped=agreement < 0)
        notes = {"sizes": sizes, "last_sizes": last_sizes, "factor": factor, "sign": sign}
        # A decayed η can round to zero in float32.
        gain = jnp.where(self.eta > 0, sizes / self.eta, last.gain)
        return Move(-sizes * sign, notes=notes), Signs(gain, sign)


@rule("irprop", "iRPROP−")
class ImprovedRprop(Rprop):
    """RPROP in which a weight rests for one step after a flip, and forgets its sign."""

    formula = (Rprop.formula[0], r"g_i \leftarrow 0 \text{ if it flipped}", Rprop.formula[1])
    convention = "As PyTorch's Rprop."
    eta_like = "rprop"

    def sign_used(self, g: Array, flipped: Array) -> Array:
        return jnp.where(flipped, 0, jnp.sign(g))


class LastStep(NamedTuple):
    g: Array
    step: Array


@rule("quickprop", "Quickprop")
class Quickprop(PerWeightRule):
    """Fit a parabola to each weight's last two slopes and jump to its bottom: fast, but unstable."""

    family = FAMILY
    formula = (
        r"\Delta w_i(t) = q_i \, \Delta w_i(t-1), \quad "
        r"q_i = \frac{g_i(t)}{g_i(t-1) - g_i(t)}, \quad |q_i| \le \mu",
        r"|q_i| = \mu \text{ downhill if the parabola has no bottom}",
        r"\Delta w_i = -\eta \, g_i \text{ if the weight was at rest}",
    )
    worked = (
        r"q = $g / ($last_g - $g) \to $ratio",
        r"\Delta w = q \cdot $last_step + $restart = $delta",
    )
    convention = "Fahlman's rule without his added gradient term. Neither PyTorch nor optax has it."
    eta_like = "gd"

    eta: float = step_size(0.1, name="first step size", help="Step size of a weight that was at rest")
    mu: float = setting(
        1.75, symbol="μ", name="growth limit", low=0.1, high=1e6, slider=(1, 5),
        help="A step is at most this many times the last",
    )  # fmt: skip

    def fresh(self, w: Array) -> LastStep:
        return LastStep(jnp.zeros_like(w), jnp.zeros_like(w))

    def update(self, w: Array, g: Array, last: LastStep) -> tuple[Move, LastStep]:
        has_bottom = (g - last.g) * jnp.sign(last.step) > 0
        to_bottom = jnp.clip(g / (last.g - g), -self.mu, self.mu)
        downhill = -self.mu * jnp.sign(g) * jnp.sign(last.step)
        ratio = jnp.where(has_bottom, to_bottom, downhill)
        restart = jnp.where(last.step == 0, -self.eta * g, 0)
        step = ratio * last.step + restart
        notes = {"last_g": last.g, "last_step": last.step, "ratio": ratio, "restart": restart}
        return Move(step, notes=notes), LastStep(g, step)
