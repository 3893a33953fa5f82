"""Surfaces from data, against plain NumPy, finite differences and least squares."""

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import minimize
from scipy.stats import norm

from errorscape import InputError, race
from errorscape.experiments.drawing.model_fit import model_fit
from errorscape.experiments.scene import Scene
from errorscape.experiments.theory import condition_number
from errorscape.surfaces import errors_at, survey


def ground(spec, points=None):
    return Scene(surface=spec, points=points).ground


def sigmoid(net):
    return 1 / (1 + np.exp(-net))


def xor(x, y, u, v):
    return 0.77 * np.tanh(x * u + v + 1) - 0.77 * np.tanh(y * u + v - 1) - 0.18


OUTPUTS = {
    "linear-neuron": lambda x, y, u: x * u + y,
    "sigmoid-neuron": lambda x, y, u: sigmoid(x * u + y),
    "xor-net": xor,
    "curve-net": lambda x, y, u: y * np.tanh(2 * u + 2) - np.tanh(x * u - 2) - 1,
    "curve-net:x=b1,y=c": lambda x, y, u: np.tanh(2 * u + x) - np.tanh(2 * u - 2) + y,
}
ENTROPY = "sigmoid-neuron:loss=cross-entropy"
PLACES = np.array([[0.4, -0.7], [-1.3, 0.9], [1.1, 1.6]])


def misses(spec, w):
    *inputs, targets = np.transpose(ground(spec).points)
    return OUTPUTS[spec](*w, *inputs) - targets


def mean_error(spec, w):
    if spec != ENTROPY:
        return np.mean(misses(spec, w) ** 2)
    u, t = np.transpose(ground(spec).points)
    o = sigmoid(w[0] * u + w[1])
    return np.mean(-t * np.log(o) - (1 - t) * np.log(1 - o))


def differences(f, w, h=1e-4):
    return np.stack([(f(w + step) - f(w - step)) / (2 * h) for step in h * np.eye(2)], axis=-1)


@pytest.mark.parametrize("spec", [*OUTPUTS, ENTROPY])
def test_error_and_its_derivatives(spec):
    surface = ground(spec)

    def derivatives(w):
        error = surface.error_at
        return error(w), jax.grad(error)(w), jax.hessian(error)(w), jax.jacfwd(surface.residuals_at)(w)

    def slope(w):
        return differences(lambda w: mean_error(spec, w), w)

    with jax.enable_x64(True):
        results = jax.device_get(jax.jit(jax.vmap(derivatives))(PLACES))
    count = len(surface.points)
    for w, error, gradient, hessian, jacobian in zip(PLACES, *results, strict=True):
        assert error == pytest.approx(mean_error(spec, w), rel=1e-10)
        assert gradient == pytest.approx(slope(w), abs=1e-6)
        assert hessian == pytest.approx(differences(slope, w), abs=1e-5)
        if surface.is_sum_of_squares:
            expected = differences(lambda w: misses(spec, w), w) / count**0.5
            assert jacobian[:count] == pytest.approx(expected, abs=1e-6)
            assert not jacobian[count:].any()


def test_residuals_add_up_to_the_error_with_noise_decay_and_an_outlier():
    surface = ground("sigmoid-neuron:noise=0.4,decay=0.3,outlier=on,scaling=normalised")
    with jax.enable_x64(True):
        residuals = np.asarray(jax.jit(surface.residuals_at)(PLACES[1]))
    assert (residuals**2).sum() == pytest.approx(errors_at(surface, PLACES)[1])


@given(
    st.lists(st.tuples(st.integers(0, 120), st.integers(-10, 60)), min_size=2, max_size=31).filter(
        lambda points: len({u for u, _ in points}) > 1
    ),
    st.sampled_from(["raw", "standardised", "normalised"]),
)
def test_the_linear_neuron_s_minimum_is_least_squares(tenths, scaling):
    u, t = np.transpose(tenths) / 10
    surface = ground(f"linear-neuron:scaling={scaling}", np.column_stack([u, t]).tolist())
    scaled = {
        "raw": u,
        "standardised": (u - u.mean()) / u.std(),
        "normalised": 2 * (u - u.min()) / np.ptp(u) - 1,
    }
    design = np.column_stack([scaled[scaling], np.ones_like(u)])
    best = np.linalg.lstsq(design, t)[0]
    (minimum,) = survey(surface).minima
    assert minimum[:3] == pytest.approx((*best, np.mean((design @ best - t) ** 2)), abs=1e-7)
    assert condition_number(surface) == pytest.approx(np.linalg.cond(design.T @ design), rel=1e-4)


