"""BFGS, CG and Levenberg–Marquardt beside SciPy's: how many problems each solves, and how quickly.

Run `python -m benchmarks.solvers`, with `--cases FILE` to try problems of your own.
"""

import argparse
import statistics
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jax
import numpy as np
import scipy
from scipy.optimize import least_squares, minimize

from errorscape import race
from errorscape.commands.output import print_table
from errorscape.compiling import in_float64
from errorscape.experiments.problems import problem_for
from errorscape.optimizers import descend, parse_rule
from errorscape.surfaces import Surface, find_surface

from .published import CASES, Case, read_cases

PEERS = {"bfgs": "BFGS", "cg-pr": "CG", "lm": "lm"}
STEPS = 2000
TARGET = 10
ROUNDS, SECONDS_A_ROUND = 15, 0.02

Function = Callable[[np.ndarray], Any]


class Derivatives(NamedTuple):
    """A problem as SciPy takes it."""

    error_and_gradient: Function
    residuals: Function
    jacobian: Function

    @classmethod
    def of(cls, surface: Surface) -> "Derivatives":
        functions = (
            jax.value_and_grad(surface.error_at),
            surface.residuals_at,
            jax.jacfwd(surface.residuals_at),
        )
        return cls(*(in_float64(partial(_in_numpy, jax.jit(function))) for function in functions))


def _in_numpy(function: Callable[..., Any], w: np.ndarray) -> Any:
    return jax.tree.map(np.array, function(w))


def _rosenbrock(w: np.ndarray) -> tuple[float, np.ndarray]:
    x, y = w.tolist()
    across = y - x * x
    return 100 * across**2 + (1 - x) ** 2, np.array([-400 * x * across - 2 * (1 - x), 200 * across])


ROSENBROCK_BY_HAND = Derivatives(
    _rosenbrock,
    residuals=lambda w: np.array([10 * (w[1] - w[0] ** 2), 1 - w[0]]),
    jacobian=lambda w: np.array([[-20 * w[0], 10], [-1, 0]]),
)


def scipy_error(method: str, problem: Derivatives, start: Sequence[float]) -> float:
    """The last E of SciPy's method, with its default options."""
    if method == "lm":
        return 2 * least_squares(problem.residuals, start, problem.jacobian, method="lm").cost
    return minimize(problem.error_and_gradient, start, jac=True, method=method).fun


def solved(case: Case, name: str) -> tuple[bool, bool, bool]:
    """Whether the rule solves a case in its own domain, in one chosen for the start, and SciPy's method."""
    run = partial(
        race, optimizers=name, formula=case.formula, residuals=case.residuals, start=case.start, steps=STEPS
    )
    framed, unframed = run(domain=case.domain), run()
    with np.errstate(all="ignore"):
        peer = scipy_error(PEERS[name], Derivatives.of(framed.scene.ground), case.start)
    return (
        case.is_solved_by(framed[0].loss[-1]),
        case.is_solved_by(unframed[0].loss[-1]),
        case.is_solved_by(peer),
    )


def report_solved(cases: list[Case]) -> None:
    rows = []
    for name in PEERS:
        results = {case.name: solved(case, name) for case in cases if case.residuals or name != "lm"}
        counts = [f"{sum(column)} of {len(results)}" for column in zip(*results.values(), strict=True)]
        missed = "; ".join(
            case for case, (framed, unframed, _) in results.items() if not (framed and unframed)
        )
        rows.append([name, *counts, missed])
    print_table(["Rule", "Solved", "With no domain given", "SciPy", "Missed"], rows)


def median_seconds(*calls: Callable[[], object]) -> list[float]:
    """The calls take turns, so that a busy moment on the machine slows them all."""
    for call in calls:
        call()
    counts = [max(3, int(SECONDS_A_ROUND / timeit.timeit(call, number=1))) for call in calls]
    rounds = [
        [timeit.timeit(call, number=count) / count for call, count in zip(calls, counts, strict=True)]
        for _ in range(ROUNDS)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def report_speed() -> None:
    surface = find_surface("rosenbrock")()
    rows = []
    for name, method in PEERS.items():
        rule = parse_rule(name)
        peer, *ours = median_seconds(
            partial(scipy_error, method, ROSENBROCK_BY_HAND, surface.start),
            partial(descend, rule, problem_for(rule, surface), surface.start, STEPS),
            partial(race, "rosenbrock", name, steps=STEPS),
        )
        cells = [
            f"{1e6 * time:.0f} µs, {peer / time:.1f}×{' (missed)' * (peer / time < TARGET)}" for time in ours
        ]
        rows.append([name, f"{1e6 * peer:,.0f} µs", *cells])
    print_table(["Rosenbrock", "SciPy", f"descend (target {TARGET}×)", "race, with checks and verdict"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, metavar="FILE", help="a JSON file of problems to solve")
    parser.add_argument("--only", choices=["speed", "solved"], help="run one half of the benchmark")
    options = parser.parse_args()
    print(f"JAX {jax.__version__}, SciPy {scipy.__version__}")
    if options.only != "solved":
        report_speed()
    if options.only != "speed":
        report_solved(read_cases(options.cases) if options.cases else CASES)


if __name__ == "__main__":
    main()
