import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, log_softmax

from errorscape import InputError
from errorscape.networks import ACTIVATIONS, MLP, cross_entropy, parse_model

BY_HAND = {
    "relu": lambda x: np.maximum(x, 0),
    "leaky-relu": lambda x: np.where(x > 0, x, 0.01 * x),
    "tanh": np.tanh,
    "sigmoid": expit,
}


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_scores_match_numpy(activation):
    random = np.random.default_rng(0)
    network = MLP((7, 5), activation)
    weights = [
        layer._replace(b=random.normal(size=layer.b.shape)) for layer in network.initial_weights(random)
    ]
    x = random.random((3, 784))
    (w1, b1), (w2, b2), (w3, b3) = [map(np.asarray, layer) for layer in weights]
    f = BY_HAND[activation]
    expected = f(f(x @ w1.T + b1) @ w2.T + b2) @ w3.T + b3
    np.testing.assert_allclose(network.scores(weights, x), expected, atol=1e-5)


def test_cross_entropy_matches_scipy_even_for_huge_scores():
    scores = np.random.default_rng(0).normal(size=(4, 10)) * [[1], [10], [1e3], [1e6]]
    labels = np.array([3, 0, 9, 5])
    expected = -log_softmax(scores, axis=1)[range(4), labels].mean()
    assert cross_entropy(scores.astype(np.float32), labels) == pytest.approx(expected, rel=1e-5)


def test_first_weights_are_uniform_within_one_over_root_d():
    for (w, b), inputs in zip(MLP((400,)).initial_weights(np.random.default_rng(0)), (784, 400), strict=True):
        assert np.abs(w).max() == pytest.approx(inputs**-0.5, rel=0.01)
        assert np.std(w) == pytest.approx((3 * inputs) ** -0.5, rel=0.03)
        assert not b.any()


@pytest.mark.parametrize(
    ("spec", "count"), [("mlp:300,100", 266_610), (" MLP: 300 100", 266_610), ("mlp:", 7850)]
)
def test_weights_are_counted_with_their_biases(spec, count):
    assert parse_model(spec).weight_count == count


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("resnet", "no model 'resnet'"),
        ("mlp:0", "cannot have '0' units"),
        ("mlp:-5", "cannot have '-5' units"),
        ("mlp:3.5", "cannot have '3.5' units"),
        ("mlp:" + "9" * 5000, "cannot have"),
        ("mlp:" + "8," * 13, "at most 12"),
    ],
)
def test_a_bad_model_is_refused_with_the_reason(spec, words):
    with pytest.raises(InputError, match=words):
        parse_model(spec)


@given(st.text("0123456789, -.e²٣x", max_size=12))
def test_any_text_gives_the_layers_typed_or_a_message(layers):
    try:
        network = parse_model(f"mlp:{layers}")
    except InputError:
        return
    assert min(network.widths) >= 1
    assert list(network.hidden) == [int(width) for width in layers.replace(",", " ").split()]
