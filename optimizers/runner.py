"""Run one rule from one start, in a single compiled loop."""

import math
from dataclasses import dataclass
from time import thread_time
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.flatten_util import ravel_pytree
from jax.tree_util import PyTreeDef

from ..caching import compiled_once
from ..compiling import as_one_kernel, in_float64
from ..errors import InputError
from ..pace import give_way
from ..packing import PACKED, PACKED_MEGABYTES, Packed
from . import exploring, stepping
from .batches import in_batches
from .exploring import GlobalRule
from .noise import with_noise
from .problem import Problem
from .rule import Limits, Rule
from .stepping import Run, Stop
from .tracing import either

MAX_STEPS = 1_000_000
# The record's length is compiled in, so a longer run calls the loop again for each further page of it.
PAGE = 512
MAX_RECORD = 40_000_000  # numbers

Columns = dict[str, tuple[slice, tuple[int, ...]]]


@dataclass(frozen=True)
class Descent:
    """A finished run. Row t of each array belongs to the point after t steps, or to the step from it."""

    table: np.ndarray
    columns: Columns
    stop: Stop
    dead_end: str  # why the rule got stuck, if it did

    def __getitem__(self, name: str) -> np.ndarray:
        span, shape = self.columns[name]
        return self.table[:, span].reshape(-1, *shape)

    @property
    def steps(self) -> int:
        return len(self.table) - 1

    @property
    def path(self) -> np.ndarray:
        return self["w"]

    @property
    def loss(self) -> np.ndarray:
        return self["error"]

    @property
    def evaluations(self) -> int:
        return int(self["evaluations"][-1])

    def record(self, step: int) -> dict[str, Any]:
        """Everything noted about the step from point `step`, by name. Arrows are named `arrow …`."""
        return {name: self[name][step] for name in self.columns}


@dataclass
class Loop:
    """It takes a flat Run and then the run's settings. It returns the Run, and then a page of rows.

    All numbers go in as one array and come out as one, since each further array costs dozens of steps.
    Only a tape goes in apart from them.
    """

    fill_page: Packed
    tape: slice  # where its arrays lie among the settings
    not_begun: list[float]
    columns: Columns
    width: int
    page_seconds: float = 0.0  # what the last page took, as a guess at the next

    def next_page(self, numbers: list[float], tape: list[Array]) -> np.ndarray:
        fill_page = self.fill_page.ready()
        give_way(self.page_seconds)
        began = thread_time()
        page = np.asarray(fill_page(np.array(numbers, float), tape))
        self.page_seconds = thread_time() - began
        return page


@compiled_once(PACKED_MEGABYTES, key=lambda structure, example: structure, shelf=PACKED)
def _compile(structure: PyTreeDef, example: list[Any]) -> Loop:
    arrays = [place for place, leaf in enumerate(example) if np.ndim(leaf)]
    span = slice(arrays[0], arrays[-1] + 1) if arrays else slice(0, 0)

    def unpacked(settings: Array, tape: list[Array]) -> Any:
        leaves = list(settings)
        leaves[span.start : span.start] = tape
        return structure.unflatten(leaves)

    @jax.jit(inline=True)
    def first_run(settings: Array, tape: list[Array]) -> Run:
        rule, problem, start, limits = unpacked(settings, tape)
        begin = exploring.begin if isinstance(rule, GlobalRule) else stepping.begin
        run = begin(rule, problem, jnp.array(start))
        return run._replace(evaluations=jnp.minimum(run.evaluations, limits.budget).astype(int))

    @jax.jit(inline=True)
    def next_run(settings: Array, tape: list[Array], run: Run) -> tuple[Run, dict[str, Any]]:
        rule, problem, _, limits = unpacked(settings, tape)
        if isinstance(rule, GlobalRule):
            return exploring.advance(rule, problem, run, limits)
        return stepping.advance(rule, problem, run, limits.steps)

    blank, some_tape = np.zeros(len(example) - len(arrays)), example[span]
    run_shape = first_run.eval_shape(blank, some_tape)
    run_size = sum(leaf.size for leaf in jax.tree.leaves(run_shape))
    columns, width = {}, 0
    for name, value in next_run.eval_shape(blank, some_tape, run_shape)[1].items():
        columns[name] = slice(width, width := width + math.prod(value.shape)), value.shape

    def fill_page(numbers: Array, tape: list[Array]) -> Array:
        settings, (steps, budget, _) = numbers[run_size:], numbers[-len(Limits._fields) :]
        first = first_run(settings, tape)
        saved = ravel_pytree(first)[1](numbers[:run_size])

        def goes_on(state: tuple[Run, Array]) -> Array:
            run = state[0]
            is_allowed = (run.step <= steps) & (run.evaluations <= budget)
            return (run.stop == Stop.OUT_OF_STEPS) & is_allowed & (run.step < saved.step + PAGE)

        def take_step(state: tuple[Run, Array]) -> tuple[Run, Array]:
            run, record = next_run(settings, tape, state[0])
            row = jnp.concatenate([jnp.ravel(record[name]) for name in columns], dtype=float)
            place = run_size + width * (state[0].step - saved.step)
            return run, lax.dynamic_update_slice(state[1], row, [place])

        page = lax.empty((run_size + PAGE * width,), float)
        last, page = lax.while_loop(goes_on, take_step, (either(saved.step == 0, first, saved), page))
        return lax.dynamic_update_slice(page, ravel_pytree(last)[0], [0])

    has_two_weights = run_shape.here.w.shape == (2,)
    whole = jax.jit(as_one_kernel(fill_page) if has_two_weights else fill_page)
    compiled = whole.lower(np.zeros(run_size + len(blank)), some_tape).compile()
    return Loop(Packed(compiled), span, [0.0] * run_size, columns, width)


@in_float64
def descend(
    rule: Rule,
    problem: Problem,
    start: tuple[float, ...],
    steps: int,
    budget: float = math.inf,
    seed: int = 0,
) -> Descent:
    """A step that the budget cannot pay for in full is not taken."""
    # Every step costs an evaluation, so this also stretches a schedule over the budget.
    limits = Limits(int(min(steps, budget)), budget, seed)
    stepper = in_batches(with_noise(rule, seed), rule, seed)
    settings, structure = jax.tree.flatten((stepper, problem, tuple(start), limits))
    loop = _compile(structure, settings)
    tape, settings[loop.tape] = settings[loop.tape], []
    run, width = loop.not_begun, loop.width
    pages, points, stop = [], 0, 0
    while points <= limits.steps and run[2] <= budget and not stop:
        if points * width > MAX_RECORD:
            raise InputError(
                f"{rule.title} can record about {points:,} steps. Choose fewer steps or a smaller budget."
            )
        page = loop.next_page(run + settings, tape)
        run, rows = page[: len(run)].tolist(), page[len(run) :]
        pages.append(rows[: (int(run[0]) - points) * width])
        points, stop = int(run[0]), int(run[1])
    return Descent(np.concatenate(pages).reshape(points, width), loop.columns, Stop(stop), rule.dead_end)
