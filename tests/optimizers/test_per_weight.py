import math

import jax
import numpy as np
import optax
import pytest
from pytest import approx
from scipy.optimize import rosen_der

from errorscape import race

Q, SLOPE = "x^2/2", "x"
START, STEPS = (-1.2, 1.0), 60


def rosenbrock_path(spec, steps=STEPS):
    return race("rosenbrock", spec, start=START, steps=steps)[0].path


def optax_path(optimizer):
    with jax.enable_x64(True):
        path = [np.array(START)]
        state, update = optimizer.init(path[0]), jax.jit(optimizer.update)
        for _ in range(STEPS):
            delta, state = update(rosen_der(path[-1]), state, path[-1])
            path.append(path[-1] + np.asarray(delta))
    return np.array(path)


@pytest.mark.parametrize(
    ("spec", "start", "expected"),
    [
        ("momentum:eta=0.1,gamma=0.9", 1, [0.9, 0.72, 0.486]),
        ("nag:eta=0.1,gamma=0.9", 1, [0.9, 0.729, 0.51759]),
        ("adam:eta=0.1", 1, [0.9]),
        ("gd:eta=2.1", 1, [-1.1, 1.21, -1.331]),
        ("rprop:eta=0.1", 0.25, [0.15, 0.03, -0.114, -0.042]),
        ("irprop:eta=0.1", 0.25, [0.15, 0.03, -0.114, -0.114, -0.042]),
        # The parabola's bottom is at 0, and the growth limit of 1.75 holds the steps back at first.
        ("quickprop:eta=0.1", 1, [0.9, 0.725, 0.41875, 0]),
    ],
)
def test_first_iterates_on_a_parabola(run_on, spec, start, expected):
    assert run_on(Q, spec, (start, 0), len(expected)).path[1:, 0] == approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("rprop:eta=0.1", [0.1, 0.12, 0.144]), ("quickprop:eta=0.1", [0.1, 0.175, 0.30625])],
)
def test_steps_grow_on_a_constant_slope(run_on, spec, expected):
    assert -np.diff(run_on(SLOPE, spec, (0, 0), 3).path[:, 0]) == approx(expected)


def test_momentum_speeds_up_tenfold_on_a_constant_slope(run_on):
    path = run_on(SLOPE, "momentum:eta=0.01,gamma=0.9", (0, 0), 200).path
    assert path[-2, 0] - path[-1, 0] == approx(0.01 / (1 - 0.9))


def test_momentum_coasts_where_there_is_no_gradient(run_on):
    path = run_on("max(x, 0)", "momentum:eta=1,gamma=0.5", (0.5, 0), 3).path
    assert path[:, 0] == approx([0.5, -0.5, -1, -1.25])


def test_rmsprop_keeps_epsilon_outside_the_root(run_on):
    assert run_on(Q, "rmsprop:eta=0.01", (1e-4, 0), 1).path[1, 0] == approx(1e-4 - 0.031613, abs=1e-6)


def test_quickprop_goes_downhill_where_its_parabola_opens_downward(run_on):
    assert run_on("-x^2/2", "quickprop:eta=0.1", (1, 0), 2).path[:, 0] == approx([1, 1.1, 1.275])


@pytest.mark.parametrize(
    ("spec", "optimizer"),
    [
        ("gd:eta=0.001", optax.sgd(0.001)),
        ("momentum:eta=0.001,gamma=0.8", optax.sgd(0.001, momentum=0.8)),
        ("adagrad:eta=0.1,epsilon=1e-30", optax.adagrad(0.1, initial_accumulator_value=0, eps=0)),
        ("rmsprop:eta=0.002,rho=0.8,epsilon=0.01", optax.rmsprop(0.002, 0.8, eps=0.01, eps_in_sqrt=False)),
        ("adam:eta=0.05", optax.adam(0.05)),
        ("adam:eta=0.05,beta1=0.7,beta2=0.9,epsilon=0.1", optax.adam(0.05, 0.7, 0.9, 0.1)),
        ("adamw:eta=0.05,weight_decay=0.3", optax.adamw(0.05, weight_decay=0.3)),
        ("nadam:eta=0.05", optax.nadam(0.05)),
    ],
)
def test_rule_matches_optax_step_by_step(spec, optimizer):
    assert rosenbrock_path(spec) == approx(optax_path(optimizer), rel=1e-9)


