"""Blind random search, the baseline that every other global method should beat."""

from .exploring import Finding, GlobalRule, Turn, anywhere, sample
from .problem import Problem
from .rule import rule


@rule("monte-carlo", "Monte Carlo")
class MonteCarlo(GlobalRule):
    """Sample the domain blindly and keep the best: no minimum traps it, and no slope helps it."""

    formula = (r"w' \sim \text{uniform over the domain}", r"w \leftarrow w' \text{ if } E(w') < E(w)")
    worked = (r"E $trial = $trial_error, \quad \text{best so far } $error",)
    cost = "One E; O(n) time and memory"
    convention = "Pure random search. SciPy's `brute` samples a grid instead."

    def explore(self, problem: Problem, memory: tuple[()], turn: Turn) -> tuple[Finding, tuple[()]]:
        trial = sample(problem, anywhere(problem, turn.dice))
        return Finding(trial, 1, {"trial": trial.w, "trial_error": trial.error}), memory
