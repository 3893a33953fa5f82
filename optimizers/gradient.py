"""Rules with one step size for all the weights."""

from jax import Array

from ..settings import setting
from .per_weight import Move, PerWeightRule
from .rule import rule
from .schedules import step_size

FAMILY = "Gradient and momentum"


@rule("gd", "Gradient descent")
class GradientDescent(PerWeightRule):
    """Step straight downhill, further where the slope is steeper."""

    family = FAMILY
    formula = (r"\Delta w = -\eta \, g",)
    worked = (r"\Delta w = -$eta \cdot $g = $delta",)
    convention = "As PyTorch's and optax's SGD."

    def fresh(self, w: Array) -> tuple[()]:
        return ()

    def update(self, w: Array, g: Array, memory: tuple[()]) -> tuple[Move, tuple[()]]:
        return Move(-self.eta * g), memory


@rule("momentum", "Momentum")
class Momentum(PerWeightRule):
    """Keep a share γ of the last step, so that steady slopes speed up and zigzags cancel."""

    family = FAMILY
    formula = (r"\Delta w(t) = -\eta \, g + \gamma \, \Delta w(t-1)",)
    worked = (r"\Delta w = -$eta \cdot $g + $gamma \cdot $last_step = $delta",)
    convention = (
        "There is no (1 − γ) factor. PyTorch and optax remember a sum of gradients where this remembers "
        "the step, so the three agree only while η is constant."
    )

    eta: float = step_size(0.05)
    gamma: float = setting(
        0.9, symbol="γ", name="momentum", slider=(0, 0.999), help="Share of the last step kept"
    )

    def update(self, w: Array, g: Array, last_step: Array) -> tuple[Move, Array]:
        pull = -self.eta * g
        coast = self.gamma * last_step
        step = pull + coast
        return Move(step, arrows={"pull": pull, "coast": coast}, notes={"last_step": last_step}), step


@rule("nag", "Nesterov")
class Nesterov(Momentum):
    """Momentum that reads the slope where it is about to coast to, and so brakes in time."""

    formula = (r"\Delta w(t) = -\eta \, \nabla E(w + \gamma \, \Delta w(t-1)) + \gamma \, \Delta w(t-1)",)
    convention = "The textbook form. PyTorch's and optax's iterate is this form's look-ahead point."
    eta_like = "momentum"

    def probe(self, w: Array, last_step: Array) -> Array:
        return w + self.gamma * last_step