def test_standardised_inputs_make_the_bowl_round_and_an_outlier_spoils_normalised_ones():
    assert condition_number(ground("linear-neuron:scaling=standardised,outlier=on")) == pytest.approx(1)
    clean, spoiled = (ground(f"linear-neuron:scaling=normalised,outlier={on}") for on in ("off", "on"))
    assert condition_number(spoiled) > 1.5 * condition_number(clean)
    assert condition_number(ground("linear-neuron", "3,2")) == np.inf


def test_input_noise_on_a_linear_neuron_is_weight_decay():
    noisy, decayed = ground("linear-neuron:noise=0.7"), ground("linear-neuron:decay=0.49")
    expected = [mean_error("linear-neuron", w) + 0.49 * w[0] ** 2 for w in PLACES]
    assert errors_at(noisy, PLACES) == pytest.approx(expected)
    assert errors_at(decayed, PLACES) == pytest.approx(expected)
    searched = minimize(lambda w: errors_at(noisy, w), [0, 0], method="Nelder-Mead", tol=1e-9).x
    assert survey(noisy).minima[0][:2] == pytest.approx(searched, abs=1e-6)


def test_input_noise_on_a_sigmoid_is_the_mean_over_a_normal():
    expected = quad(lambda z: norm.pdf(z) * (sigmoid(1.1 * (0.5 + 0.6 * z) + 1.6) - 1) ** 2, -9, 9)[0]
    assert errors_at(ground("sigmoid-neuron:noise=0.6", "0.5,1"), PLACES)[2] == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.parametrize("spec", ["xor-net", "curve-net"])
def test_the_networks_have_real_local_minima(spec):
    best, local = survey(ground(spec)).minima
    assert best.is_global and not local.is_global and local.error > best.error + 0.3
    for minimum in (best, local):
        found = minimize(lambda w: mean_error(spec, w), np.add(minimum[:2], 0.05), tol=1e-12)
        assert found.x == pytest.approx(minimum[:2], abs=1e-4)


def test_classes_that_a_threshold_separates_have_no_minimum():
    surface = ground(ENTROPY, "-1,0;0,0;2,1;3,1")
    assert survey(surface).minima == () and condition_number(surface) is None


def test_the_map_widens_to_hold_a_steep_sigmoid():
    u = np.arange(100.0, 130)
    t = 1.0 * (u > 114) + (u == 114) - (u == 115)
    (minimum,) = survey(ground(f"{ENTROPY},scaling=standardised", np.column_stack([u, t]))).minima
    scaled = (u - u.mean()) / u.std()
    assert minimum.x > 8
    assert (sigmoid(minimum.x * scaled + minimum.y) - t) @ scaled == pytest.approx(0, abs=1e-6)


def test_the_fit_is_drawn_in_the_data_s_own_units():
    surface = ground("linear-neuron:scaling=standardised")
    line = np.polyfit(*np.transpose(surface.points), 1)
    fit = model_fit(surface, np.array(survey(surface).minima[0][:2]))
    assert fit.lines[0][:, 1] == pytest.approx(np.polyval(line, fit.lines[0][:, 0]))
    assert fit.answers == pytest.approx(np.polyval(line, np.transpose(surface.points)[0]))


def test_the_xor_boundary_is_where_the_output_is_a_half():
    fit = model_fit(ground("xor-net"), np.array([1.3, 0.6]))
    assert xor(1.3, 0.6, *np.concatenate(fit.lines).T) == pytest.approx(0.5, abs=0.01)


def test_the_starting_box_follows_each_weight_s_fan_in():
    assert ground("curve-net").starting_box == pytest.approx((-1, 1, -(0.5**0.5), 0.5**0.5))


@pytest.mark.parametrize(
    ("spec", "points", "words"),
    [
        ("linear-neuron", "1,2;3,x", "Cannot read the point '3,x'"),
        ("linear-neuron", "1,2;" * 32, "1 to 31 points"),
        ("linear-neuron", "", "1 to 31 points"),
        ("linear-neuron", "1,nan", "finite"),
        ("xor-net", "1,2", "like -1,-1,0"),
        ("sigmoid-neuron", "1,2", "targets from 0 to 1"),
        ("xor-net:x=c,y=c", None, "two different weights"),
        ("bowl", "1,2", "surface from data"),
    ],
)
def test_bad_data_is_refused_with_the_way_out(spec, points, words):
    with pytest.raises(InputError, match=words):
        race(spec, points=points)
