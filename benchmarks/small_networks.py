"""Time to the same error on small networks, once compiled, beside SciPy and scikit-learn.

Run `python -m benchmarks.small_networks`, with names such as `xor` for only those problems.

Every solver starts from the same weights. SciPy gets compiled,
exact derivatives, and is stopped at the first evaluation that is low enough. scikit-learn is told beforehand
how many iterations it needs.
"""

import statistics
import sys
import warnings
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import jax
import numpy as np
from scipy.optimize import least_squares, minimize
from sklearn.neural_network import MLPRegressor

from errorscape.commands.output import print_table
from errorscape.compiling import in_float64
from errorscape.experiments.fitting.problem import rule_for_networks
from errorscape.experiments.fitting.recipe import COMMAND_ROOM, Contest, FitRecipe, prepare
from errorscape.experiments.fitting.run import Learner
from errorscape.networks.toys import TOYS

METHODS = ("lm", "bfgs", "lbfgs", "adam")
SEEDS = range(3)
STEPS = 3000
LEAST_ROUNDS, SECONDS_A_SEED = 2, 0.4
TARGET = 2

Solver = Callable[[], bool]  # whether it reached the error


class Reached(Exception):
    pass


class SciPy:
    def __init__(self, contest: Contest) -> None:
        objective, blocks = contest.objective, contest.blocks
        rows = jax.tree.map(lambda part: part[0], blocks)  # these problems fit in one block
        self.contest = contest
        self.error_and_gradient = jax.jit(jax.value_and_grad(partial(objective.error, blocks)))
        self.residuals = jax.jit(partial(objective.residuals, blocks))
        self.jacobian = jax.jit(partial(objective.jacobian, rows))

    def solve(self, method: str, seed: int) -> bool:
        start = self.contest.objective.network.first_weights(seed)
        try:
            if method in ("lm", "trf"):
                least_squares(
                    self._residuals, start, lambda w: np.array(self.jacobian(w)), method=method, max_nfev=300
                )
            else:
                minimize(self._error, start, jac=True, method=method, tol=1e-12, options={"maxiter": STEPS})
        except Reached:
            return True
        return False

    def _residuals(self, w: np.ndarray) -> np.ndarray:
        residuals = np.array(self.residuals(w))
        if residuals @ residuals <= self.contest.goal:
            raise Reached
        return residuals

    def _error(self, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        error, gradient = map(np.asarray, self.error_and_gradient(w))
        if error <= self.contest.goal:
            raise Reached
        return error, gradient


def scikit_learn(contest: Contest, solver: str, seed: int) -> Solver:
    network, x, y = contest.objective.network, np.array(contest.blocks.x[0]), np.ravel(contest.blocks.wanted)

    def fitted(iterations: int) -> Any:
        start: Any = network.first_weights(seed)
        layers = iter(network.layers(start))
        model = MLPRegressor(
            hidden_layer_sizes=network.hidden, activation=network.activation, solver=solver,
            alpha=0, batch_size=len(x), shuffle=False,
            learning_rate_init=rule_for_networks("adam").values()["eta"],
            max_iter=iterations, tol=0, n_iter_no_change=STEPS,
        )  # fmt: skip
        model._init_coef = lambda *_: tuple(part.T.copy() for part in next(layers))
        return model.fit(x, y)

    # Its loss is half of E.
    if solver == "adam":
        curves = (2 * np.array(fitted(most).loss_curve_) for most in (STEPS // 10, STEPS // 3, STEPS))
        needed = next((int(np.argmax(contest.goal >= E)) for E in curves if E.min() <= contest.goal), 0)
    else:
        most = next((2**k for k in range(5, 12) if 2 * fitted(2**k).loss_ <= contest.goal), 0)
        needed = bisect_left(
            range(most), True, min(most, 1), key=lambda k: 2 * fitted(k).loss_ <= contest.goal
        )
    return lambda: needed > 0 and bool(fitted(needed))


def solvers(contest: Contest, scipy: SciPy, method: str, seed: int) -> dict[str, Solver]:
    rule = rule_for_networks(method)
    found: dict[str, Solver] = {"ours": lambda: Learner(contest, rule, seed, COMMAND_ROOM).finish().reached}
    names = {"lm": ["trf", "lm"], "bfgs": ["BFGS"], "lbfgs": ["L-BFGS-B"], "adam": []}[method]
    if method == "lm" and len(contest.examples.training.y) < contest.objective.network.weight_count:
        names.remove("lm")  # MINPACK needs as many residuals as weights
    found |= {f"SciPy {name}": partial(scipy.solve, name, seed) for name in names}
    if method in ("lbfgs", "adam"):
        found[f"scikit-learn {method}"] = scikit_learn(contest, method, seed)
    return found


def compare(contest: Contest, scipy: SciPy, method: str) -> dict[str, list[float]]:
    """Each solver's best seconds for each seed from which it arrives. They take turns, to share any noise."""
    seconds: dict[str, list[float]] = {}
    for seed in SEEDS:
        entrants = solvers(contest, scipy, method, seed)
        times: dict[str, list[float]] = {name: [] for name, solve in entrants.items() if solve()}
        rounds, deadline = 0, perf_counter() + SECONDS_A_SEED
        while rounds < LEAST_ROUNDS or perf_counter() < deadline:
            rounds += 1
            for name, own in times.items():
                began = perf_counter()
                entrants[name]()
                own.append(perf_counter() - began)
        for name in entrants:
            seconds.setdefault(name, []).extend([min(times[name])] if name in times else [])
    return seconds


def _median(seconds: list[float]) -> float:
    """Over all the seeds, of which one that never arrives takes for ever."""
    return statistics.median(seconds + [np.inf] * (len(SEEDS) - len(seconds)))


@in_float64
def main() -> None:
    warnings.simplefilter("ignore")  # scikit-learn warns whenever it stops at max_iter
    rows = []
    for name in sys.argv[1:] or TOYS:
        toy = TOYS[name]
        contest, _ = prepare(name, FitRecipe(loss="squared", steps=STEPS, goal=toy.goal))
        scipy = SciPy(contest)
        for method in METHODS:
            seconds = compare(contest, scipy, method)
            ours = seconds.pop("ours")
            for peer, theirs in seconds.items():
                ratio = _median(theirs) / _median(ours)
                rows.append([
                    f"{name}, {contest.objective.network.weight_count} weights, E ≤ {toy.goal}",
                    method, f"{1e3 * _median(ours):.2f}", len(ours),
                    peer, f"{1e3 * _median(theirs):.2f}", len(theirs),
                    f"{ratio:.1f}×", "met" if ratio >= TARGET else "MISSED",
                ])  # fmt: skip
    arrived = f"Arrived, of {len(SEEDS)}"
    print_table(
        ["Problem", "Method", "ms", arrived, "Peer", "ms", arrived, "Ratio", f"{TARGET}× target"], rows
    )


if __name__ == "__main__":
    main()
