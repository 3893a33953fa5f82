"""One step of a run, for any rule and any number of weights."""

from enum import IntEnum
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from .arrival import NEAR, has_arrived, is_within
from .problem import Problem
from .rule import Clock, Rule


class Stop(IntEnum):
    """Why a run ended."""

    OUT_OF_STEPS = 0
    ARRIVED = 1
    STUCK = 2
    NOT_FINITE = 3


class Run(NamedTuple):
    """The state between two steps."""

    step: Array
    stop: Array
    evaluations: Array
    first_error: Array
    here: Any  # a Point, or a global search's best Sample
    memory: Any


def begin(rule: Rule, problem: Problem, start: Array) -> Run:
    here = problem.at(start)
    zero = jnp.zeros((), int)
    return Run(
        zero, zero + Stop.OUT_OF_STEPS, zero + rule.start_cost, here.error, here, rule.begin(problem, here)
    )


def advance(rule: Rule, problem: Problem, run: Run, steps: Array) -> tuple[Run, dict[str, Any]]:
    """Work out the next step, and whether the run ends instead. Also returns that step's record."""
    here, hessian = run.here, problem.hessian(run.here.w)
    step, memory = rule.advance(problem, here, run.memory, Clock(run.step, steps))
    # Momentum can shoot through a minimum, so a run has arrived only if its next step is tiny too.
    stuck = jnp.asarray(step.stuck)
    at_rest = stuck | is_within(NEAR, step.to.w - here.w, problem)
    arrived = at_rest & has_arrived(problem, here, hessian, run.first_error, rule.finishes_fast & ~stuck)
    stop = jnp.where(arrived, Stop.ARRIVED, jnp.where(stuck, Stop.STUCK, Stop.OUT_OF_STEPS))
    stop = jnp.where(here.defined, stop, Stop.NOT_FINITE).astype(int)

    record = {**here._asdict(), "hessian": hessian, "evaluations": run.evaluations, **step.notes}
    record |= {f"arrow {name}": arrow for name, arrow in step.arrows.items()}
    return Run(
        run.step + 1, stop, run.evaluations + step.evaluations, run.first_error, step.to, memory
    ), record
