import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jax.tree_util import Partial
from scipy.optimize import rosen, rosen_der, rosen_hess

from errorscape import race
from errorscape.experiments.problems import problem_on
from errorscape.optimizers import Problem, on_tape
from errorscape.optimizers.tape import LINES, NUMBERS
from errorscape.surfaces import SURFACES, DataSurface, typed_surface

POINTS = [(0.7, -1.3), (-2.1, 0.4), (1.5, 1.5)]
PLAIN_SURFACES = [name for name, kind in SURFACES.items() if not issubclass(kind, DataSurface)]


@pytest.fixture(autouse=True)
def float64():
    with jax.enable_x64(True):
        yield


def problem_of(error):
    return Problem(Partial(error), None, (-5, -5), (5, 5), (np.nan, np.nan))


@jax.jit
def derivatives(problem, w):
    """E alone, then E with its gradient, and then the Hessian: a tape has a track for each."""
    return jnp.hstack([problem.error(w), *problem.at(w)[1:], problem.hessian(w).ravel()])


def assert_the_tape_agrees(problem):
    taped = on_tape(problem)
    assert taped is not problem
    for w in map(np.array, POINTS):
        played, compiled = derivatives(taped, w), derivatives(problem, w)
        is_defined = np.isfinite(compiled)
        assert np.isfinite(played[0]) == is_defined[0]
        scale = np.abs(compiled[is_defined]).max(initial=0)
        np.testing.assert_allclose(played[is_defined], compiled[is_defined], rtol=1e-9, atol=1e-12 * scale)


@pytest.mark.parametrize("w", POINTS)
def test_rosenbrock_on_a_tape_is_scipys(w):
    w, taped = np.array(w), on_tape(problem_on(SURFACES["rosenbrock"]()))
    expected = np.hstack([rosen(w), rosen(w), rosen_der(w), rosen_hess(w).ravel()])
    np.testing.assert_allclose(derivatives(taped, w), expected, rtol=1e-13)


@pytest.mark.parametrize("name", PLAIN_SURFACES)
def test_every_surface_without_data_fits_a_tape(name):
    assert_the_tape_agrees(problem_on(SURFACES[name]()))


@pytest.mark.parametrize(
    "formula",
    [
        "3",
        "y",
        "x^7 - 1/y^3",
        "|x|^2.5 + 2^y",
        "max(x, y)^2 + min(x, 2y)^3 + relu(x - y)^2",
        "tanh(x) sigmoid(y)",
        "ln(x) + sqrt(y)",
        "expm1(-x) + log1p(y^2)",
    ],
)
def test_a_formula_means_the_same_on_a_tape(formula):
    assert_the_tape_agrees(problem_on(typed_surface(formula)))


STEPS = [jnp.add, jnp.subtract, jnp.multiply, jnp.divide, jnp.maximum, lambda a, b: jnp.sin(a) - jnp.cos(b)]
STEPS += [lambda a, b: jnp.where(a > b, a, -b), lambda a, b: jnp.where(a >= 0.5, b**3, jnp.exp(-(a**2)))]


@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 9), st.integers(0, 9)), max_size=5))
def test_any_short_calculation_means_the_same_on_a_tape(steps):
    def error(w):
        values = [1.0, 0.0, -2.5, w[0], w[1]]
        for step, a, b in steps:
            values.append(step(values[-1 - a % len(values)], values[-1 - b % len(values)]))
        return values[-1] + w[0] * w[1]

    assert_the_tape_agrees(problem_of(error))


def chain(length, number):
    def error(w):
        total = w[0]
        for link in range(length):
            total = total + number(link)
        return total

    return problem_of(error)


@pytest.mark.parametrize(
    ("most", "number"), [(LINES, lambda link: 2.0), (NUMBERS - 4, lambda link: link + 2.0)]
)
def test_a_tape_is_filled_to_its_end_and_no_further(most, number):
    full, too_long = chain(most, number), chain(most + 1, number)
    assert derivatives(on_tape(full), np.array([0.5, 0]))[0] == 0.5 + sum(map(number, range(most)))
    assert on_tape(too_long) is too_long


@pytest.mark.parametrize("surface", [SURFACES["xor-net"], lambda: typed_surface("erf(x)^2 + y^2")])
def test_arrays_and_rare_functions_stay_compiled_in(surface):
    problem = problem_on(surface())
    assert on_tape(problem) is problem


def test_a_rule_compiles_once_for_every_surface_and_setting(compilations):
    surfaces = [
        {"surface": "valley:condition=7"},
        {"surface": "ackley"},
        {"formula": "x^2 + 7.5y^2 + sin(x)"},
    ]
    for surface in surfaces:
        race(optimizers="gd", **surface)
    race("bowl", "dfp")
    compilations.clear()
    assert [race(optimizers="dfp", **surface)[0].steps > 0 for surface in surfaces] == [True] * 3
    assert not compilations
