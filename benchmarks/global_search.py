"""Annealing and the genetic algorithm beside SciPy's global methods, on one budget of evaluations.

Run `python -m benchmarks.global_search`, with `--cases FILE` to try problems of your own.
"""

import argparse
import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import differential_evolution, dual_annealing

from errorscape import race
from errorscape.commands.output import print_table

from .multimodal import LANDSCAPES, Landscape, read_landscapes

BUDGET, SEEDS = 5000, 20
TARGET = 20
OURS = ("annealing:polish=bfgs", "genetic:polish=bfgs")
PEERS = (dual_annealing, differential_evolution)


class BudgetSpent(Exception):
    pass


def ours(optimizer: str, problem: Landscape, seed: int) -> float:
    """From a random start, as SciPy's methods are, and through `race` with its checks and verdict."""
    start = np.random.default_rng(seed).uniform(problem.domain[::2], problem.domain[1::2]).tolist()
    scene = partial(race, formula=problem.formula, domain=problem.domain, start=start)
    return scene(optimizers=optimizer, budget=BUDGET, seed=seed)[0].loss[-1]


def peer(method: Callable[..., object], problem: Landscape, seed: int) -> float:
    """The lowest E that SciPy's method sees within the budget, with its default options."""
    # Plain Python on floats is the quickest E that SciPy can be given. The formulas are the benchmark's own.
    formula = eval(f"lambda x, y: {problem.formula}", vars(math).copy())
    errors = list[float]()

    def error(w: np.ndarray) -> float:
        if len(errors) == BUDGET:
            raise BudgetSpent
        errors.append(formula(*w.tolist()))
        return errors[-1]

    with suppress(BudgetSpent):
        method(error, [problem.domain[:2], problem.domain[2:]], rng=seed)
    return min(errors)


def measure(problem: Landscape) -> np.ndarray:
    """Each method's successes and seconds. They take turns, so a busy moment slows them all."""
    methods = [partial(ours, name) for name in OURS] + [partial(peer, method) for method in PEERS]
    totals = np.zeros((2, len(methods)))
    for method in methods:
        method(problem, SEEDS)
    for seed in range(SEEDS):
        for column, method in enumerate(methods):
            began = time.perf_counter()
            error = method(problem, seed)
            totals[:, column] += problem.is_solved_by(error), time.perf_counter() - began
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cases", type=Path, metavar="FILE", help="a trusted JSON file: its formulas are run"
    )
    options = parser.parse_args()
    problems = read_landscapes(options.cases) if options.cases else LANDSCAPES
    results = np.array([measure(problem) for problem in problems])
    (found, seconds), runs = results.sum(axis=0), SEEDS * len(problems)

    rows = [[problem.name, *result[0].astype(int)] for problem, result in zip(problems, results, strict=True)]
    rows.append([f"All, of {runs}", *found.astype(int)])
    rows.append(["ms a run", *(f"{1e3 * total / runs:.2f}" for total in seconds)])
    print_table([f"Found, of {SEEDS}", *OURS, *(method.__name__ for method in PEERS)], rows)
    fewest_misses = runs - found[len(OURS) :].max()
    for column, name in enumerate(OURS):
        speeds = " and ".join(f"{total / seconds[column]:.0f}×" for total in seconds[len(OURS) :])
        print(
            f"{name}: {runs - found[column]:.0f} misses (target {fewest_misses:.0f}, aim "
            f"{fewest_misses / 2:.0f}); {speeds} as fast as SciPy's two (target {TARGET}×)"
        )


if __name__ == "__main__":
    main()
