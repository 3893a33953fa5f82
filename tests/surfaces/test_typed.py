"""A typed surface behaves like a built-in one."""

import gc

import jax
import numpy as np
import pytest
from cachetools import LRUCache

from errorscape import InputError, caching
from errorscape.surfaces import Domain, errors_at, sampling, survey, typed_surface
from errorscape.surfaces.formulas.values import operations_in

ROSENBROCK = "100(y - x^2)^2 + (1 - x)^2"
TIMES = np.linspace(50, 785, 50)
DATA = (240 * (1 - np.exp(-5.5e-4 * TIMES))).round(6)
FIT = tuple(f"{datum} - x*(1 - exp(-y*{time}))" for datum, time in zip(DATA, TIMES, strict=True))


@pytest.fixture(autouse=True)
def float64():
    with jax.enable_x64(True):
        yield


@pytest.mark.parametrize(
    ("formula", "point", "gradient", "hessian"),
    [
        ("x^2 + y^2.0", (0, 0), (0, 0), [[2, 0], [0, 2]]),
        ("x^1 + y^0 + x^(6/2)", (0, 0), (1, 0), [[0, 0], [0, 0]]),
        ("x^-2 + pow(y, 3)", (-2, -2), (0.25, 12), [[0.375, 0], [0, -12]]),
        ("|x| + relu(y)", (0, 0), (0, 0), [[0, 0], [0, 0]]),
    ],
)
def test_derivatives_are_exact_at_zero_and_below(formula, point, gradient, hessian):
    error, w = typed_surface(formula).error_at, np.array(point, float)
    assert jax.jit(jax.grad(error))(w).tolist() == list(gradient)
    assert jax.jit(jax.hessian(error))(w).tolist() == hessian


def test_holes_are_not_numbers():
    errors = errors_at(typed_surface("relu(sqrt x) + y"), np.array([[-1.0, 0.0], [4.0, 1.0]]))
    assert errors == pytest.approx([np.nan, 3], nan_ok=True)


def test_a_fit_to_fifty_data_is_right_and_compiles_as_one_term():
    surface, w = typed_surface(None, (*FIT, "x/1e9"), Domain(100, 600, 0, 1e-3)), np.array([500, 1e-4])
    expected = np.append(DATA - 500 * (1 - np.exp(-1e-4 * TIMES)), 5e-7)
    assert np.asarray(jax.jit(surface.residuals_at)(w)) == pytest.approx(expected)
    assert errors_at(surface, w) == pytest.approx(expected @ expected)
    assert survey(surface).minima[0][:2] == pytest.approx((240, 5.5e-4), rel=1e-5)
    assert operations_in(surface.reading.error) < 15


def test_like_terms_are_all_counted_whatever_their_signs_and_numbers():
    surface = typed_surface("x + x + x + x + 1 + 2 + 3 + 4 - 2y + 3y - 4y + 5y + sin(y + y + y + y)")
    assert errors_at(surface, np.array([2.0, 3.0])) == pytest.approx(8 + 10 + 6 + np.sin(12))


def test_fifty_unlike_terms_are_within_the_limits():
    powers = [(i, j) for i in range(10) for j in range(5)]
    surface = typed_surface(" + ".join(f"{i + j + 2}(x - 1)^{i} sin(y)^{j}" for i, j in powers))
    expected = sum((i + j + 2) * 0.5**i * np.sin(2) ** j for i, j in powers)
    assert errors_at(surface, np.array([1.5, 2.0])) == pytest.approx(expected)


@pytest.mark.parametrize(
    "formula", [ROSENBROCK, "(x² + 10y²)/2", "0.5(x^4 + x²y²) + 1", "sin^2 x + square(y)"]
)
def test_a_plain_sum_of_squares_supplies_its_residuals(formula):
    surface, w = typed_surface(formula), np.array([0.7, -1.3])
    assert surface.is_sum_of_squares
    assert float((surface.residuals_at(w) ** 2).sum()) == pytest.approx(errors_at(surface, w))


