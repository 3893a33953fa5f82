"""Noise on the weights and on the gradient, for any gradient rule."""

from dataclasses import field
from typing import Any

import jax.numpy as jnp
from jax import Array
from jax.tree_util import Partial

from ..settings import adjustable
from .chance import Dice
from .linear import dot
from .problem import Point, Problem
from .rule import Clock, GradientRule, Rule, Step
from .tracing import either

NOISE_FORMULA = (
    r"\text{each step sees } E(w + \sigma \xi) + \tau \, \zeta^\top \Delta w, \quad \xi, \zeta \sim N(0, I)",
    r"\text{so } g = \nabla E(w + \sigma \xi) + \tau \zeta",
)


def with_noise(rule: Rule, seed: int) -> Rule:
    """The rule itself if it has no noise, so that such a run compiles and computes none."""
    return Noisy(rule=rule, seed=seed) if isinstance(rule, GradientRule) and rule.is_noisy else rule


@adjustable
class Noisy(Rule):
    """Each step works on a shifted and tilted copy of the surface, which is then forgotten."""

    rule: GradientRule = field()
    seed: int = field()

    def begin(self, problem: Problem, start: Point) -> Any:
        return self.rule.begin(problem, start)

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        dice = Dice(self.seed).fork(clock.step)
        shift = self.rule.weight_noise * dice.normal(len(here.w))
        tilt = self.rule.gradient_noise * dice.normal(len(here.w))
        residuals = problem.residuals
        shaken = problem._replace(
            error=Partial(lambda w: problem.error(w + shift) + dot(tilt, w - here.w)),
            residuals=residuals and Partial(lambda w: residuals(w + shift)),
        )
        step, memory = step_on_copy(self.rule, problem, shaken, here, memory, clock)
        return step.noting(shift=shift, tilt=tilt), memory


def step_on_copy(
    rule: Rule, problem: Problem, copy: Problem, here: Point, memory: Any, clock: Clock
) -> tuple[Step, Any]:
    """The rule steps on an altered copy of the problem, and the run is judged on the problem itself."""
    seen = copy.at(here.w)
    step, learned = rule.advance(copy, seen, memory, clock)
    # A draw that falls into a hole, or leaves the rule stuck, says nothing about the next one.
    wasted: Array = ~seen.defined | step.stuck
    return Step(
        problem.at(either(wasted, here.w, step.to.w)),
        evaluations=step.evaluations + rule.reused_evaluations,
        arrows={name: jnp.where(wasted, 0, arrow) for name, arrow in step.arrows.items()},
        notes={"seen": seen.gradient, **step.notes, "wasted": wasted | step.notes.get("wasted", False)},
    ), either(wasted, memory, learned)
