import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from errorscape import race

BETAS = {
    "cg-fr": lambda g, last_g, last_d: g @ g / (last_g @ last_g),
    "cg-pr": lambda g, last_g, last_d: g @ (g - last_g) / (last_g @ last_g),
    "cg-hs": lambda g, last_g, last_d: g @ (g - last_g) / (last_d @ (g - last_g)),
    "cg-dy": lambda g, last_g, last_d: g @ g / (last_d @ (g - last_g)),
}


def rosenbrock(name, settings, steps=8):
    return race("rosenbrock", f"{name}:{settings}", steps=steps)[0]


@pytest.mark.parametrize("name", BETAS)
def test_worked_example(name):
    run = race("valley:condition=10,angle=0", f"{name}:search=exact", start=(10, 1))[0]
    assert (run.status, run.steps) == ("converged", 2)
    assert run.path[1:] == approx(np.array([[90 / 11, -9 / 11], [0, 0]]), abs=1e-11)
    assert run.descent.record(1)["beta"] == approx(81 / 121)


@given(
    name=st.sampled_from([*BETAS, "dfp", "bfgs", "lbfgs"]),
    condition=st.floats(2, 1e4),
    angle=st.floats(15, 80),
)
def test_exact_searches_end_any_quadratic_in_two_steps(name, condition, angle):
    run = race(f"valley:condition={condition},angle={angle}", f"{name}:search=exact")[0]
    assert run.status == "converged"
    assert run.path[2] == approx([0, 0], abs=1e-7)
    # Rounding grows as κ², so in the narrowest valleys a third step removes what it left.
    assert run.steps <= (2 if condition <= 300 else 3)


@pytest.mark.parametrize("name", BETAS)
def test_beta_follows_its_formula_after_loose_searches(name):
    descent = rosenbrock(name, "restart=off,c2=0.4").descent
    g, d = descent["gradient"], descent["direction"]
    mixed = [t for t in range(1, 8) if not descent["restarted"][t]]
    assert len(mixed) > 4
    for t in mixed:
        assert d[t] == approx(-g[t] + BETAS[name](g[t], g[t - 1], d[t - 1]) * d[t - 1])


def test_restarts_come_every_second_step_until_switched_off():
    on, off = (rosenbrock("cg-fr", f"restart={switch}").descent for switch in ("on", "off"))
    assert on["restarted"][:7].tolist() == [0, 0, 1, 0, 1, 0, 1]
    assert on["beta"][2] == 0
    assert not off["restarted"].any()


def test_a_direction_that_leads_uphill_is_replaced_in_the_open():
    descent = rosenbrock("cg-pr", "restart=off,c2=0.9", steps=100).descent
    restarted = descent["restarted"] == 1
    assert restarted.any()
    assert descent["direction"][restarted] == approx(-descent["gradient"][restarted])


def test_with_restarts_and_exact_searches_all_four_draw_one_path():
    first, *others = (rosenbrock(name, "search=exact").path for name in BETAS)
    assert all(path == approx(first, abs=1e-6) for path in others)


def test_without_restarts_exact_searches_leave_two_pairs():
    fr, pr, hs, dy = (rosenbrock(name, "search=exact,restart=off").path for name in BETAS)
    assert fr == approx(dy, abs=1e-6)
    assert pr == approx(hs, abs=1e-6)
    assert fr != approx(pr, abs=1e-2)
