"""The price of being global: how often a rule finds the global minimum, against its budget."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...optimizers import Limits, Rule
from ...optimizers.chance import MAX_SEED
from ...optimizers.strategies import random_starts
from ..judging.lowest import found_lowest
from ..problems import problem_on
from ..race import descent_of
from ..scene import DEFAULT_BUDGET, Scene

SEEDS = 40
BUDGETS = 8
LEAST_BUDGET = 10


class SuccessCurve(NamedTuple):
    budgets: np.ndarray
    rates: np.ndarray
    seeds: int


def success_curve(scene: Scene, rule: Rule, each: Callable[..., Iterable[float]] = map) -> SuccessCurve:
    """Real runs on each budget. Every rule gets the same random starts, and no limit on its steps."""
    most, surface = scene.budget or DEFAULT_BUDGET, scene.ground
    budgets = np.unique(np.geomspace(min(LEAST_BUDGET, most), most, BUDGETS).round())
    chance = np.random.default_rng(scene.seed)
    starts = random_starts(problem_on(surface), SEEDS, chance)
    trials = list(zip(starts, chance.integers(MAX_SEED, size=SEEDS).tolist(), strict=True))

    def rate(budget: int) -> float:
        descents = (descent_of(rule, surface, start, Limits(budget, budget, seed)) for start, seed in trials)
        return sum(found_lowest(descent, surface) for descent in descents) / SEEDS

    return SuccessCurve(budgets, np.array(list(each(rate, map(int, budgets)))), SEEDS)
