"""Run one rule from one start, in a single compiled loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.tree_util import PyTreeDef

from ..compiling import as_one_kernel, in_float64
from .arrival import NEAR, has_arrived, is_within
from .problem import Point, Problem
from .rule import Clock, Rule

# The record's length is compiled in, so it comes in a few sizes. The loop itself ends when the run does.
CAPACITIES = (2_000, 20_000, 1_000_000)
MAX_STEPS = CAPACITIES[-1]


class Stop(IntEnum):
    """Why the loop ended."""

    OUT_OF_STEPS = 0
    ARRIVED = 1
    STUCK = 2
    NOT_FINITE = 3


class Run(NamedTuple):
    """The loop's state."""

    here: Point
    memory: Any
    first_error: Array
    step: Array
    evaluations: Array
    stop: Array


@dataclass(frozen=True)
class Descent:
    """A finished run. Row t of each array belongs to the point after t steps, or to the step from it."""

    table: np.ndarray
    columns: dict[str, tuple[slice, tuple[int, ...]]]
    stop: Stop
    dead_end: str  # why the rule got stuck, if it did

    def __getitem__(self, name: str) -> np.ndarray:
        span, shape = self.columns[name]
        return self.table[:, span].reshape(-1, *shape)

    @property
    def steps(self) -> int:
        return len(self.table) - 1

    @cached_property
    def path(self) -> np.ndarray:
        return self["w"]

    @cached_property
    def loss(self) -> np.ndarray:
        return self["error"]

    def record(self, step: int) -> dict[str, Any]:
        """Everything noted about the step from point `step`, by name. Arrows are named `arrow …`."""
        return {name: self[name][step] for name in self.columns}


def begin(rule: Rule, problem: Problem, start: Array) -> Run:
    here = problem.at(start)
    zero = jnp.zeros((), int)
    return Run(
        here, rule.begin(problem, here), here.error, zero, zero + rule.start_cost, zero + Stop.OUT_OF_STEPS
    )


def advance(rule: Rule, problem: Problem, run: Run, steps: Array) -> tuple[Run, dict[str, Any]]:
    """Work out the next step, and take it unless the run is over. Also returns that step's record."""
    here = run.here
    step, memory = rule.advance(problem, here, run.memory, Clock(run.step, steps))
    # Momentum can shoot through a minimum, so a run has arrived only if its next step is tiny too.
    stuck = jnp.asarray(step.stuck)
    at_rest = stuck | is_within(NEAR, step.to.w - here.w, problem)
    arrived = at_rest & has_arrived(problem, here, run.first_error, rule.finishes_fast & ~stuck)
    stop = jnp.where(arrived, Stop.ARRIVED, jnp.where(stuck, Stop.STUCK, Stop.OUT_OF_STEPS))
    stop = jnp.where(here.defined, stop, Stop.NOT_FINITE).astype(int)
    record = {**here._asdict(), "hessian": problem.hessian(here.w), "evaluations": run.evaluations}
    record |= step.notes
    record |= {f"arrow {name}": arrow for name, arrow in step.arrows.items()}
    evaluations = run.evaluations + step.evaluations
    return Run(step.to, memory, run.first_error, run.step + 1, evaluations, stop), record


@lru_cache(maxsize=256)
def _compile(structure: PyTreeDef, capacity: int) -> tuple[Callable[[np.ndarray], Array], dict[str, Any]]:
    """The loop for one kind of rule on one kind of problem, and the columns of the table that it fills."""
    columns: dict[str, tuple[slice, tuple[int, ...]]] = {}

    def loop(numbers: Array) -> Array:
        rule, problem, start, steps = structure.unflatten(list(numbers))
        first = begin(rule, problem, jnp.array(start))
        next_run = jax.jit(lambda run: advance(rule, problem, run, steps), inline=True)

        width = 0
        for name, value in jax.eval_shape(next_run, first)[1].items():
            columns[name] = slice(width, width := width + math.prod(value.shape)), value.shape

        def goes_on(state: tuple[Run, Array]) -> Array:
            return (state[0].stop == Stop.OUT_OF_STEPS) & (state[0].step <= steps)

        def take_step(state: tuple[Run, Array]) -> tuple[Run, Array]:
            run, record = next_run(state[0])
            row = jnp.concatenate([jnp.ravel(record[name]) for name in columns], dtype=float)
            return run, lax.dynamic_update_index_in_dim(state[1], row, run.step, 0)

        last, table = lax.while_loop(goes_on, take_step, (first, lax.empty((capacity + 2, width), float)))
        return table.at[0, :2].set(jnp.stack([last.step, last.stop]))

    compiled = jax.jit(as_one_kernel(loop)).lower(np.zeros(structure.num_leaves)).compile()
    return compiled, columns


@in_float64
def descend(rule: Rule, problem: Problem, start: tuple[float, ...], steps: int) -> Descent:
    # One array in and one out: each further argument or result costs as much as dozens of steps.
    numbers, structure = jax.tree.flatten((rule, problem, tuple(start), steps))
    loop, columns = _compile(structure, next(size for size in CAPACITIES if size >= steps))
    table = np.asarray(loop(np.array(numbers, float)))
    points, stop = table[0, :2]
    return Descent(table[1 : int(points) + 1].copy(), columns, Stop(int(stop)), rule.dead_end)
