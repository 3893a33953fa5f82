"""Speed against memory: each family of methods fits one curve, with networks of growing size."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...networks.examples import Examples, Rows
from ...networks.objective import Objective
from ...networks.small_network import SmallNetwork
from ...optimizers import Rule
from .problem import rule_for_networks
from .recipe import Contest, Room
from .run import Learner
from .seeds import Attempt, tally

# No one η is stable at every size, so gradient descent finds its own.
METHODS = ("gd:schedule=adaptive", "cg-pr", "lbfgs", "bfgs", "lm", "newton:damping=0.6")
WIDTHS = (2, 4, 8, 16, 32, 56)  # of both hidden layers: from 13 weights to 3,361
SEEDS = 5
STEPS = 10_000  # so that a seed caught in a local minimum leaves time for the others
SECONDS_ALLOWED = 2.0  # for one method at one size, over all its seeds

Report = dict[str, Any]


def _contest(width: int, goal: float) -> Contest:
    x = np.linspace(-1, 1, 64)
    rows = Rows(x[:, None], np.sin(2.5 * x))
    objective = Objective(SmallNetwork((width, width), "tanh", inputs=1, outputs=1), "squared")
    return Contest(Examples(rows, rows, ("x",), "y"), objective, STEPS, goal, box=3)


def measure_costs(
    goal: float, room: Room, methods: Sequence[str] = METHODS, widths: Sequence[int] = WIDTHS
) -> Iterator[Report]:
    """Each report follows a short slice of work, and has a cell for each measurement so far."""
    rules, contests = (
        [rule_for_networks(spec) for spec in methods],
        [_contest(width, goal) for width in widths],
    )
    cells: list[Report] = []
    report = {
        "methods": [{"title": rule.title, "spec": rule.spelled(), "cost": rule.cost} for rule in rules],
        "sizes": [contest.objective.network.weight_count for contest in contests],
        "allowed": {"seconds": SECONDS_ALLOWED, "steps": STEPS},
        "cells": cells,
    }
    for contest in contests:
        for place, rule in enumerate(rules):
            yield report
            try:
                cell = yield from _measure(contest, rule, room, report)
            except InputError as refusal:
                cell = {"refusal": str(refusal)}
            cells.append({"method": place, "weights": contest.objective.network.weight_count, **cell})
    yield report


def _measure(contest: Contest, rule: Rule, room: Room, meanwhile: Report) -> Generator[Report, None, Report]:
    attempts: list[Attempt] = []
    left = SECONDS_ALLOWED
    while len(attempts) < SEEDS and left > 0:
        learner = Learner(contest, rule, len(attempts), room)
        while not learner.over and learner.seconds < left:
            yield meanwhile
            learner.advance()
        attempts.append(Attempt.of(learner))
        left -= learner.seconds
    a_step = np.median([attempt.seconds / max(1, attempt.epochs) for attempt in attempts])
    longest = max(attempt.seconds for attempt in attempts)
    return {"memory": learner.memory, "step_seconds": float(a_step), "longest": longest, **tally(attempts)}
