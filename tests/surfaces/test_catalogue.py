"""The built-in surfaces, against formulas and minima from the literature."""

from math import cos, e, exp, pi, radians, sin, sqrt

import jax
import numpy as np
import pytest

from errorscape.surfaces import SURFACES, DataSurface, errors_at, heights, survey

TURN = radians(20)
FORMULAS = {
    "bowl": lambda x, y: (x * x + y * y) / 2,
    "valley": lambda x, y: (x * x + y * y + 49 * (x * sin(TURN) - y * cos(TURN)) ** 2) / 2,
    "rosenbrock": lambda x, y: 100 * (y - x * x) ** 2 + (1 - x) ** 2,
    "plateau": lambda x, y: 1 - exp(-x * x / 2 - y * y),
    "ravine": lambda x, y: 1 - exp(-4 * y * y) + (x * x + y * y) / 100,
    "saddle": lambda x, y: x * x / 2 + y**4 / 4 - y * y / 2 + 1 / 4,
    "local-minima": lambda x, y: (x * x + y * y) / 10 + (2 - cos(4 * x) - cos(4 * y)) / 6,
    "himmelblau": lambda x, y: (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2,
    "beale": lambda x, y: sum((c - x * (1 - y**n)) ** 2 for n, c in enumerate([1.5, 2.25, 2.625], 1)),
    "rastrigin": lambda x, y: 20 + sum(u * u - 10 * cos(2 * pi * u) for u in (x, y)),
    "ackley": lambda x, y: (
        20 + e - 20 * exp(-0.2 * sqrt((x * x + y * y) / 2)) - exp((cos(2 * pi * x) + cos(2 * pi * y)) / 2)
    ),
}
GLOBAL_MINIMA = {
    "rosenbrock": [(1, 1)],
    "saddle": [(0, -1), (0, 1)],
    "himmelblau": [(-3.779310, -3.283186), (-2.805118, 3.131312), (3, 2), (3.584428, -1.848126)],
    "beale": [(3, 0.5)],
}
COUNTS = {"local-minima": 25, "rastrigin": 121, "ackley": 121}

FROM_FORMULAS = {name: kind for name, kind in SURFACES.items() if not issubclass(kind, DataSurface)}

each_surface = pytest.mark.parametrize("name", FROM_FORMULAS)


def scattered(surface):
    return np.random.default_rng(0).uniform(surface.domain.low, surface.domain.high, (20, 2))


@each_surface
def test_error(name):
    surface = SURFACES[name]()
    points = scattered(surface)
    assert errors_at(surface, points) == pytest.approx([FORMULAS[name](*p) for p in points], rel=1e-12)


@each_surface
def test_gradient_matches_finite_differences(name):
    surface, f, h = SURFACES[name](), FORMULAS[name], 1e-6
    points = scattered(surface)
    with jax.enable_x64(True):
        gradients = np.asarray(jax.jit(jax.vmap(jax.grad(surface.error_at)))(points))
    differences = np.array([[f(x + h, y) - f(x - h, y), f(x, y + h) - f(x, y - h)] for x, y in points])
    assert gradients == pytest.approx(differences / (2 * h), rel=1e-6, abs=1e-7)


@each_surface
def test_minima_are_the_published_ones(name):
    found, published = survey(SURFACES[name]()), GLOBAL_MINIMA.get(name, [(0, 0)])
    lowest = sorted(minimum[:2] for minimum in found.minima if minimum.is_global)
    assert np.array(lowest) == pytest.approx(np.array(published), abs=1e-6)
    assert len(found.minima) == COUNTS.get(name, len(published))
    assert found.floor == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("name", SURFACES)
def test_the_start_is_in_the_picture(name):
    (x, y), domain = SURFACES[name]().start, SURFACES[name]().domain
    assert domain.x0 < x < domain.x1 and domain.y0 < y < domain.y1


@pytest.mark.parametrize(("condition", "angle"), [(1, 0), (50, 20), (1e6, -73)])
def test_the_valley_has_the_condition_number_asked_for(condition, angle):
    valley = SURFACES["valley"](condition=float(condition), angle=float(angle))
    assert survey(valley).curvatures == pytest.approx((1, condition))


def test_only_the_bowl_and_the_valley_are_quadratics():
    assert {name for name, kind in FROM_FORMULAS.items() if survey(kind()).curvatures} == {"bowl", "valley"}


def test_rows_of_heights_run_along_x():
    surface = SURFACES["beale"]()
    x, y, grid = heights(surface, surface.domain._replace(y0=1.0))
    assert (x[0], y[0]) == (-4.5, 1)
    assert grid[170, 30] == pytest.approx(FORMULAS["beale"](x[30], y[170]))
