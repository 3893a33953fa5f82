import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from errorscape import race

starts = st.tuples(st.floats(-4, 4), st.floats(-4, 4)).map(lambda start: np.round(start, 3).tolist())


@given(
    surface=st.sampled_from(["rosenbrock", "himmelblau"]), start=starts, c2=st.sampled_from([0.01, 0.1, 0.9])
)
def test_each_step_meets_the_strong_wolfe_conditions(surface, start, c2):
    run = race(surface, f"steepest:c2={c2}", start=start, steps=4)[0]
    for t, delta in enumerate(np.diff(run.path, axis=0)):
        before, after = run.descent["gradient"][t : t + 2] @ delta
        assert run.loss[t + 1] <= run.loss[t] + 1e-4 * before
        assert abs(after) <= c2 * abs(before)


@given(start=starts)
def test_exact_searches_turn_by_right_angles(start):
    steps = np.diff(race("rosenbrock", "steepest:search=exact", start=start, steps=4)[0].path, axis=0)
    units = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    assert (units[1:] * units[:-1]).sum(axis=1) == approx(0, abs=1e-6)


def test_record_holds_the_trials_and_each_costs_an_error_and_a_gradient():
    run = race("rosenbrock", "steepest", steps=1)[0]
    record = run.descent.record(0)
    tried = record["tried"][np.isfinite(record["tried"])]
    assert record["alpha"] == tried[-1]
    assert run.path[1] == approx(run.path[0] + record["alpha"] * record["direction"])
    assert run.evaluations == 2 + 2 * len(tried)


@pytest.mark.parametrize("reach", [1e-25, 1e-9, 1e9, 1e15])
def test_a_first_guess_of_the_wrong_magnitude_still_finds_the_minimum(run_on, reach):
    run = run_on("cosh(x - 1)", "bfgs:search=exact", (0, 0), steps=12, domain=(-reach, reach, -reach, reach))
    assert run.path[-1, 0] == approx(1)


def test_exact_search_ends_on_a_kink_and_a_loose_one_can_cross_it(run_on):
    exact, loose = (run_on("abs(x - 1) + 3 abs(y)", f"bfgs:search={s}", (3, 0.6)) for s in ("exact", "wolfe"))
    assert exact.path[1] == approx([2.8, 0], abs=1e-12)
    assert loose.path[-1] == approx([1, 0], abs=1e-5)


@pytest.mark.parametrize("search", ["wolfe", "exact"])
class TestRoughGround:
    def test_it_backs_out_of_a_hole(self, run_on, search):
        run = run_on("x - log(x) + y^2", f"bfgs:search={search}", (4, 0.5), domain=(-900, 900, -900, 900))
        assert run.descent["tried"][0, 0] * run.descent["direction"][0, 0] < -4
        assert run.path[-1] == approx([1, 0], abs=1e-5)

    def test_an_endless_slope_ends_as_diverged(self, run_on, search):
        assert run_on("x + y", f"bfgs:search={search}", (1, 1)).status == "diverged"

    def test_slopes_decide_where_rounding_hides_the_error(self, run_on, search):
        run = run_on("1e15 + x^2 + 10 y^2", f"bfgs:search={search}", (0.1, 0.05))
        assert run.loss[0] == run.loss[-1]
        assert run.path[-1] == approx([0, 0], abs=1e-5)
