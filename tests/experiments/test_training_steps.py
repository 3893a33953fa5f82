"""The compiled loop, against backpropagation written out in NumPy and against optax."""

import jax
import numpy as np
import optax
import pytest
from scipy.special import softmax

from errorscape.experiments.training.gradient import LARGEST_PIECE, error_and_gradient
from errorscape.experiments.training.layers import IMAGES, look_inside
from errorscape.experiments.training.steps import chunk_capacity, compile_program
from errorscape.networks import MLP, load_digits
from errorscape.optimizers import parse_rule

NETWORK, BATCH, STEPS = MLP((16,), "tanh"), 32, 12
BATCHES = np.random.default_rng(0).integers(55_000, size=(chunk_capacity(BATCH), BATCH), dtype=np.int32)


def first_weights():
    return NETWORK.initial_weights(np.random.default_rng(1))


def ours(spec, steps=STEPS, layer_factors=(1, 1)):
    rule = parse_rule(spec)
    program = compile_program(NETWORK, rule.name, BATCH)
    state = program.first_state(rule, first_weights(), steps, np.float32(layer_factors))
    state, losses = program.take_steps(rule, state, load_digits("training"), BATCHES, steps)
    return state, np.asarray(losses)[:steps]


def backpropagate(arrays, batch):
    w1, b1, w2, b2 = (np.asarray(array, float) for array in arrays)
    images, labels = (np.asarray(part)[batch] for part in load_digits("training"))
    x = images / 255
    hidden = np.tanh(x @ w1.T + b1)
    p = softmax(hidden @ w2.T + b2, axis=1)
    outer = (p - np.eye(10)[labels]) / len(x)
    inner = (outer @ w2) * (1 - hidden**2)
    return -np.log(p[range(len(x)), labels]).mean(), [
        inner.T @ x,
        inner.sum(0),
        outer.T @ hidden,
        outer.sum(0),
    ]


def reference(optimizer):
    arrays, losses = jax.tree.leaves(first_weights()), []
    memory = optimizer.init(arrays)
    for batch in BATCHES[:STEPS]:
        loss, gradients = backpropagate(arrays, batch)
        moves, memory = optimizer.update([g.astype(np.float32) for g in gradients], memory, arrays)
        arrays = optax.apply_updates(arrays, moves)
        losses.append(loss)
    return arrays, losses


ORACLES = {
    "gd:eta=0.3": optax.sgd(0.3),
    "gd:eta=0.3,schedule=cosine": optax.sgd(optax.cosine_decay_schedule(0.3, STEPS)),
    "gd:eta=0.3,schedule=step": optax.sgd(optax.exponential_decay(0.3, STEPS // 4, 0.5, staircase=True)),
    "gd:eta=0.3,schedule=exponential": optax.sgd(optax.exponential_decay(0.3, STEPS // 4, 0.5)),
    "momentum:eta=0.05,gamma=0.8": optax.sgd(0.05, momentum=0.8),
    "rmsprop:eta=0.001": optax.rmsprop(0.001, eps_in_sqrt=False),
    "adam:eta=0.01": optax.adam(0.01),
    "adamw:eta=0.01,weight_decay=0.5": optax.adamw(0.01, weight_decay=0.5),
}


@pytest.mark.parametrize("spec", ORACLES)
def test_losses_and_weights_match_optax(spec):
    state, losses = ours(spec)
    expected_arrays, expected_losses = reference(ORACLES[spec])
    np.testing.assert_allclose(losses, expected_losses, rtol=1e-4)
    for array, expected in zip(jax.tree.leaves(state.weights), expected_arrays, strict=True):
        np.testing.assert_allclose(array, expected, atol=1e-4)


def test_each_layer_follows_its_own_eta():
    by_layer = optax.partition({"in": optax.adam(0.01), "out": optax.adam(0.002)}, ["in", "in", "out", "out"])
    np.testing.assert_allclose(
        ours("adam:eta=0.01", layer_factors=(1, 0.2))[1], reference(by_layer)[1], rtol=1e-4
    )


def test_a_batch_summed_in_uneven_pieces_has_the_gradient_of_the_whole():
    batch = np.arange(2 * LARGEST_PIECE + 6)
    loss, gradient = jax.jit(error_and_gradient, static_argnums=0)(
        NETWORK, first_weights(), load_digits("training"), batch
    )
    expected_loss, expected = backpropagate(jax.tree.leaves(first_weights()), batch)
    assert loss == pytest.approx(expected_loss, rel=1e-5)
    for array, wanted in zip(jax.tree.leaves(gradient), expected, strict=True):
        np.testing.assert_allclose(array, wanted, atol=1e-6)


def test_the_layers_pictures_show_backpropagations_gradients_and_the_saturated_share():
    weights = [layer._replace(w=40 * layer.w) for layer in first_weights()]
    inside = look_inside(NETWORK, weights)
    _, (first, _, last, _) = backpropagate(jax.tree.leaves(weights), np.arange(IMAGES))
    assert inside.gradient_sizes == pytest.approx([np.sqrt(np.mean(g**2)) for g in (first, last)], rel=1e-3)
    outputs = np.tanh(np.asarray(load_digits("training").images)[:IMAGES] / 255 @ np.asarray(weights[0].w).T)
    (shown,) = inside.outputs
    assert shown.flat == pytest.approx((np.abs(outputs) > 0.96).mean(), abs=1e-3)
    np.testing.assert_allclose(shown.shares, np.histogram(outputs, 20, (-1, 1))[0] / outputs.size, atol=1e-3)


def test_nesterov_reads_the_loss_at_the_look_ahead_point_which_is_optaxs_iterate():
    _, expected = reference(optax.sgd(0.05, momentum=0.9, nesterov=True))
    np.testing.assert_allclose(ours("nag:eta=0.05,gamma=0.9")[1], expected, rtol=1e-4)


def test_momentum_for_rarely_inked_pixels_never_decays_into_slow_denormals():
    state, _ = ours("momentum:eta=0.05,gamma=0.5", steps=600)
    sizes = np.abs(np.asarray(state.memories[0]).astype(float))
    assert sizes[sizes > 0].min() < 1e-30
    assert sizes[sizes > 0].min() >= np.finfo(np.float32).smallest_normal
