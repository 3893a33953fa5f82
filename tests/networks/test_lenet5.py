import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

from errorscape.networks import ACTIVATIONS, cross_entropy, lenet5, load_digits
from errorscape.networks.convolution import convolve_and_pool
from errorscape.networks.lenet5 import LeNet5


def lax_convolution(maps, kernels, padding):
    """Maps are (image, channel, row, column)."""
    squares = kernels.reshape(len(kernels), 5, 5, -1)
    return lax.conv(maps, squares.transpose(0, 3, 1, 2), (1, 1), padding)


def lax_pool(maps):
    return lax.reduce_window(maps, -jnp.inf, lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")


def textbook_scores(activate, weights, x):
    x = x.reshape(-1, 1, 28, 28)
    for (w, b), padding in zip(weights[:2], ("SAME", "VALID"), strict=True):
        x = lax_pool(activate(lax_convolution(x, w, padding) + b[:, None, None]))
    x = x.reshape(len(x), -1)
    for w, b in weights[2:4]:
        x = activate(x @ w.T + b)
    return x @ weights[4].w.T + weights[4].b


def assert_same(ours, theirs):
    for mine, reference in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        assert np.abs(reference).max() > 0
        np.testing.assert_allclose(mine, reference, atol=1e-12)


@pytest.fixture(autouse=True)
def in_float64():
    # In float32, rounding now and then picks another winner of a near tie.
    with jax.enable_x64(True):
        yield


def test_it_has_lecuns_61706_weights():
    weights = LeNet5().initial_weights(np.random.default_rng(0))
    assert sum(array.size for array in jax.tree.leaves(weights)) == LeNet5().weight_count == 61_706


@pytest.mark.parametrize(
    ("activation", "images", "largest_piece"),
    [("relu", 1, 1024), ("tanh", 33, 1024), ("sigmoid", 7, 3), ("leaky-relu", 2, 1024)],
    ids=["one image", "unequal halves", "padded pieces", "leaky"],
)
def test_scores_and_gradients_on_mnist_match_lax_conv(activation, images, largest_piece, monkeypatch):
    monkeypatch.setattr(lenet5, "LARGEST_PIECE", largest_piece)
    network, random = LeNet5(activation), np.random.default_rng(1)
    # Biases that are not zero lift MNIST's blank regions above the ReLU, where all four sums tie.
    weights = jax.tree.map(lambda w: random.normal(0, 0.1, w.shape), network.initial_weights(random))
    pixels, labels = (np.asarray(part)[:images] for part in load_digits("test"))

    def measured(scores):
        def error(weights):
            answers = scores(weights, pixels / 255)
            return cross_entropy(answers, labels), answers

        return jax.jit(jax.grad(error, has_aux=True))(weights)

    reference = measured(lambda weights, x: textbook_scores(ACTIVATIONS[activation].apply, weights, x))
    assert_same(measured(network.scores), reference)


def test_a_tie_between_different_windows_goes_to_the_first_as_in_lax():
    random = np.random.default_rng(2)
    maps, kernels = random.integers(0, 2, (3, 2, 10, 10)) * 1.0, random.integers(-1, 2, (4, 50)) * 1.0
    emphasis = random.normal(size=(3, 4, 3, 3))
    sums = lax_convolution(maps, kernels, "VALID")
    winners = sums == lax_pool(sums).repeat(2, axis=2).repeat(2, axis=3)
    assert winners.sum() > emphasis.size + 10

    def ours(maps, kernels):
        return (emphasis * convolve_and_pool(maps.transpose(1, 2, 3, 0), kernels).transpose(3, 0, 1, 2)).sum()

    def theirs(maps, kernels):
        return (emphasis * lax_pool(lax_convolution(maps, kernels, "VALID"))).sum()

    assert_same(*(jax.jit(jax.value_and_grad(total, (0, 1)))(maps, kernels) for total in (ours, theirs)))


def test_the_gradient_of_a_huge_batch_holds_only_one_piece_at_a_time():
    network, images = LeNet5(), jax.ShapeDtypeStruct((20_000, 784), np.float32)
    gradient = jax.jit(jax.grad(lambda weights, x: network.scores(weights, x).sum()))
    memory = gradient.lower(network.weight_shapes, images).compile().memory_analysis()
    assert memory.temp_size_in_bytes < 500e6  # all the first layer's windows alone would take 564 MB
