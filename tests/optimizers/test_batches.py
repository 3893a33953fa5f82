"""Descent by single cases and mini-batches, against a loop written out in NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError, race
from errorscape.experiments.drawing.seen import batch_at, seen_heights

DATA = np.array([[1, 1], [2, 2.5], [3, 2], [4, 4], [5, 3.5], [0.5, 0], [1.5, 2]])


def run_of(optimizer, steps=21, seed=0):
    return race("linear-neuron", optimizer, points=DATA, start=(-1, 2), steps=steps, seed=seed)[0]


def by_hand(batches, eta, gamma):
    path, step = [np.array([-1.0, 2.0])], 0
    for batch in batches:
        u, t = DATA[list(batch)].T
        miss = path[-1][0] * u + path[-1][1] - t
        step = gamma * step - eta * np.array([np.mean(2 * miss * u), np.mean(2 * miss)])
        path.append(path[-1] + step)
    return np.array(path)


@pytest.mark.parametrize("size", [1, 3, 7, 50])
def test_a_fixed_order_goes_round_the_cases(size):
    run = run_of(f"momentum:eta=0.01,gamma=0.5,batch={size},order=fixed")
    epoch = [range(first, min(first + size, 7)) for first in range(0, 7, size)]
    assert run.path == pytest.approx(by_hand((21 * epoch)[:21], 0.01, 0.5))
    assert run.loss == pytest.approx(((run.path @ [DATA[:, 0], np.ones(7)] - DATA[:, 1]) ** 2).mean(axis=1))


@given(st.integers(1, 7), st.integers(0, 2**32 - 1))
def test_a_random_order_deals_every_case_once_an_epoch(size, seed):
    run, turns = run_of(f"momentum:eta=0.01,gamma=0.5,batch={size}", seed=seed), -(-7 // size)
    batches = [batch_at(run, step) for step in range(21)]
    for first in range(0, 22 - turns, turns):
        assert sorted(sum(batches[first : first + turns], ())) == list(range(7))
    assert run.path == pytest.approx(by_hand(batches, 0.01, 0.5))


def test_the_order_changes_with_the_epoch_and_the_seed_alone():
    first, again, other = (run_of("momentum:eta=0.001,batch=1", seed=seed) for seed in (1, 1, 2))
    assert (first.path == again.path).all() and (first.path != other.path).any()
    assert len({tuple(batch_at(first, 7 * epoch + turn) for turn in range(7)) for epoch in range(3)}) == 3


def test_single_cases_jitter_unless_one_line_fits_them_all():
    optimizer = "momentum:eta=0.02,gamma=0,batch=1"
    assert run_of(optimizer, steps=3000).message.startswith("Jittering around")
    (exact,) = race("linear-neuron", optimizer, points="0,1;1,2;3,4", steps=3000)
    assert exact.status == "converged" and exact.path[-1] == pytest.approx([1, 1], abs=1e-4)


def test_a_batch_s_own_surface_keeps_the_scale_of_all_the_cases():
    runs = race("linear-neuron:scaling=standardised", "momentum:batch=2,order=fixed", points=DATA, steps=5)
    x, y, errors = seen_heights(runs[0], runs.scene.ground, runs.scene.ground.domain, step=1)
    u = (DATA[2:4, 0] - DATA[:, 0].mean()) / DATA[:, 0].std()
    assert errors[30, 170] == pytest.approx(np.mean((x[170] * u + y[30] - DATA[2:4, 1]) ** 2))


@pytest.mark.parametrize(
    ("surface", "optimizer", "words"),
    [
        ("linear-neuron", "bfgs:batch=2", "needs the full batch"),
        ("bowl", "gd:batch=2", "no cases"),
        ("sigmoid-neuron:loss=cross-entropy", "lm", "squared error"),
    ],
)
def test_what_cannot_run_says_why(surface, optimizer, words):
    with pytest.raises(InputError, match=words):
        race(surface, optimizer)
