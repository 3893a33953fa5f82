"""A race on a small network that can be watched. Each report follows a short slice of work."""

from collections.abc import Iterator, Sequence
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np

from ...optimizers import Rule
from .pictures import Picture
from .recipe import Contest, Room
from .run import SLICE_SECONDS, Learner

FRAMES = 90  # a race that needs only milliseconds is spread over this many reports
LOSS_POINTS = 300

Report = dict[str, Any]


def live_race(contest: Contest, rules: Sequence[Rule], seed: int, room: Room) -> Iterator[Report]:
    picture = Picture(contest)
    learners, shown = list[Learner](), list[Report]()

    def report() -> Report:
        return {"ground": picture.ground, "runs": list(shown)}

    for rule in rules:
        yield report()
        learners.append(Learner(contest, rule, seed, room))
        shown.append(_standing(learners[-1], picture))
    for frame in count(1):
        yield report()
        if all(learner.over for learner in learners):
            return
        # The chart's steps are on a log scale, along which this pace is even.
        until, began = round(contest.steps ** min(1, frame / FRAMES) + frame / 6), perf_counter()
        for place, learner in enumerate(learners):
            if not learner.over and learner.steps < until:
                learner.advance(until)
                shown[place] = _standing(learner, picture)
            if perf_counter() - began > 2 * SLICE_SECONDS:
                yield report()
                began = perf_counter()


def _standing(learner: Learner, picture: Picture) -> Report:
    weights, contest = learner.weights, learner.contest
    steps = np.unique(np.geomspace(1, learner.steps + 1, LOSS_POINTS).round().astype(int)) - 1
    loss, evaluations = learner.history[:, steps]
    verdict = learner.verdict() if learner.over else None
    return {
        "picture": picture.of(weights),
        "steps": steps,
        "loss": loss,
        "evaluations": evaluations,
        "seconds": learner.seconds,
        "held_out": contest.score(weights, contest.examples.held_out),
        "status": verdict and verdict.status,
        "message": verdict and verdict.message,
    }
