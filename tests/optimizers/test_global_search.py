"""The global methods, against theory and SciPy."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jax.tree_util import Partial
from pytest import approx
from scipy import optimize, stats

from errorscape import InputError, race
from errorscape.experiments.problems import problem_on
from errorscape.optimizers import RULES, GlobalRule, Limits, Problem, descend, minimise, parse_rule
from errorscape.surfaces import find_surface

GLOBAL = [name for name, kind in RULES.items() if issubclass(kind, GlobalRule)]
CONFINED = [name for name in GLOBAL if name != "nelder-mead"]
RASTRIGIN = find_surface("rastrigin")()


def record_of(optimizer, **options):
    return race("rastrigin", optimizer, **options)[0].descent.exploration


def rastrigin(w):
    return (10 + w**2 - 10 * np.cos(2 * np.pi * w)).sum(axis=-1)


@pytest.mark.parametrize(
    "spec",
    [*(f"{name}:polish=bfgs" for name in GLOBAL), "genetic", "bfgs", "bfgs:starts=7", "gd:weight_noise=1"],
)
@given(budget=st.integers(1, 30) | st.integers(1, 2000), seed=st.integers(0, 2**32 - 1))
def test_a_budget_is_never_overrun(spec, budget, seed):
    (run,) = race("rastrigin", spec, budget=budget, seed=seed)
    assert run.evaluations <= budget
    assert run.loss == approx(rastrigin(run.path), abs=1e-9)


@pytest.mark.parametrize("name", CONFINED)
@given(
    start=st.tuples(st.floats(-9, 9), st.floats(-9, 9)), steps=st.integers(1, 200), seed=st.integers(0, 99)
)
def test_a_search_stays_in_the_domain_and_ends_at_its_best_point(name, start, steps, seed):
    (run,) = race("rastrigin", f"{name}:polish=momentum", start=start, steps=steps, seed=seed)
    record = run.descent.exploration
    tried = [record[key].ravel() for key in ("trial", "tried", "members") if key in record.columns]
    assert np.nanmax(np.abs(np.concatenate([run.path.ravel(), *tried]))) <= 5.12
    assert run.loss[-1] == approx(run.loss.min())
    assert run.steps <= steps


@pytest.mark.parametrize("name", [name for name in GLOBAL if name != "homotopy"])
def test_the_evaluations_counted_are_those_made_in_three_weights(name):
    calls = []

    def error(w):
        jax.debug.callback(lambda: calls.append(1), ordered=True)
        return (w**2).sum()

    problem = Problem(Partial(error), None, (-1,) * 3, (2,) * 3, (math.nan,) * 3)
    # The runner also works out the step after the last, for its record.
    with_that_step = descend(parse_rule(name), problem, (1, 1, 1), 21).evaluations
    jax.effects_barrier()
    calls.clear()
    descend(parse_rule(name), problem, (1, 1, 1), 20)
    jax.effects_barrier()
    assert len(calls) == with_that_step


@pytest.mark.parametrize("spec", [*CONFINED, "bfgs:starts=5", "gd:weight_noise=0.3"])
def test_the_seed_alone_decides_a_run(spec):
    def last(*optimizers, seed):
        return race("rastrigin", optimizers, budget=200, seed=seed)[-1].path.tolist()

    assert last(spec, seed=3) == last("tabu", spec, seed=3) != last(spec, seed=4)


def _stretched(scale, stretch, w):
    return scale * RASTRIGIN.error_at(w / jnp.array([stretch, 1]))


@pytest.mark.parametrize("name", GLOBAL)
def test_a_search_depends_neither_on_units_nor_on_the_known_minimum(name):
    def path(scale, stretch, goal):
        box = (-5 * stretch, -5), (5 * stretch, 5)
        problem = Problem(Partial(_stretched, scale, stretch), None, *box, goal)
        return descend(parse_rule(name), problem, (3.3 * stretch, -2.6), 60).path / (stretch, 1)

    assert path(2.0**-70, 2.0**20, (3.3, -2.6)) == approx(path(1, 1, (0, 0)))


def test_monte_carlo_samples_uniformly_and_independently():
    x, y = record_of("monte-carlo")["trial"].T
    counts = np.histogram2d(x, y, 8, [(-5.12, 5.12)] * 2)[0]
    successive = np.histogram2d(x[:-1], x[1:], 8, [(-5.12, 5.12)] * 2)[0]
    assert min(stats.chisquare(table.ravel()).pvalue for table in (counts, successive)) > 0.001


def test_annealing_accepts_rises_as_often_as_metropolis_says_and_reheats():
    record = record_of("annealing:cycles=3", budget=20_000)
    rise = rastrigin(record["trial"]) - rastrigin(record["walker"])
    up = rise > 1e-9
    chances = np.exp(-rise[up] / record["temperature"][up])
    assert record["accepted"][up].sum() == approx(chances.sum(), abs=4 * np.sqrt(chances @ (1 - chances)))
    assert record["accepted"][rise < -1e-9].all()
    assert np.flatnonzero(record["reheated"]) == approx([3333, 6666, 10_000], abs=2)


def test_nelder_mead_makes_scipys_moves():
    record, seen = record_of("nelder-mead", start=(3.3, -2.7), steps=40), []
    options = {"initial_simplex": record["new_corners"][0], "maxiter": 40, "xatol": 0, "fatol": 0}
    peer = optimize.minimize(
        rastrigin, (0, 0), method="Nelder-Mead", options=options, callback=lambda w: seen.append(w.copy())
    )
    assert record.path[2:] == approx(np.array(seen))
    assert record.evaluations == peer.nfev


def test_equal_corners_are_not_convergence():
    (run,) = race(formula="x^2 + y^2", optimizers="nelder-mead", start=(1, 1))
    assert run.status == "converged"
    assert run.path[-1] == approx([0, 0], abs=1e-7)


def test_tabu_goes_uphill_but_never_back_unless_to_a_new_best():
    record = record_of("tabu:radius=0.05,tenure=10", steps=300)
    walk, errors = record["walker"], record["walker_error"]
    assert (np.diff(errors) > 0).sum() > 30
    for step in np.flatnonzero((np.diff(walk, axis=0) != 0).any(axis=1)):
        nearest = np.hypot(*(walk[max(step - 9, 0) : step + 1] - walk[step + 1]).T).min()
        assert nearest >= 0.05 * 10.24 or errors[step + 1] < record.loss[step]


def test_homotopy_follows_the_minimum_of_the_blend():
    (run,) = race(formula="(x - 1)^2 + (y + 1)^2", domain=(-2, 2, -2, 2), optimizers="homotopy")
    record = run.descent.exploration
    t, bowl = record["t"][100:], record["depth"][-1] / 8
    assert record["walker"][100:, 0] == approx(t / (t + (1 - t) * bowl), abs=0.01)
    assert run.path[-1] == approx([1, -1], abs=1e-6)


def test_the_population_keeps_its_size_and_its_elite():
    record = record_of("genetic:population=12", steps=50)
    errors = rastrigin(record["members"][:-1])
    assert (np.isfinite(errors).sum(axis=1) == 12).all()
    assert np.nanmin(errors, axis=1) == approx(record.loss[1:], abs=1e-9)


@pytest.mark.parametrize("name", ["annealing", "genetic", "multi-simplex"])
def test_a_polished_search_finds_the_global_minimum_among_a_hundred(name):
    for seed in range(5):
        (run,) = race("rastrigin", f"{name}:polish=bfgs", seed=seed)
        assert run.message.startswith("Converged to the global minimum (0, 0)")


def test_a_polish_slides_along_the_edge_and_the_verdict_says_so():
    slope = {"formula": "(x - 3)^2 + 5(y - x/2)^2", "domain": (-1, 1, -1, 1)}
    (run,) = race(optimizers="monte-carlo:polish=bfgs", budget=400, **slope)
    assert run.path[-1] == approx([1, 0.5])
    assert (run.status, "on the domain's edge" in run.message) == ("searched", True)


def test_a_search_leaves_a_hole_and_a_simplex_can_run_away():
    holed = {"formula": "x - log(x) + y^2", "domain": (-3, 3, -3, 3), "start": (-2, 1)}
    assert race(optimizers="monte-carlo:polish=bfgs", **holed)[0].path[-1] == approx([1, 0], abs=1e-6)
    assert race(optimizers="nelder-mead", **holed)[0].status == "undefined"
    assert race(optimizers="nelder-mead", formula="x + y^2")[0].status == "diverged"


def test_a_polish_that_cannot_run_is_refused():
    with pytest.raises(InputError, match="needs a sum of squares"):
        race("ackley", "genetic:polish=lm")


def test_a_polish_is_paid_for():
    rule, problem = parse_rule("monte-carlo"), problem_on(RASTRIGIN)
    search = minimise(rule, problem, RASTRIGIN.start, Limits(400, 400), parse_rule("bfgs"))
    assert search.exploration.evaluations == 320
    assert search.evaluations >= 320 + 2 * search.polish.steps > 320
