from dataclasses import field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import race
from errorscape.experiments.race import run_rule
from errorscape.optimizers import parse_rule
from errorscape.settings import adjustable
from errorscape.surfaces import Domain, Surface, find_surface

Q, SADDLE, WELL = "x^2/2", "x^2 - y^2", "1 - exp(-x^2 - y^2)"
CIRCLE, CONE = "(x^2 + y^2 - 1)^2", "sqrt(x^2 + y^2)"


def run_on(formula, optimizer, start, steps=500):
    return race(formula=formula, optimizers=optimizer, start=start, steps=steps, domain=(-5, 5, -5, 5))[0]


@pytest.mark.parametrize("steps", [5, 10, 21, 100, 1000, 5000])
@pytest.mark.parametrize(
    ("eta", "status"), [(2.1, "diverged"), (2.001, "diverged"), (2, "oscillating"), (1.999, "moving")]
)
def test_either_side_of_the_stability_limit_however_long_the_run(eta, status, steps):
    run = run_on(Q, f"gd:eta={eta}", (1, 0), steps)
    assert run.status == status
    assert np.isfinite(run.loss).all()


ENDINGS = [
    (Q, "gd:eta=1e3", (1, 0), 1, "Diverged"),
    (Q, "gd:eta=1e-7", (1, 0), 500, "Still moving"),
    (Q, "gd:eta=1e-20", (1, 0), 500, "steps have shrunk to nothing"),
    (Q, "gd:eta=0.5", (1, 3), 500, "Converged to a minimum (0, 3)"),
    ("abs(x)", "gd:eta=1e4", (1, 0), 101, "Oscillating"),
    ("sqrt(1 + x^2 + y^2)", "newton", (2, 1), 500, "Diverged"),
    (SADDLE, "gd:eta=0.1", (1, 1), 10, "Diverged"),
    (SADDLE, "gd:eta=0.1", (1, 1), 5000, "overflowed"),
    (SADDLE, "gd:eta=0.1", (1, 0), 100, "At a saddle (0, 0)"),
    (SADDLE, "gd:eta=0.1", (0, 0), 100, "At a saddle (0, 0) after 0 steps"),
    ("x^4 + y^4", "gd:eta=0.1", (1, 0.5), 500, "Still moving"),
    ("x^4 + y^4", "newton", (1, 0.5), 500, "Converged to the global minimum (0, 0)"),
    ("x^3 + y^2", "newton", (1, 0.5), 500, "At a saddle (0, 0)"),
    (CIRCLE, "newton", (0.3, 0.1), 500, "At a maximum (0, 0)"),
    (CIRCLE, "gd:eta=0.01", (0, 0), 500, "At a maximum (0, 0) after 0 steps"),
    (CIRCLE, "gd:eta=0.01", (0.3, 0.4), 2000, "Converged to a minimum (0.6, 0.8)"),
    (CIRCLE, "gd:eta=0.002", (0.3, 0.4), 450, "Still moving"),
    (CONE, "gd:eta=0.1", (0, 0), 500, "its gradient is undefined here"),
    (CONE, "gd:eta=0.1", (3, 0.55), 500, "Oscillating"),
    (CONE, "cg-pr:search=exact", (3, 0.55), 500, "Converged to the global minimum (0, 0) in 1 step"),
    ("abs(x - y)", "bfgs", (3, 0.5), 500, "Converged to a minimum (1.75, 1.75)"),
    ("10 abs(y - x^2) + abs(1 - x)", "cg-pr:search=exact", (-1, 2), 500, "finds no lower point"),
    ("sqrt(x) + y^2", "gd:eta=0.1", (3, 0.5), 500, "E is undefined here"),
    ("sqrt(x) + y^2", "gd:eta=0.1", (-1, 0), 500, "Stopped at (-1, 0): E is undefined here"),
    ("sqrt(x) + y^2", "bfgs", (3, 0.5), 500, "leads into a hole"),
    ("-1 / (x^2 + y^2)", "bfgs", (3, 0.5), 500, "E falls without end at (0, 0)"),
    (WELL, "gd:eta=0.1", (4, 4), 500, "Stalled on flat ground after 500 steps"),
    (WELL, "gd:eta=0.1", (30, 30), 500, "Stalled on flat ground after 0 steps"),
    ("exp(x) + y^2", "cg-pr:search=exact", (3, 0), 500, "Stalled on flat ground"),
    ("1/x + 1e9 (y - 1/x)^2", "gd:eta=1e-10", (1e4, 1e-4), 500, "Stalled"),
    ("(x - 300)^2 + y^2", "gd:eta=0.0001", (2, 2), 500, "Still moving"),
    ("(x - 300)^2 + y^2", "gd:eta=0.1", (2, 2), 500, "Converged to a minimum (300, 0)"),
]