def test_optax_iterates_are_the_look_ahead_points_of_nag():
    path = rosenbrock_path("nag:eta=0.0005,gamma=0.9")
    look_ahead = path[1:] + 0.9 * np.diff(path, axis=0)
    assert look_ahead == approx(optax_path(optax.sgd(0.0005, 0.9, nesterov=True))[1:], rel=1e-9)


@pytest.mark.parametrize("name", ["rprop", "irprop"])
def test_rprop_matches_igel_and_huesken_pseudocode(name):
    w, sizes, last = list(START), [0.05, 0.05], [0.0, 0.0]
    for point in rosenbrock_path(f"{name}:eta=0.05,eta_min=0.002,eta_max=0.055"):
        assert point == approx(w)
        for i, g in enumerate(rosen_der(np.array(w))):
            if g * last[i] > 0:
                sizes[i] = min(sizes[i] * 1.2, 0.055)
            elif g * last[i] < 0:
                sizes[i] = max(sizes[i] * 0.5, 0.002)
                g = 0 if name == "irprop" else g
            w[i] -= np.sign(g) * sizes[i]
            last[i] = g


def test_quickprop_matches_a_parabola_fitted_to_each_weight():
    path = rosenbrock_path("quickprop:eta=0.001", steps=30)
    for before, now, after in zip(path, path[1:], path[2:], strict=False):
        for i in range(2):
            slopes, limit = [rosen_der(before)[i], rosen_der(now)[i]], 1.75 * abs(now[i] - before[i])
            curvature, intercept = np.polyfit([before[i], now[i]], slopes, 1)
            wanted = -intercept / curvature - now[i] if curvature > 0 else -math.copysign(limit, slopes[1])
            assert after[i] - now[i] == approx(np.clip(wanted, -limit, limit), rel=1e-5)


@pytest.mark.parametrize(
    ("name", "limit"), [("gd:", 2), ("momentum:gamma=0.5,", 2 * 1.5), ("nag:gamma=0.5,", 2 * 1.5 / 2)]
)
def test_stability_limit_on_a_quadratic(name, limit):
    below, above = race(
        "valley:condition=10", [f"{name}eta={limit / 10 * k}" for k in (0.99, 1.01)], steps=2000
    )
    assert (below.status, above.status) == ("converged", "diverged")


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("constant", optax.constant_schedule(0.1)),
        ("step,decay=0.3,stages=4", optax.exponential_decay(0.1, 5, 0.3, staircase=True)),
        ("exponential,decay=0.3,stages=4", optax.exponential_decay(0.1, 5, 0.3)),
        ("cosine", optax.cosine_decay_schedule(0.1, 20)),
    ],
)
@pytest.mark.parametrize("name", ["gd", "adam", "rprop:a=1"])
def test_schedule_sets_the_length_of_each_step(run_on, name, schedule, expected):
    spec = f"{name}{',' if ':' in name else ':'}eta=0.1,schedule={schedule}"
    steps = -np.diff(run_on(SLOPE, spec, (0, 0), 20).path[:, 0])
    assert steps == approx([float(expected(t)) for t in range(20)], rel=1e-4)


def test_adaptive_schedule_grows_while_the_error_falls_and_is_cut_when_it_rises(run_on):
    run = run_on(Q, "gd:eta=1.5,schedule=adaptive,boost=1.2,cut=0.25", (1, 0), 5)
    assert run.descent["eta"][:5] == approx([1.5, 1.8, 2.16, 0.54, 0.648])
    assert run.path[:5, 0] == approx([1, -0.5, 0.4, 0.4, 0.184])


def test_adaptive_schedule_speeds_up_on_flat_ground(run_on):
    run = run_on("x / 1e9", "gd:eta=1,schedule=adaptive,boost=1.1", (0, 0), 200)
    assert run.path[-1, 0] == approx(-1e-9 * (1.1**200 - 1) / 0.1)


@pytest.mark.parametrize("name", ["gd", "momentum"])
def test_adaptive_schedule_gets_off_a_plateau(name):
    constant, adaptive = race("plateau", [name, f"{name}:schedule=adaptive"], start=(-4.5, 3), steps=1000)
    assert (constant.status, adaptive.status) == ("stalled", "converged")
