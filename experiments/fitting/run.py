"""One rule's run on a small network, advanced a slice at a time."""

from time import perf_counter
from typing import Any

import numpy as np
from jax import Array

from ...compiling import in_float64
from ...optimizers import Limits, Rule, Stop
from ...optimizers.stepping import Run
from ...optimizers.strategies import kept_for_polish
from ..judging.verdict import Verdict
from .loop import PAGE, Orders, numbers_of
from .recipe import Contest, Room
from .verdict import judge_fit

SLICE_SECONDS = 0.03
OPERATIONS_A_SECOND = 2e9  # a cautious guess, which sizes a run's first slice


def _plain(scalar: Array) -> Any:
    """Several times quicker than `int` or `float`, which shows in a run of under a millisecond."""
    return np.array(scalar).item()


class Learner:
    """A step uses every training row, so it is an epoch too. A global search may hand over to its polish."""

    _run: Run
    _steps_a_second: float

    def __init__(self, contest: Contest, rule: Rule, seed: int, room: Room) -> None:
        self.contest, self.rule = contest, rule
        self.steps, self.seconds = 0, 0.0
        self._stages = contest.stages(rule, room)
        self.memory = max(loop.memory for _, loop in self._stages)
        self._seed = seed
        self._pages: list[np.ndarray] = []
        self._begin_stage(contest.objective.network.first_weights(seed), spent=0)

    @property
    def over(self) -> bool:
        return self._stop != Stop.OUT_OF_STEPS or self.steps == self._first_step + self._limits.steps

    @property
    def reached(self) -> bool:
        return self._stop == Stop.ARRIVED

    @property
    def weights(self) -> np.ndarray:
        return np.array(self._run.here.w)

    @property
    def evaluations(self) -> int:
        return self._spent_before + _plain(self._run.evaluations)

    @property
    def history(self) -> np.ndarray:
        """Two rows: E, and the evaluations so far, at the start and after each step."""
        self._pages = [np.concatenate(self._pages)]
        return self._pages[0].T

    @in_float64
    def advance(self, until: int | None = None) -> None:
        """Take a slice of steps, which is short enough for others to get their turn."""
        most = min(PAGE, max(1, int(SLICE_SECONDS * self._steps_a_second)))
        until = min(until or self.contest.steps, self._first_step + self._limits.steps, self.steps + most)
        began = perf_counter()
        self._run, log = self._loop.go_on(self._numbers(until), self.contest.blocks, self._run)
        step, self._stop = _plain(self._run.step), _plain(self._run.stop)
        taken = self._first_step + step - self.steps
        spent = perf_counter() - began
        self._pages.append(np.add(np.asarray(log)[:taken], [0, self._spent_before]))
        self.steps, self.seconds = self.steps + taken, self.seconds + spent
        self._steps_a_second = taken / spent
        if self.over and self._stages and not self.reached:
            self._begin_stage(self.weights, self.evaluations)

    def finish(self) -> "Learner":
        while not self.over:
            self.advance()
        return self

    def verdict(self) -> Verdict:
        gradient = getattr(self._run.here, "gradient", None)
        return judge_fit(self._rule_now, self._stop, self.history[0], gradient)

    @in_float64
    def _begin_stage(self, start: np.ndarray, spent: int) -> None:
        self._rule_now, self._loop = self._stages.pop(0)
        steps, budget = self.contest.steps - self.steps, self.contest.budget - spent
        if self._stages:
            steps, budget = steps - kept_for_polish(steps), budget - kept_for_polish(budget)
        self._limits, self._first_step, self._spent_before = (
            Limits(steps, budget, self._seed),
            self.steps,
            spent,
        )
        began = perf_counter()
        self._run = self._loop.begin(self._numbers(0), self.contest.blocks, start)
        self._stop = _plain(self._run.stop)
        self.seconds += perf_counter() - began
        self._pages = self._pages or [np.array([[_plain(self._run.here.error), 0]])]
        self._steps_a_second = OPERATIONS_A_SECOND / self.contest.operations(self._rule_now)

    def _numbers(self, until: int) -> np.ndarray:
        orders = Orders(self._limits, until - self._first_step, self.contest.goal, self.contest.box)
        return numbers_of(orders, self._rule_now)
