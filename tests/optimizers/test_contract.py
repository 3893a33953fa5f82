"""What every rule promises, and how the runner treats it."""

import math
from string import Template

import jax
import numpy as np
import pytest
from jax.tree_util import Partial
from pytest import approx

from errorscape.experiments.problems import problem_on, rule_for
from errorscape.optimizers import RULES, GlobalRule, Problem, Stop, descend, parse_rule
from errorscape.optimizers.runner import PAGE
from errorscape.optimizers.stepping import advance, begin
from errorscape.surfaces import find_surface

ROSENBROCK = find_surface("rosenbrock")()


def descent_of(rule, start=ROSENBROCK.start, steps=5):
    return descend(rule, problem_on(ROSENBROCK), start, steps)


@pytest.fixture(params=RULES)
def rule(request):
    return rule_for(ROSENBROCK, request.param, {})


def test_arrows_add_up_to_the_move(rule):
    descent = descent_of(rule)
    arrows = [descent[name][:-1] for name in descent.columns if name.startswith("arrow ")]
    assert bool(arrows) == (rule.name in ("momentum", "nag", "adamw") or rule.name.startswith("cg-"))
    if arrows:
        assert sum(arrows) == approx(np.diff(descent.path, axis=0))


def test_rule_describes_itself_with_numbers_that_exist(rule):
    known = {*rule.values(), *descent_of(rule).columns, "delta"}
    assert {name for line in rule.worked for name in Template(line).get_identifiers()} <= known
    assert all([rule.summary(), rule.family, rule.formula, rule.worked, rule.cost, rule.convention])
    assert parse_rule(rule.spelled()) == rule


def test_record_matches_the_surface_and_every_step_has_a_cost(rule):
    descent = descent_of(rule)
    x, y = descent.path.T
    assert descent.steps == 5
    assert descent.loss == approx(100 * (y - x**2) ** 2 + (1 - x) ** 2)
    assert (np.diff(descent["evaluations"]) >= 1).all()


@pytest.mark.parametrize("name", [name for name, kind in RULES.items() if not issubclass(kind, GlobalRule)])
def test_a_run_from_the_minimum_takes_no_step(name):
    rule = rule_for(ROSENBROCK, name, {})
    descent = descent_of(rule.adjusted({"weight_decay": 0}) if rule.name == "adamw" else rule, start=(1, 1))
    assert (descent.stop, descent.steps) == (Stop.ARRIVED, 0)


def test_new_settings_starts_and_lengths_never_recompile(rule, compilations):
    descent_of(rule)
    compilations.clear()
    for key, setting in rule.settings().items():
        if key.endswith("_noise") or setting.needs_cases:
            continue
        for value in setting.choices or (setting.high, setting.low):
            descent_of(rule.adjusted({key: int(value) if setting.kind == "switch" else value}))
    descent_of(rule, start=(0, 0.5), steps=30_000)
    assert not compilations


def test_noise_compiles_once_for_any_size_seed_and_budget(compilations):
    descent_of(parse_rule("gd:weight_noise=0.1"))
    compilations.clear()
    descend(parse_rule("gd:gradient_noise=2"), problem_on(ROSENBROCK), (0, 0), 50, budget=20, seed=7)
    assert not compilations


@pytest.mark.parametrize("steps", [PAGE - 1, PAGE, PAGE + 1, 3 * PAGE])
def test_memory_carries_over_from_one_page_of_the_record_to_the_next(steps):
    path = descent_of(parse_rule("momentum:eta=1e-5,gamma=0.9"), steps=steps).path
    x, y = path[1:-1].T
    gradients = np.stack([-400 * x * (y - x**2) - 2 * (1 - x), 200 * (y - x**2)], axis=1)
    moves = np.diff(path, axis=0)
    assert len(moves) == steps
    assert moves[1:] == approx(-1e-5 * gradients + 0.9 * moves[:-1])


WEIGHTS = 5
MATRIX, TARGETS = np.split(np.random.default_rng(0).normal(size=(9, WEIGHTS + 1)), [WEIGHTS], axis=1)


def _residuals(w):
    return MATRIX @ w - TARGETS[:, 0]


LEAST_SQUARES = Problem(
    error=Partial(lambda w: (_residuals(w) ** 2).sum()),
    residuals=Partial(_residuals),
    low=(-1,) * WEIGHTS,
    high=(1,) * WEIGHTS,
    goal=(math.nan,) * WEIGHTS,
)


@pytest.mark.parametrize(
    ("spec", "steps"),
    [
        ("newton", 1),
        ("lm:mu=0", 1),
        ("cg-pr:search=exact", WEIGHTS),
        ("bfgs:search=exact", WEIGHTS),
        ("lbfgs:search=exact", WEIGHTS),
    ],
)
def test_rule_solves_least_squares_in_more_weights_in_the_steps_that_theory_gives(spec, steps):
    descent = descend(parse_rule(spec), LEAST_SQUARES, (0,) * WEIGHTS, 100)
    assert (descent.stop, descent.steps) == (Stop.ARRIVED, steps)
    assert descent.path[-1] == approx(np.linalg.lstsq(MATRIX, TARGETS)[0][:, 0])


@pytest.mark.parametrize("name", ["cg-pr", "lm"])
def test_many_starts_at_once_step_as_each_does_alone(name):
    rule, problem = jax.tree.map(float, (parse_rule(name), problem_on(ROSENBROCK)))
    starts = np.array([[-1.2, 1], [0, 0], [1.9, -0.7]])

    def first_step(start):
        return advance(rule, problem, begin(rule, problem, start), 1)[0].here.w

    with jax.enable_x64(True):
        together = np.asarray(jax.jit(jax.vmap(first_step))(starts))
    assert together == approx(np.array([descent_of(rule, tuple(start)).path[1] for start in starts]))


@pytest.mark.parametrize("name", ["steepest", "cg-pr", "bfgs", "lbfgs", "newton"])
def test_path_does_not_depend_on_the_units_of_the_error(name):
    problem = problem_on(ROSENBROCK)
    paths = [
        descend(parse_rule(name), problem._replace(error=Partial(_scaled, scale)), (-1.2, 1), 100).path
        for scale in (1.0, 2.0**-200, 2.0**200)
    ]
    assert paths[1] == approx(paths[0])
    assert paths[2] == approx(paths[0])


def _scaled(scale, w):
    return scale * ROSENBROCK.error_at(w)
