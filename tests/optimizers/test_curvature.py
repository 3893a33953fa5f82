import jax
import numpy as np
import optax
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize

from errorscape import race


@given(condition=st.floats(1, 1e5), angle=st.floats(-90, 90))
def test_newton_ends_any_quadratic_in_one_step(condition, angle):
    run = race(f"valley:condition={condition},angle={angle}", "newton")[0]
    assert (run.status, run.steps, run.evaluations) == ("converged", 1, 2)


@pytest.mark.parametrize("damping", [0, 30])
def test_newton_solves_with_the_damped_hessian(damping):
    run = race("rosenbrock", f"newton:damping={damping}", steps=4)[0]
    for t, w in enumerate(run.path[:-1]):
        model = optimize.rosen_hess(w) + damping * np.eye(2)
        assert run.descent["model_hessian"][t] == approx(model)
        assert run.path[t + 1] == approx(w - np.linalg.solve(model, optimize.rosen_der(w)))


def test_newton_runs_to_a_saddle_and_says_so(run_on):
    run = run_on("x^2 - y^2", "newton", (1, 1))
    assert (run.status, run.path.tolist()) == ("saddle", [[1, 1], [0, 0]])


def test_newton_names_a_singular_hessian_and_damping_cures_it(run_on):
    trough = "(0.3x + 0.7y - 1)^2"
    assert "singular here, so add damping" in run_on(trough, "newton", (3, 2)).message
    assert run_on(trough, "newton:damping=0.1", (3, 2)).status == "converged"


def test_diagonal_newton_is_exact_only_along_the_axes():
    aligned, rotated = (race(f"valley:angle={angle}", "diagonal-newton", steps=1000)[0] for angle in (0, 30))
    assert (aligned.status, aligned.steps) == ("converged", 1)
    assert rotated.status == "converged"
    assert rotated.steps > 100


@pytest.mark.parametrize("start", [(-1.2, 1), (0, 0)])
@pytest.mark.parametrize("name", ["bfgs", "dfp", "lbfgs", "lm", "newton"])
def test_rule_solves_rosenbrock(name, start):
    run = race("rosenbrock", name, start=start, steps=60)[0]
    assert run.status == "converged"
    assert run.path[-1] == approx([1, 1], abs=1e-8)


def steps_and_changes(descent):
    return zip(np.diff(descent.path, axis=0), np.diff(descent["gradient"], axis=0), strict=True)


def test_bfgs_estimate_matches_scipy():
    descent = race("rosenbrock", "bfgs", steps=15)[0].descent
    estimate = optimize.BFGS(min_curvature=0)
    estimate.initialize(2, "inv_hess")
    for t, (s, y) in enumerate(steps_and_changes(descent), 1):
        estimate.update(s, y)
        assert descent["model_inverse"][t] == approx(estimate.get_matrix(), rel=1e-8)


def test_dfp_is_the_dual_of_bfgs():
    descent = race("rosenbrock", "dfp", steps=10)[0].descent
    for t, (s, y) in list(enumerate(steps_and_changes(descent)))[1:]:
        v = np.eye(2) - np.outer(y, s) / (y @ s)
        hessian = v @ np.linalg.inv(descent["model_inverse"][t]) @ v.T + np.outer(y, y) / (y @ s)
        assert descent["model_inverse"][t + 1] == approx(np.linalg.inv(hessian), rel=1e-7)


@pytest.mark.parametrize("memory", [1, 4])
def test_lbfgs_direction_matches_optax(memory):
    descent = race("rosenbrock", f"lbfgs:memory={memory}", steps=12)[0].descent
    with jax.enable_x64(True):
        oracle = optax.scale_by_lbfgs(memory)
        state, update = oracle.init(descent.path[0]), jax.jit(oracle.update)
        for t, (w, g) in enumerate(zip(descent.path, descent["gradient"], strict=True)):
            direction, state = update(g, state, w)
            assert descent["direction"][t] == approx(-np.asarray(direction) if t else -g, rel=1e-8)
            assert descent["direction"][t] == approx(-descent["model_inverse"][t] @ g, rel=1e-8)


def test_lm_worked_example():
    run = race("rosenbrock", "lm:mu=0.001", start=(-1.2, 1), steps=2)[0]
    record = run.descent.record(0)
    assert record["tried_mu"][:4] == approx([0.001, 0.01, 0.1, np.nan], nan_ok=True)
    assert all(optimize.rosen(point) > run.loss[0] for point in record["tried"][:3])
    assert record["normal_matrix"] == approx(np.array([[577, 240], [240, 100]]))
    assert record["mu"] == approx(1)
    assert run.path[1] == approx([-0.77866, 0.43445], abs=1e-5)
    assert run.loss[1] == approx(6.1175, abs=1e-4)
    assert run.descent["evaluations"][1] == 1 + 1 + 4  # E at the start, J, and four trials
    assert run.descent["tried_mu"][1, 0] == approx(0.1)


def test_lm_without_damping_is_gauss_newton():
    path = race("rosenbrock", "lm:mu=0", start=(-1.2, 1))[0].path
    assert path == approx(np.array([[-1.2, 1], [1, -3.84], [1, 1]]))


def test_lm_with_much_damping_takes_a_short_gradient_step():
    start, first = race("rosenbrock", "lm:mu=1e9", steps=1)[0].path
    assert first - start == approx(-optimize.rosen_der(start) / 2e9, rel=1e-5)


@given(start=st.tuples(st.floats(-5, 5), st.floats(-5, 5)), exponent=st.integers(-20, 30), k=st.floats(2, 50))
def test_lm_never_climbs_and_recovers_from_any_mu(start, exponent, k):
    run = race("rosenbrock", f"lm:mu=1e{exponent},k={k}", start=start)[0]
    assert (np.diff(run.loss) <= 0).all()
    assert run.status == "converged"
