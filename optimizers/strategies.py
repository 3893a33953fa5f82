"""Runs made of several descents: many starts, and a global search that hands over to a gradient rule."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from .arrival import NEAR
from .chance import MAX_SEED
from .exploring import GlobalRule
from .problem import Problem
from .rule import GradientRule, Limits, Rule
from .runner import Columns, Descent, descend
from .stepping import Stop
from .walls import Walled

MAX_SWARM_STEPS = 2_000_000


@dataclass(frozen=True)
class Swarm(Descent):
    """The best of many starts. Its evaluations are those of all of them."""

    members: tuple[Descent, ...]


@dataclass(frozen=True)
class Search(Descent):
    """A global search's best point after each step, and then the steps of its polish."""

    rule: GlobalRule
    exploration: Descent
    finisher: Rule | None = None
    polish: Descent | None = None


def minimise(
    rule: Rule, problem: Problem, start: tuple[float, ...], limits: Limits, finisher: Rule | None = None
) -> Descent:
    """Run a rule with all that its settings ask for. `finisher` is the rule that its `polish` names."""
    if isinstance(rule, GlobalRule):
        return _search(rule, problem, start, limits, finisher)
    if isinstance(rule, GradientRule) and rule.starts > 1:
        return _swarm(rule, problem, start, limits)
    return descend(rule, problem, start, *limits)


def random_starts(problem: Problem, count: int, chance: np.random.Generator) -> list[tuple[float, ...]]:
    return list(map(tuple, chance.uniform(problem.low, problem.high, (count, len(problem.low))).tolist()))


def _swarm(rule: GradientRule, problem: Problem, start: tuple[float, ...], limits: Limits) -> Swarm:
    count = int(min(rule.starts, limits.budget))
    if min(count * limits.steps, limits.budget) > MAX_SWARM_STEPS:
        raise InputError(
            f"{count} starts of {limits.steps:,} steps are more than {MAX_SWARM_STEPS:,} steps in all. "
            "Choose fewer starts or fewer steps."
        )
    members, spent = list[Descent](), 0
    for index, point in enumerate(
        [start, *random_starts(problem, count - 1, np.random.default_rng(limits.seed))]
    ):
        # Each start gets an equal share of what the earlier ones left.
        share = np.floor((limits.budget - spent) / (count - index))
        seed = (limits.seed + index * 1_000_003) % (MAX_SEED + 1)
        members.append(descend(rule, problem, point, limits.steps, share, seed))
        spent += members[-1].evaluations

    best = min(members, key=lambda one: one.loss[-1] if math.isfinite(one.loss[-1]) else math.inf)
    swarm = Swarm(best.table.copy(), best.columns, best.stop, best.dead_end, tuple(members))
    rows = np.arange(len(best.table))
    swarm["evaluations"][:] = sum(one["evaluations"].take(rows, mode="clip") for one in members)
    swarm["evaluations"][-1] = spent
    return swarm


def kept_for_polish(total: float) -> int:
    """How many of a run's steps or evaluations. A polish needs few, but a short run must leave it some."""
    return int(min(total / 2, 4 * math.sqrt(total))) if math.isfinite(total) else 0


def _search(
    rule: GlobalRule, problem: Problem, start: tuple[float, ...], limits: Limits, finisher: Rule | None
) -> Search:
    steps, budget, seed = limits
    kept_steps, kept_budget = (kept_for_polish(steps), kept_for_polish(budget)) if finisher else (0, 0)
    found = descend(rule, problem, start, steps - kept_steps, budget - kept_budget, seed)
    n = len(start)
    columns: Columns = {
        "w": (slice(0, n), (n,)), "error": (slice(n, n + 1), ()), "evaluations": (slice(n + 1, n + 2), ())
    }  # fmt: skip
    table = np.column_stack([found[name] for name in columns])
    steps, budget = steps - found.steps, budget - found.evaluations
    if not (finisher and steps and budget and math.isfinite(found.loss[-1])):
        return Search(table, columns, found.stop, found.dead_end, rule, found)

    # Nelder–Mead may have left the domain, and walls would then throw away what it found.
    best = found.path[-1]
    walls = Walled.around(_widened_to(best, problem))
    whole = descend(finisher, walls, tuple(best.tolist()), steps, budget)
    polish = _up_to_its_lowest(whole, problem, found.loss[-1])
    rows = np.column_stack([polish.path, polish.loss, polish["evaluations"] + found.evaluations])
    table = np.concatenate([table, rows[1:]])
    table[-1, -1] = found.evaluations + whole.evaluations
    return Search(table, columns, polish.stop, polish.dead_end, rule, found, finisher, polish)


def _widened_to(w: np.ndarray, problem: Problem) -> Problem:
    low, high = np.minimum(problem.low, w).tolist(), np.maximum(problem.high, w).tolist()
    return problem._replace(low=tuple(low), high=tuple(high))


def _up_to_its_lowest(descent: Descent, problem: Problem, to_beat: float) -> Descent:
    """Momentum overshoots and Newton can climb, but a search must end at the best point that it found."""
    loss = np.where(np.isfinite(descent.loss), descent.loss, np.inf)
    loss[0] = to_beat
    last = descent.steps - int(loss[::-1].argmin())
    extent = np.subtract(problem.high, problem.low)
    ends_there = (np.abs(descent.path[last] - descent.path[-1]) <= NEAR * extent).all()
    return replace(
        descent, table=descent.table[: last + 1], stop=descent.stop if ends_there else Stop.OUT_OF_STEPS
    )
