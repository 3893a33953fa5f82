"""Switches of rule, line searches, first weights, pixel scales, shuffling, snapshots and the η finder."""

import math

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from errorscape import InputError, train
from errorscape.experiments.training.batches import Batches
from errorscape.experiments.training.path import MAX_SNAPSHOTS, Path
from errorscape.experiments.training.recipe import Recipe
from errorscape.experiments.training.run import Training
from errorscape.experiments.training.train import find_eta
from errorscape.networks import Layer, load_digits, parse_network
from errorscape.networks.initialisation import first_weights, parse_initialisation

SMALL = {"model": "mlp:32", "batch": 250}


def flat(weights):
    return np.concatenate([np.ravel(array) for array in jax.tree.leaves(weights)]).astype(float)


def softmax_regression(weights, part="training"):
    """E and its gradient, for a network with no hidden layer."""
    ((w, b),) = weights
    images, labels = map(np.asarray, load_digits(part))
    x = images / np.float32(255)
    log_p = log_softmax(x @ w.T + b, axis=1)
    slope = (np.exp(log_p) - np.eye(10, dtype=np.float32)[labels]) / len(x)
    return -log_p[range(len(x)), labels].mean(dtype=float), flat([slope.T @ x, slope.sum(0)])


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def test_a_switch_hands_on_the_weights_and_the_batches():
    whole, split = (train(optimizer=spec, steps=40, **SMALL) for spec in ("gd", "gd:until=0.3 then gd"))
    assert split.loss.tolist() == whole.loss.tolist()
    adam, switched = (train(optimizer=spec, steps=40, **SMALL) for spec in ("adam", "adam:until=0.3 then gd"))
    assert np.flatnonzero(adam.loss != switched.loss)[0] == 13  # step 13 is the first by gd, and 14 shows it


def test_each_rule_follows_its_schedule_over_its_own_stretch():
    training = Training(Recipe(optimizer="adam:until=0.2 then gd:eta=0.4,schedule=cosine", steps=50, **SMALL))
    etas = []
    while not training.over:
        training.advance(at_most=1)
        etas.append(training.progress().eta)
    assert etas == pytest.approx(
        [0.001] * 10 + [0.2 * (1 + math.cos(math.pi * t / 40)) for t in range(40)], abs=1e-6
    )


def test_an_eta_for_each_layer_scales_that_layers_step():
    def first_step(eta):
        start, end = (shot.weights for shot in train(optimizer=f"gd:eta={eta}", steps=1, **SMALL).snapshots)
        return [np.abs(after.w - before.w).sum() for before, after in zip(start, end, strict=True)]

    assert np.divide(first_step("0.2/0.05"), first_step("0.1")) == pytest.approx([2, 0.5], rel=1e-3)


@pytest.mark.parametrize("name", ["lbfgs", "cg-pr"])
def test_a_line_search_takes_the_textbook_direction_on_the_whole_set(name):
    run = train("mlp:", name, steps=2)
    (e0, g0), (e1, g1) = (softmax_regression(shot.weights) for shot in run.snapshots[:2])
    s, second = np.diff([flat(shot.weights) for shot in run.snapshots], axis=0)
    y = g1 - g0
    if name == "cg-pr":
        expected = -g1 - (g1 @ y) / (g0 @ g0) * g0
    else:
        q = g1 - y * (s @ g1) / (s @ y)
        expected = -((q - s * (y @ q) / (s @ y)) * (s @ y) / (y @ y) + s * (s @ g1) / (s @ y))
    assert run.loss == pytest.approx([e0, e1], rel=1e-4)
    assert [cosine(s, -g0), cosine(second, expected)] == pytest.approx([1, 1], abs=1e-4)
    assert run.recipe.batch == 55_000
    assert run.loss_images[-1] >= 3 * 55_000


def test_lenet5_trains_and_shows_its_five_layers():
    run = train(
        "lenet5", "adam:eta=0.003", batch=16, steps=150, init="he", scaling="normalised", validation=False
    )
    assert run.test_accuracy > 0.85
    assert (len(run.layers().outputs), len(run.layers().gradient_sizes)) == (4, 5)


@pytest.mark.parametrize(
    ("name", "reference"),
    [("glorot", jax.nn.initializers.glorot_uniform), ("he", jax.nn.initializers.he_uniform)],
)
def test_first_weights_span_the_range_of_jaxs_initialisers(name, reference):
    layers = first_weights(parse_network("lenet5"), parse_initialisation(name), np.random.default_rng(0))
    for layer, shape in ((layers[1], (5, 5, 6, 16)), (layers[2], (400, 120))):
        expected = np.abs(reference()(jax.random.key(0), shape)).max()
        assert np.abs(layer.w).max() == pytest.approx(expected, rel=0.01)


def test_zero_weights_never_learn_and_pass_back_no_gradient():
    run = train(init="zeros", steps=60, **SMALL)
    assert (run.status, run.layers().gradient_sizes) == ("stalled", [0, 0])


@pytest.mark.parametrize(
    ("scaling", "measure", "expected"),
    [
        ("raw", (np.min, np.max), (0, 255)),
        ("normalised", (np.min, np.max), (-1, 1)),
        ("standardised", (np.mean, np.std), (0, 1)),
    ],
)
def test_pixels_reach_the_first_layer_on_the_chosen_scale(scaling, measure, expected):
    pixels = np.asarray(load_digits("validation").images) / np.float32(255)
    inputs = parse_network("mlp:", scaling=scaling).scores(
        [jax.tree.map(np.float32, Layer(np.eye(784), 0))], pixels
    )
    assert [statistic(np.asarray(inputs)) for statistic in measure] == pytest.approx(expected, abs=0.02)


def test_shuffling_decides_the_order_of_each_epoch():
    labels = np.arange(30) % 3
    always, once, never, by_digit = (
        Batches(labels, 30, np.random.default_rng(0), shuffle).deal(2).tolist()
        for shuffle in ("always", "once", "never", "sorted")
    )
    assert always[1] != always[0] == once[0] == once[1] != never[0] == never[1] == list(range(30))
    assert labels[by_digit[1]].tolist() == sorted(labels)


@given(total=st.integers(1, 10_000_000), share=st.floats(0.02, 1))
def test_a_path_keeps_a_bounded_number_of_snapshots_wherever_it_stops(total, share):
    end, step, path = math.ceil(share * total), 0, Path(total, [0])
    while step < end:
        step = min(path.next_step(after=step), end)
        path.offer(step, [step])
    steps = [shot.step for shot in path.up_to(end, [end])]
    assert steps == sorted({0, *steps, end})
    assert min(end / 2, 7) <= len(steps) <= MAX_SNAPSHOTS


def test_a_snapshot_holds_the_weights_of_its_step():
    run = train(optimizer="gd", steps=400, **SMALL)
    assert len(run.snapshots) == 15
    for step, weights in (run.snapshots[5], run.snapshots[-1]):
        np.testing.assert_array_equal(flat(weights), flat(train(optimizer="gd", steps=step, **SMALL).weights))


def test_the_finder_reports_the_validation_loss_of_real_runs_with_eta_held_constant():
    found = find_eta("mlp:", "gd:schedule=cosine", steps=20)
    run = train("mlp:", f"gd:eta={found.best}", steps=20)
    assert min(found.loss) == pytest.approx(
        softmax_regression(run.snapshots[-1].weights, "validation")[0], rel=1e-4
    )
    assert found.etas[0] < found.best < found.etas[-1]
    with pytest.raises(InputError, match="has no η"):
        find_eta("mlp:", "lbfgs")
