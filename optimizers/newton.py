"""Rules that jump to the stationary point of the true quadratic model."""

from typing import Any

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .linear import solve
from .problem import Point, Problem
from .rule import Clock, GradientRule, Step, rule

FAMILY = "Curvature"


@rule("newton", "Newton")
class Newton(GradientRule):
    """Jump to where the quadratic model is level: one step on a quadratic, but to saddles and maxima too."""

    family = FAMILY
    formula = (r"\Delta w = -(H + \lambda I)^{-1} g",)
    worked = (r"\Delta w = -$model_hessian^{-1} $gradient = $delta",)
    cost = "One gradient and one Hessian; O(n³) time, O(n²) memory"
    convention = "The full step, with no line search. SciPy's Newton-CG and trust regions only go downhill."
    dead_end = "the Hessian is singular here, so add damping"
    finishes_fast = True

    damping: float = setting(
        0, symbol="λ", name="damping", high=1e30, slider=(0, 100),
        help="Added to the curvature in every direction, which shortens the step and turns it downhill",
    )  # fmt: skip

    def jump(self, problem: Problem, here: Point) -> tuple[Array, Array]:
        """The step, and the curvature of the model that it is made on."""
        model = problem.hessian(here.w) + self.damping * jnp.eye(len(here.w))
        return -solve(model, here.gradient), model

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        delta, model = self.jump(problem, here)
        stuck = ~jnp.isfinite(delta).all() | problem.is_lost_in_rounding(delta, here.w)
        return Step(problem.at(here.w + delta), 2, notes={"model_hessian": model}, stuck=stuck), memory


@rule("diagonal-newton", "Diagonal Newton")
class DiagonalNewton(Newton):
    """Newton's step for each weight on its own: exact in a valley along an axis, slow in a rotated one."""

    formula = (r"\Delta w_i = -g_i / (H_{ii} + \lambda)",)
    cost = "One gradient and the Hessian's diagonal, which is all that the step needs to keep"
    convention = "Becker and LeCun's rule, but with Hᵢᵢ for their |Hᵢᵢ|. SciPy, PyTorch and optax lack it."
    dead_end = "a weight has no curvature here, so add damping"
    finishes_fast = False

    def jump(self, problem: Problem, here: Point) -> tuple[Array, Array]:
        curvature, g = problem.hessian_diagonal(here.w) + self.damping, here.gradient
        return jnp.where(g == 0, 0, -g / curvature), jnp.where(jnp.eye(len(g), dtype=bool), curvature, 0)