@pytest.mark.parametrize(
    "formula", ["x^2 - y^2", "x^2 + y^3", "x^2 + y^2 - 1", "x y^2", "x^2/-2", "1/(x^2 + y^2)"]
)
def test_other_formulas_are_not_sums_of_squares(formula):
    assert not typed_surface(formula).is_sum_of_squares


@pytest.mark.parametrize("given", [(None, ()), ("x", ("y",))])
def test_it_takes_a_formula_or_residuals(given):
    with pytest.raises(InputError, match="either"):
        typed_surface(*given)


def test_an_empty_domain_is_refused():
    with pytest.raises(InputError, match="empty"):
        typed_surface("x", (), Domain(1, 1, 0, 1))


def test_the_start_does_not_change_a_surface_with_a_domain():
    domain = Domain(-2, 2, -1, 3)
    assert typed_surface(ROSENBROCK, (), domain, (0, 1)) is typed_surface(ROSENBROCK, (), domain, (9, 9))


def test_a_new_domain_compiles_nothing_and_is_surveyed_afresh():
    first, second = (typed_surface("x^2 + y^6", (), Domain(low, 2, -1, 1)) for low in (-2, 1))
    assert jax.tree.structure(first) == jax.tree.structure(second)
    assert jax.tree.structure(first) != jax.tree.structure(typed_surface(ROSENBROCK))
    assert (len(survey(first).minima), len(survey(second).minima)) == (1, 0)


def test_code_for_old_formulas_is_freed(monkeypatch):
    error_at = sampling.jit_per_surface(lambda surface, w: surface.error_at(w))
    surfaces, w = [typed_surface(f"{n}x - y") for n in range(6)], np.ones(2)
    monkeypatch.setattr(caching.LOADED, "_things", LRUCache(2))

    def executables():
        gc.collect()
        return len(jax.devices("cpu")[0].client.live_executables())

    before = executables()
    assert [float(error_at(surface, w)) for surface in surfaces] == [-1, 0, 1, 2, 3, 4]
    assert executables() - before == 2


@pytest.mark.parametrize(
    ("start", "domain"),
    [(None, (-5, 5, -5, 5)), ((-1.2, 1e-6), (-5, 5, -5, 5)), ((30, -40), (-100, 100, -100, 100))],
)
def test_the_default_domain_is_round_and_holds_the_start(start, domain):
    assert typed_surface("x^2 + 3y^2", (), None, start).domain == domain


def test_the_default_domain_follows_the_units_of_a_badly_scaled_fit():
    surface = typed_surface(None, FIT, None, (500, 1e-4))
    assert surface.domain.x1 == 1000 and 5.5e-4 < surface.domain.y1 <= 0.01


@pytest.mark.parametrize(
    ("formula", "reach"),
    [
        (ROSENBROCK, 2),
        ("1e9(x^2 + 20y^2)", 1e-3),
        ("1e-9(x^2 + 20y^2)", 1e4),
        ("|x| + 2|y|", 5),
        ("x ln x + y^2", 5),
        ("-sqrt(1 - x^2 - y^2)", 5),
        ("-cos(x)cos(y)exp(-(x - pi)^2 - (y - pi)^2)", 100),
    ],
)
def test_descent_from_the_suggested_start_is_stable_and_gets_somewhere(formula, reach):
    surface = typed_surface(formula, (), Domain(-reach, reach, -reach, reach))
    eta, gradient = surface.step_sizes["gd"], jax.jit(jax.grad(surface.error_at))
    path = [np.array(surface.start)]
    for _ in range(surface.steps):
        path.append(path[-1] - eta * np.asarray(gradient(path[-1])))
    rise = errors_at(surface, np.array(path)) - survey(surface).floor
    assert np.abs(path).max() < reach
    assert rise[1] > 0.01 * rise[0] and rise[-1] < 0.7 * rise[0]
    assert eta == float(f"{eta:.2g}")


def test_a_start_is_found_on_a_small_island():
    x, y = typed_surface("sqrt(0.001 - (x - 2.3)^2 - (y - 1.1)^2)").start
    assert (x - 2.3) ** 2 + (y - 1.1) ** 2 < 0.001
