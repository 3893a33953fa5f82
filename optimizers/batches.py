"""Descend by single cases or mini-batches, on a problem whose error is a mean over cases."""

from dataclasses import field
from typing import Any

import jax.numpy as jnp
from jax import Array
from jax.tree_util import Partial

from ..settings import adjustable
from .chance import Dice
from .noise import step_on_copy
from .per_weight import PerWeightRule
from .problem import Point, Problem
from .rule import ORDERS, Clock, Rule, Step


def in_batches(stepper: Rule, rule: Rule, seed: int) -> Rule:
    """`stepper` takes the rule's steps. It is returned as it is where the rule takes the full batch."""
    if not (isinstance(rule, PerWeightRule) and rule.batch):
        return stepper
    return Batched(stepper=stepper, size=rule.batch, order=rule.order, seed=seed)


@adjustable
class Batched(Rule):
    """Each epoch deals the cases out in batches, of which the last may be smaller. A step sees only one."""

    stepper: Rule = field()
    size: float = field()
    order: float = field()
    seed: int = field()

    def begin(self, problem: Problem, start: Point) -> Any:
        return self.stepper.begin(problem, start)

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        batch = self.batch_at(clock.step, jnp.array(problem.cases) > 0)
        copy = problem._replace(error=Partial(problem.error, batch=batch))
        step, memory = step_on_copy(self.stepper, problem, copy, here, memory, clock)
        return step.noting(batch=batch), memory

    def batch_at(self, step: Array, present: Array) -> Array:
        epoch, turn = jnp.divmod(step, jnp.ceil(present.sum() / self.size).astype(int))
        slots = jnp.arange(len(present))
        tickets = Dice(self.seed).fork(-1 - epoch).uniform(len(present)) * (
            self.order == ORDERS.index("random")
        )
        # The slot breaks ties. Counting the smaller tickets stands in for a sort, which one kernel cannot do.
        tickets += slots * 2.0**-40
        places = (present & (tickets < tickets[:, None])).sum(axis=1)
        return present & (places // self.size.astype(int) == turn)  # type: ignore[attr-defined]
