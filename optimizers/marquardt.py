"""Levenberg–Marquardt, for an error that is a sum of squares."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from ..settings import setting
from .linear import solve
from .newton import FAMILY
from .problem import Point, Problem
from .rule import Clock, GradientRule, Step, rule
from .tracing import logged, new_log


class Trial(NamedTuple):
    """The latest attempt at a step, and those rejected before it."""

    mu: Array
    delta: Array
    error: Array
    rejections: Array
    tried_mu: Array
    tried: Array


@rule("lm", "Levenberg–Marquardt")
class LevenbergMarquardt(GradientRule):
    """Go from a short gradient step (large μ) towards Gauss–Newton (small μ) while steps succeed."""

    family = FAMILY
    formula = (
        r"(J^\top J + \mu I) \, \Delta w = -J^\top e, \quad E = \textstyle\sum_i e_i^2",
        r"\text{if } E \text{ rises: undo, } \mu \leftarrow k \mu \text{, and try again}",
        r"\text{otherwise accept, and } \mu \leftarrow \mu / k",
        r"\mu = 0 \text{ is Gauss–Newton, which accepts every step}",
    )
    worked = (r"\left($normal_matrix + $mu \, I\right) \Delta w = -$half_gradient", r"\Delta w = $delta")
    cost = "One Jacobian, and E for each trial; O(n³) time, and memory for J and JᵀJ"
    convention = "Levenberg's μI. SciPy's `lm` is MINPACK's, which scales each weight and sets μ by a radius."
    needs_residuals = True
    start_cost = 1
    dead_end = "no step of this μ or a larger one lowers E"
    finishes_fast = True

    mu: float = setting(
        100, symbol="μ", name="first damping", high=1e30, slider=(1e-6, 1e6), log=True,
        help="Large for a short step down the gradient, small for the Gauss–Newton step",
    )  # fmt: skip
    k: float = setting(
        10, symbol="k", name="factor", low=1.1, high=1e6, slider=(1.1, 100), log=True,
        help="μ grows by this factor after a rejection, and shrinks by it after a success",
    )  # fmt: skip

    def begin(self, problem: Problem, start: Point) -> Array:
        return jnp.asarray(self.mu, start.w.dtype)

    def advance(self, problem: Problem, here: Point, mu: Array, clock: Clock) -> tuple[Step, Array]:
        normal_matrix = problem.normal_matrix(here.w)
        half_gradient = here.gradient / 2  # Jᵀe

        def attempt(mu: Array) -> tuple[Array, Array, Array]:
            delta = -solve(normal_matrix + mu * jnp.eye(len(here.w), dtype=mu.dtype), half_gradient)
            return mu, delta, problem.error(here.w + delta)

        def is_rejected(trial: Trial) -> Array:
            return ~(trial.error <= here.error) & (trial.mu > 0) & jnp.isfinite(trial.mu)

        def try_again(last: Trial) -> Trial:
            tried_mu = logged(last.tried_mu, last.rejections, last.mu)
            tried = logged(last.tried, last.rejections, here.w + last.delta)
            return Trial(*attempt(self.k * last.mu), last.rejections + 1, tried_mu, tried)

        first = Trial(*attempt(mu), jnp.zeros((), int), new_log(mu), new_log(here.w))
        mu, delta, error, rejections, tried_mu, tried = lax.while_loop(is_rejected, try_again, first)

        # A step too short to change E is no dead end while μ can still shrink.
        can_shrink = (rejections == 0) & (mu > jnp.finfo(mu.dtype).eps * jnp.abs(normal_matrix).min())
        stuck = (
            ~jnp.isfinite(delta).all() | (half_gradient == 0).all() | ((error == here.error) & ~can_shrink)
        )
        step = Step(problem.at(here.w + delta), evaluations=2 + rejections, stuck=stuck).noting(
            mu=mu, tried_mu=tried_mu, tried=tried, normal_matrix=normal_matrix, half_gradient=half_gradient
        )
        # A μ that underflowed to zero could never grow again.
        return step, jnp.where(mu / self.k > 0, mu / self.k, mu)
