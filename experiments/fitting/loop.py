"""The compiled loop that takes any rule's steps on a small network, and the memory that it needs."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.tree_util import PyTreeDef

from ...caching import compiled_once
from ...compiling import in_float64
from ...networks.objective import Blocks, Objective
from ...optimizers import GlobalRule, Limits, Problem, Rule, Stop, exploring, stepping
from ...optimizers.noise import with_noise
from ...optimizers.rule import Clock
from ...optimizers.stepping import Run
from ...optimizers.tracing import either
from ...optimizers.walls import Walled
from .problem import problem_of

PAGE = 512  # steps that one call can record
SPENT = max(Stop) + 1  # a further reason to stop: the budget cannot pay for the next step


class Orders(NamedTuple):
    """What a call of the loop is told, besides the rule's settings."""

    limits: Limits = Limits(0)
    until: Any = 0  # the step at which this call returns
    goal: Any = 0  # an E at which the run ends
    box: Any = 0


class Loop(NamedTuple):
    """The first argument holds the orders and the rule's settings as one array: each argument costs time."""

    begin: Callable[[np.ndarray, Blocks, np.ndarray], Run]
    go_on: Callable[[np.ndarray, Blocks, Run], tuple[Run, Array]]  # also E and the evaluations, by step
    memory: int  # bytes for the rule's state and its scratch space, as XLA lays them out


def numbers_of(orders: Orders, rule: Rule) -> np.ndarray:
    return np.array(jax.tree.leaves((orders, with_noise(rule, orders.limits.seed))), float)


class Form(NamedTuple):
    """All that decides the compiled code. It holds shapes only, so nothing of a run's size is allocated."""

    structure: PyTreeDef
    objective: Objective
    rows: tuple[int, ...]
    walled: bool  # whether a gradient rule is kept inside the box

    @classmethod
    def of(cls, rule: Rule, objective: Objective, blocks: Blocks, walled: bool = False) -> "Form":
        return cls(jax.tree.structure((Orders(), with_noise(rule, 0))), objective, blocks.share.shape, walled)

    def unpack(self, numbers: Array, blocks: Blocks) -> tuple[Orders, Rule, Problem]:
        orders, rule = self.structure.unflatten(list(numbers))
        problem = problem_of(self.objective, blocks, orders.box)
        return orders, rule, Walled.around(problem) if self.walled else problem


def _begin(form: Form, numbers: Array, blocks: Blocks, w: Array) -> Run:
    orders, rule, problem = form.unpack(numbers, blocks)
    run = (
        exploring.begin(rule, problem, w)
        if isinstance(rule, GlobalRule)
        else stepping.begin(rule, problem, w)
    )
    return _judged(run, orders)


def _step(rule: Rule, problem: Problem, run: Run, limits: Limits) -> Run:
    """The explorer's own stopping test takes a Hessian at every step, which a network cannot afford."""
    if isinstance(rule, GlobalRule):
        return exploring.advance(rule, problem, run, limits)[0]
    step, memory = rule.advance(problem, run.here, run.memory, Clock(run.step, jnp.asarray(limits.steps)))
    stop = jnp.where(step.stuck, Stop.STUCK, jnp.where(step.to.defined, Stop.OUT_OF_STEPS, Stop.NOT_FINITE))
    return Run(
        run.step + 1, stop.astype(int), run.evaluations + step.evaluations, run.first_error, step.to, memory
    )


def _judged(run: Run, orders: Orders) -> Run:
    return run._replace(stop=jnp.where(run.here.error <= orders.goal, Stop.ARRIVED, run.stop))


def _go_on(form: Form, numbers: Array, blocks: Blocks, first: Run) -> tuple[Run, Array]:
    orders, rule, problem = form.unpack(numbers, blocks)

    def goes_on(carry: tuple[Run, Array]) -> Array:
        return (carry[0].stop == Stop.OUT_OF_STEPS) & (carry[0].step < orders.until)

    def take_step(carry: tuple[Run, Array]) -> tuple[Run, Array]:
        last, log = carry
        run = _step(rule, problem, last, orders.limits)
        stop = jnp.where(run.evaluations > orders.limits.budget, SPENT, run.stop)
        # A step that ends the run is not taken. The memory no longer matters then, and is costly to choose.
        taken = either(stop == Stop.OUT_OF_STEPS, run._replace(memory=()), last._replace(memory=()))
        row = jnp.array([[run.here.error, run.evaluations]])
        log = lax.dynamic_update_slice(log, row, (last.step - first.step, 0))
        return _judged(taken._replace(stop=stop, memory=run.memory), orders), log

    return lax.while_loop(goes_on, take_step, (first, jnp.zeros((PAGE, 2))))


@compiled_once(megabytes=4)
@in_float64
def _outline(form: Form) -> tuple[Any, tuple[Any, Blocks, Run]]:
    """The traced start of a run, and the shapes of the loop's arguments."""
    network, rows = form.objective.network, form.rows
    shaped: Any = partial(jax.ShapeDtypeStruct, dtype=float)
    numbers, w = shaped((form.structure.num_leaves,)), shaped((network.weight_count,))
    blocks = Blocks(shaped((*rows, network.inputs)), shaped((*rows, network.outputs)), shaped(rows))
    begin = jax.jit(partial(_begin, form)).trace(numbers, blocks, w)
    run = jax.tree.map(lambda leaf: shaped(leaf.shape, dtype=leaf.dtype), begin.out_info)
    return begin, (numbers, blocks, run)


def state_size(form: Form) -> int:
    """The bytes that a run keeps from step to step. This takes no compiling."""
    _, (_, _, run) = _outline(form)
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(run))


@compiled_once(megabytes=4)
@in_float64
def compile_loop(form: Form) -> Loop:
    begin, arguments = _outline(form)
    # The run is donated, so that its state is not held twice.
    go_on = jax.jit(partial(_go_on, form), donate_argnums=2).lower(*arguments).compile()
    layout: Any = go_on.memory_analysis()
    return Loop(begin.lower().compile(), go_on, state_size(form) + layout.temp_size_in_bytes)
