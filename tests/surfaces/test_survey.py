"""The search for minima, on ground that is meant to mislead it."""

import math

import numpy as np
import pytest

from errorscape.surfaces import Domain, survey, typed_surface
from errorscape.surfaces.minima import MAX_MINIMA

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SQUARE = (-5, 5, -5, 5)


def surveyed(formula, domain=SQUARE):
    return survey(typed_surface(formula, (), Domain(*domain)))


def ackley(x, y):
    return f"-20exp(-0.2sqrt(({x}^2 + {y}^2)/2)) - exp((cos(2pi{x}) + cos(2pi{y}))/2)"


@pytest.mark.parametrize(
    ("formula", "domain", "minimum", "within"),
    [
        ("(x - 1)^2 + 10(y + 2)^2", (-1, 7, -3, 0), (1, -2), 1e-9),
        ("1e10(y - x^2)^2 + (1 - x)^2", (-2.1, 2, -1, 3.1), (1, 1), 1e-9),
        ("(10000xy - 1)^2 + (e^-x + e^-y - 1.0001)^2", (-1e-4, 2e-4, 0, 12), (1.0981593e-5, 9.1061467), 1e-7),
        ("max(|x - 1.01|, |y + 0.337|)", SQUARE, (1.01, -0.337), 1e-9),
        ("100|y - x^2| + |1 - x|", (-2.1, 2, -1, 3.1), (1, 1), 1e-9),
        ("100sqrt|y - x^2/100| + |x + 10|/100", (-15, -5, -3, 3), (-10, 1), 1e-4),
        ("(x - 0.123)^10 + (y - 0.3)^10", SQUARE, (0.123, 0.3), 1e-9),
        ("(x - 0.123)^4 + y^2 + 7", SQUARE, (0.123, 0), 1e-4),
        ("1 - exp(-10((x - 0.31)^2 + y^2))", SQUARE, (0.31, 0), 1e-8),
        ("x ln x + y^2", SQUARE, (1 / math.e, 0), 1e-8),
        ("(x - 4.99)^2 + (y - 5)^2", SQUARE, (4.99, 5), 1e-9),
        ("(x - 1000000.3)^2 + |y|", (1e6 - 1, 1e6 + 1, -1, 1), (1000000.3, 0), 1e-7),
    ],
)
def test_a_single_minimum_is_found_once(formula, domain, minimum, within):
    (found,) = surveyed(formula, domain).minima
    assert (np.abs(np.subtract(found[:2], minimum)) <= within * np.array(Domain(*domain).extent)).all()
    assert found.is_global


def test_a_kink_between_grid_points_is_located_precisely():
    lowest, *others = surveyed(ackley("(x - 0.3137)", "(y + 1.4142)")).minima
    assert lowest[:2] == pytest.approx((0.3137, -1.4142), abs=1e-9)
    assert len(others) == 99 and not any(other.is_global for other in others)


@pytest.mark.parametrize(
    "formula",
    [
        "5",
        "0",
        "sin(x)^2 + cos(x)^2",
        "x + y",
        "x^2 - y^2",
        "x^3 + y^2",
        "(y - x^2)(y - 2x^2)",
        "1e8(y - sin 3x)^2 + 0.01x",
        "(x - 5.01)^2 + y^2",
        "tanh(10x)",
        "exp(20x) + y^2",
        "sqrt(x - 0.013) + y^2",
        "sqrt(1 - x^2 - y^2)",
        "-1/((x - 0.123)^2 + y^2)",
        "ln((x - 0.123)^2 + y^2)",
        "tan x + y^2",
        "x - floor(x) + y^2",
        "1e307xy",
    ],
)
def test_no_minimum_is_invented_and_the_scale_is_positive(formula):
    found = surveyed(formula)
    assert found.minima == ()
    assert 1e-3 < found.height < math.inf and math.isfinite(found.floor)


@pytest.mark.parametrize(
    "formula", ["y^2", "x^2 - 2xy + y^2", "|x^2 + y^2 - 4|", "(xy - 1)^2", "relu(x^2 + y^2 - 1)"]
)
def test_a_level_floor_gets_a_few_points(formula):
    minima = surveyed(formula).minima
    assert 1 <= len(minima) <= 8
    assert all(minimum.is_global and abs(minimum.error) < 1e-12 for minimum in minima)


@pytest.mark.parametrize("units", ["1e-20", "1e20", "1e6 + "])
def test_global_is_judged_on_the_surfaces_own_scale(units):
    tilted = surveyed(f"{units}((x^2 - 2)^2 + y^2 + 0.001x)").minima
    assert [(round(minimum.x), minimum.is_global) for minimum in tilted] == [(-1, True), (1, False)]
    level = surveyed(f"{units}((x^2 - 2)^2 + y^2)", (-4, 5, -5, 5)).minima
    assert [minimum.is_global for minimum in level] == [True, True]


def test_a_minimum_is_only_local_if_an_edge_is_lower():
    found = surveyed("x^3 - 3x + y^2")
    assert found.minima == (pytest.approx((1, 0, -2, False), abs=1e-7),)
    assert found.floor == -110


def test_the_six_hump_camel_has_its_published_minima():
    minima = surveyed("4x^2 - 2.1x^4 + x^6/3 + xy - 4y^2 + 4y^4", (-2, 2, -1.5, 1.5)).minima
    assert [m.error for m in minima] == pytest.approx(
        np.repeat([-1.031628, -0.215464, 2.104250], 2), abs=1e-6
    )


def test_the_cap_keeps_the_lowest_minima():
    minima = surveyed("x^2 + y^2 + 20 - 10cos 2πx - 10cos 2πy", (-12, 12, -12, 12)).minima
    nearest = sorted(i * i + j * j for i in range(-12, 13) for j in range(-12, 13))[:MAX_MINIMA]
    assert [round(m.x) ** 2 + round(m.y) ** 2 for m in minima] == nearest


@pytest.mark.parametrize("sign", "+-")
def test_a_pole_beside_a_grid_point_leaves_the_scale_alone(sign):
    spiked = surveyed(f"x^2 + y^2 {sign} 0.001/((x - 1.0000001)^2 + y^2)")
    assert spiked.height == pytest.approx(surveyed("x^2 + y^2").height, rel=0.02)


@pytest.mark.parametrize(
    ("formula", "domain", "curvatures"),
    [
        ("(x + 2y - 7)^2 + (2x + y - 5)^2", (-1, 9, 2, 3), (2, 18)),
        ("xy + 100", SQUARE, (-1, 1)),
        ("(x - y)^2", SQUARE, (0, 4)),
        ("x^2 + 1e8y^2", (-1e3, 1e3, -0.1, 0.1), (2, 2e8)),
        ("x + y", SQUARE, None),
        ("x^2 + y^2 + sin(x)/1000", SQUARE, None),
        ("relu(x + 10)^2 + y^2", SQUARE, None),
        ("cosh x + y^2", (-1e-4, 1e-4, -1e-4, 1e-4), None),
    ],
)
def test_curvatures_belong_to_quadratics_alone(formula, domain, curvatures):
    assert surveyed(formula, domain).curvatures == (curvatures and pytest.approx(curvatures))
