import jax
import numpy as np
import pytest
from scipy.special import log_softmax

from errorscape.experiments.fitting.problem import problem_of
from errorscape.networks.objective import BLOCK_ROWS, Blocks, Objective
from errorscape.networks.small_network import SmallNetwork

ROWS = BLOCK_ROWS + 3  # two blocks, the last one filled up


@pytest.fixture(autouse=True)
def float64():
    with jax.enable_x64(True):
        yield


def setting(loss, outputs):
    random = np.random.default_rng(1)
    network = SmallNetwork((3,), "tanh", inputs=2, outputs=outputs)
    x, labels = random.normal(size=(ROWS, 2)), random.integers(max(2, outputs), size=ROWS)
    wanted = np.eye(outputs)[labels] if outputs > 1 else 2.0 * labels[:, None] - 1
    problem = problem_of(Objective(network, loss), Blocks.of(x, wanted), 3.0)
    return problem, 2 * network.first_weights(0), x, labels, wanted


def differences(function, w, h=1e-5):
    function = jax.jit(function)
    return np.stack([(function(w + step) - function(w - step)) / (2 * h) for step in h * np.eye(len(w))], -1)


@pytest.mark.parametrize(("loss", "outputs"), [("squared", 3), ("cross-entropy", 1), ("cross-entropy", 3)])
def test_the_error_is_the_textbook_one_and_its_derivatives_match_finite_differences(loss, outputs):
    problem, w, x, labels, wanted = setting(loss, outputs)
    scores = np.tanh(x @ w[:6].reshape(3, 2).T + w[6:9]) @ w[9:-outputs].reshape(outputs, 3).T + w[-outputs:]
    logits = scores if outputs > 1 else np.hstack([0 * scores, scores])
    surprise = -log_softmax(logits, axis=1)[np.arange(ROWS), labels]
    each = ((scores - wanted) ** 2).sum(axis=1) if loss == "squared" else surprise

    point = jax.jit(problem.at)(w)
    assert point.error == pytest.approx(each.mean(), rel=1e-12)
    np.testing.assert_allclose(point.gradient, differences(problem.error, w), atol=1e-8)
    hessian = differences(jax.grad(problem.error), w)
    np.testing.assert_allclose(jax.jit(problem.hessian)(w), hessian, atol=1e-8)
    np.testing.assert_allclose(jax.jit(problem.hessian_diagonal)(w), np.diag(hessian), atol=1e-8)


def test_the_residuals_make_up_the_error_and_their_jacobian_matches_finite_differences():
    problem, w, *_ = setting("squared", 3)
    assert (problem.residuals(w) ** 2).sum() == pytest.approx(float(problem.error(w)), rel=1e-12)
    jacobian = differences(problem.residuals, w)
    np.testing.assert_allclose(jax.jit(problem.normal_matrix)(w), jacobian.T @ jacobian, atol=1e-8)
