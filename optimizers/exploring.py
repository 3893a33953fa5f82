"""What the global methods have in common. Each explores in its own way, and the best point is kept."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.typing import ArrayLike

from ..settings import adjustable, choice, setting
from .chance import Dice
from .problem import Problem
from .rule import RULES, GradientRule, Limits, Rule
from .stepping import Run, Stop
from .tracing import either

POLISHES = ("none", *(name for name, kind in RULES.items() if issubclass(kind, GradientRule)))


class Sample(NamedTuple):
    """Weights and their error, or several rows of both. In a hole the error is infinite."""

    w: Array
    error: Array

    def row(self, index: ArrayLike) -> "Sample":
        return jax.tree.map(lambda rows: lax.dynamic_index_in_dim(rows, index, keepdims=False), self)

    def with_row(self, index: ArrayLike, row: "Sample") -> "Sample":
        return jax.tree.map(lambda rows, new: lax.dynamic_update_index_in_dim(rows, new, index, 0), self, row)

    def lowest(self) -> "Sample":
        return self.row(self.error.argmin())

    def padded(self, rows: int) -> "Sample":
        """Room for that many samples like this one. An empty row is nowhere, and infinitely bad."""
        return Sample(jnp.full((rows, *self.w.shape), jnp.nan), jnp.full((rows, *self.error.shape), jnp.inf))


def sample(problem: Problem, w: Array) -> Sample:
    error = problem.error(w)
    return Sample(w, jnp.where(jnp.isfinite(error), error, jnp.inf))


def sample_rows(problem: Problem, rows: Sample, first: ArrayLike, end: ArrayLike, place: Callable) -> Sample:
    """Fill rows `first` to `end` − 1 with samples at `place(row)`. The other rows cost nothing."""
    first, end = jnp.asarray(first, int), jnp.asarray(end, int)
    return lax.fori_loop(first, end, lambda row, rows: rows.with_row(row, sample(problem, place(row))), rows)


def anywhere(problem: Problem, dice: Dice) -> Array:
    return jnp.array(problem.low) + problem.extent * dice.uniform(len(problem.low))


def share_of_domain(default: float, symbol: str, name: str, help: str, **details: Any) -> Any:
    return setting(
        default, symbol=symbol, name=name, low=1e-9, high=1, slider=(min(1e-3, default / 100), 1), log=True,
        help=f"{help}, as a share of the domain", **details,
    )  # fmt: skip


class Turn(NamedTuple):
    """Where a search stands."""

    step: Array
    progress: Array  # from 0 to 1, over the steps or the budget, whichever runs out first
    left: Array  # evaluations. A step that spends more is not taken
    best: Sample
    dice: Dice


class Finding(NamedTuple):
    """The lowest point that one step saw, what the step cost, and the numbers that explain it."""

    lowest: Sample
    evaluations: ArrayLike
    notes: dict[str, Any]
    stuck: ArrayLike = False


@adjustable
class GlobalRule(Rule):
    """Subclasses write `explore`, and `prepare` its memory."""

    family = "Global search"
    start_cost = 1
    stays_inside: ClassVar[bool] = True

    polish: float = choice(
        "none", POLISHES, name="polish", help="The gradient rule that finishes from the best point"
    )

    @property
    def is_random(self) -> bool:
        return True

    @property
    def polish_name(self) -> str | None:
        return POLISHES[int(self.polish)] if self.polish else None

    def prepare(self, problem: Problem, start: Sample) -> Any:
        return ()

    def explore(self, problem: Problem, memory: Any, turn: Turn) -> tuple[Finding, Any]:
        raise NotImplementedError


def begin(rule: GlobalRule, problem: Problem, start: Array) -> Run:
    first = sample(problem, problem.clip(start) if rule.stays_inside else start)
    zero = jnp.zeros((), int)
    memory = rule.prepare(problem, first)
    return Run(zero, zero + Stop.OUT_OF_STEPS, zero + rule.start_cost, first.error, first, memory)


def advance(rule: GlobalRule, problem: Problem, run: Run, limits: Limits) -> tuple[Run, dict[str, Any]]:
    """One step, and its record. `run.here` is the best point so far."""
    progress = jnp.maximum(run.step / limits.steps, run.evaluations / limits.budget)
    dice = Dice(limits.seed).fork(run.step)
    turn = Turn(run.step, progress, limits.budget - run.evaluations, run.here, dice)
    finding, memory = rule.explore(problem, run.memory, turn)
    best = either(finding.lowest.error < run.here.error, finding.lowest, run.here)
    stop = jnp.where(finding.stuck, Stop.STUCK, Stop.OUT_OF_STEPS).astype(int)
    # Even a step with nothing left to spend must end the run.
    spent = run.evaluations + jnp.maximum(finding.evaluations, 1).astype(int)
    record = {**run.here._asdict(), "evaluations": run.evaluations, **finding.notes}
    return Run(run.step + 1, stop, spent, run.first_error, best, memory), record
