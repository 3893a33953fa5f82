import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape.errors import InputError, validated
from errorscape.experiments.teaching.tiny_network import WEIGHTS, TinyNetwork, flow

SMOOTH = {"tanh": math.tanh, "sigmoid": lambda z: 1 / (1 + math.exp(-z))}
NETWORKS = st.builds(
    TinyNetwork,
    activation=st.sampled_from(list(SMOOTH)),
    **dict.fromkeys([*WEIGHTS, "x1", "x2", "target"], st.floats(-2, 2)),
)


def loss_by_hand(n, nudges=(0, 0, 0)):
    """`nudges` are added to the sums of the two hidden units and of the output."""
    h1 = SMOOTH[n.activation](n.w11 * n.x1 + n.w12 * n.x2 + n.b1 + nudges[0])
    h2 = SMOOTH[n.activation](n.w21 * n.x1 + n.w22 * n.x2 + n.b2 + nudges[1])
    return (n.v1 * h1 + n.v2 * h2 + n.c + nudges[2] - n.target) ** 2


def slope(loss_after):
    return pytest.approx((loss_after(1e-6) - loss_after(-1e-6)) / 2e-6, abs=1e-6)


def test_the_forward_pass_is_the_one_worked_by_hand():
    numbers = flow(TinyNetwork())
    assert numbers.sums == pytest.approx([0.5, 0.9])
    assert numbers.activations == pytest.approx([0.4621, 0.7163], abs=1e-4)
    assert (numbers.output, numbers.loss) == pytest.approx((0.1578, 0.7094), abs=1e-4)


@given(NETWORKS)
def test_gradients_and_deltas_match_finite_differences(n):
    numbers = flow(n)
    for key in WEIGHTS:
        moved = lambda by, key=key: n.model_copy(update={key: getattr(n, key) + by})  # noqa: E731
        assert numbers.gradients[key] == slope(lambda by, moved=moved: loss_by_hand(moved(by)))
    assert numbers.deltas[0] == slope(lambda by: loss_by_hand(n, (by, 0, 0)))
    assert numbers.deltas[1] == slope(lambda by: loss_by_hand(n, (0, by, 0)))
    assert numbers.output_delta == slope(lambda by: loss_by_hand(n, (0, 0, by)))


def test_each_step_moves_every_weight_against_its_gradient():
    before, after = flow(TinyNetwork(eta=0.1, steps=2)), flow(TinyNetwork(eta=0.1, steps=3))
    assert after.weights == pytest.approx({k: before.weights[k] - 0.1 * before.gradients[k] for k in WEIGHTS})
    assert after.losses == pytest.approx([*before.losses, loss_by_hand(TinyNetwork(**after.weights))])


@pytest.mark.parametrize(
    ("values", "message"),
    [({"w11": 4}, "from -3 to 3"), ({"steps": 1.5}, "whole number"), ({"activation": "tan"}, "mean tanh")],
)
def test_a_bad_value_is_refused_with_what_would_do(values, message):
    with pytest.raises(InputError, match=message):
        validated(TinyNetwork, values)
