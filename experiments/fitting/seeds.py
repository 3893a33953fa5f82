"""The same race from many first weights: how often each method reaches the target, and at what cost."""

from collections.abc import Iterator, Sequence
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

from ...optimizers import Rule
from .recipe import Contest, Room
from .run import SLICE_SECONDS, Learner


class Attempt(NamedTuple):
    reached: bool
    epochs: int
    evaluations: int
    seconds: float
    error: float

    @classmethod
    def of(cls, learner: Learner) -> "Attempt":
        error = learner.history[0, -1]
        return cls(learner.reached, learner.steps, learner.evaluations, learner.seconds, error)


def tally(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """The costs are medians over the attempts that reached the target, and the error is over all of them."""
    successes = [attempt for attempt in attempts if attempt.reached]
    costs = {
        name: median(getattr(attempt, name) for attempt in successes) if successes else None
        for name in ("epochs", "evaluations", "seconds")
    }
    error = median(attempt.error for attempt in attempts) if attempts else None
    return {"tried": len(attempts), "reached": len(successes), "error": error, **costs}


def many_seeds(contest: Contest, rules: Sequence[Rule], seeds: range, room: Room) -> Iterator[dict[str, Any]]:
    """Each report follows a short slice of work, and the last one is complete."""
    attempts: list[list[Attempt]] = [[] for _ in rules]

    def report() -> dict[str, Any]:
        return {"tallies": [tally(own) for own in attempts], "seeds": len(seeds)}

    yield report()
    began = perf_counter()
    for seed in seeds:
        for rule, own in zip(rules, attempts, strict=True):
            learner = Learner(contest, rule, seed, room)
            while True:
                if perf_counter() - began > 2 * SLICE_SECONDS:
                    yield report()
                    began = perf_counter()
                if learner.over:
                    break
                learner.advance()
            own.append(Attempt.of(learner))
    yield report()