@pytest.mark.parametrize(("formula", "optimizer", "start", "steps", "words"), ENDINGS)
def test_how_a_run_ends(formula, optimizer, start, steps, words):
    assert words in run_on(formula, optimizer, start, steps).message


@pytest.mark.parametrize(
    ("surface", "optimizer", "start", "steps", "words"),
    [
        ("bowl", "rprop:eta=0.2", (-4, 3), 300, "Converged to the global minimum (0, 0)"),
        ("bowl", "rprop:eta=0.2,eta_min=5e-5", (-4, 3), 300, "Converged to the global minimum (0, 0)"),
        ("bowl", "rprop:eta=0.2,eta_min=0.01", (-4, 3), 300, "Oscillating"),
        ("valley", "rmsprop:eta=0.1", (-4, 3), 1000, "Oscillating"),
        ("bowl", "momentum:eta=0.1,gamma=1", (-4, 3), 1000, "Oscillating"),
        ("bowl", "momentum:eta=0.1,gamma=0.99", (-4, 3), 300, "Still moving"),
        ("valley:condition=50", "gd:eta=0.0399", (-4.4, -0.4), 150, "Still moving"),
        ("valley:condition=50,angle=0", "gd:eta=0.0402", (-4, 0.01), 300, "Oscillating, ever more widely"),
        ("rosenbrock", "rmsprop:eta=0.01", (-1.2, 1), 600, "Still moving"),
        ("rastrigin", "gd:eta=0.002", (3.1, -2.1), 300, "Converged to a local minimum (2.98, −1.99)"),
        ("rastrigin", "gd:eta=0.00002", (3.1, -2.1), 300, "Still moving"),
        ("himmelblau", "gd:eta=0.005", (2, 2), 300, "Converged to a global minimum (3, 2)"),
    ],
)
def test_how_a_run_ends_on_a_built_in_surface(surface, optimizer, start, steps, words):
    assert words in race(surface, optimizer, start=start, steps=steps)[0].message


def test_chaos_is_oscillation_and_never_divergence():
    starts = np.random.default_rng(0).uniform(-5, 5, (200, 2)).tolist()
    statuses = [race("rastrigin", "gd:eta=0.02", start=start, steps=300)[0].status for start in starts]
    assert set(statuses) <= {"oscillating", "moving"}
    assert statuses.count("oscillating") > 180


def test_shooting_through_the_minimum_is_not_arriving():
    run = race("bowl", "momentum:eta=1,gamma=0.5", start=(1, 0))[0]
    assert run.path[1] == pytest.approx([0, 0], abs=1e-12)
    assert run.steps > 20


@adjustable
class InOtherUnits(Surface):
    """The built-in saddle, with E and each weight rescaled and E shifted."""

    domain: Domain = field()
    gain: float
    shift: float
    units: tuple[float, float]

    def error(self, x, y):
        return self.gain * (find_surface("saddle")().error(x / self.units[0], y / self.units[1]) + self.shift)


def in_other_units(optimizer, start, gain, shift, units):
    a, b = units
    surface = InOtherUnits(
        domain=Domain(-2.5 * a, 2.5 * a, -1.9 * b, 1.9 * b), gain=gain, shift=shift, units=units
    )
    return run_rule(parse_rule(optimizer), surface, (start[0] * a, start[1] * b), 300)


powers = st.sampled_from([1e-6, 1.0, 1e6])
gains = st.sampled_from([1e-12, 1.0, 1e12])
shifts = st.sampled_from([0.0, -7.0, 1e6])


@pytest.mark.parametrize(
    ("eta", "start", "status"),
    [
        (0.3, (-2, 0.5), "converged"),
        (0.001, (-2, 0.5), "moving"),
        (0.3, (-2, 0), "saddle"),
        (1.1, (-2, 0.5), "oscillating"),
        (2.05, (-0.1, 0), "diverged"),
        (5, (-2, 0.5), "diverged"),
    ],
)
@given(gain=gains, shift=shifts, unit=powers)
def test_verdict_does_not_depend_on_units(eta, start, status, gain, shift, unit):
    run = in_other_units(f"gd:eta={eta * unit**2 / gain}", start, gain, shift, (unit, unit))
    assert run.status == status


@pytest.mark.parametrize(("start", "status"), [((-2, 1.5), "converged"), ((-2, 0.2), "saddle")])
@given(gain=gains, shift=shifts, units=st.tuples(powers, powers))
def test_each_weight_may_have_units_of_its_own(start, status, gain, shift, units):
    assert in_other_units("newton", start, gain, shift, units).status == status
