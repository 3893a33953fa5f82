import json
import subprocess
import sys
from itertools import cycle

import jax
import numpy as np
import pytest
from cachetools import LRUCache
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError, caching, train
from errorscape.experiments.training import run as training_run
from errorscape.experiments.training.batches import Batches
from errorscape.experiments.training.curve import Curve, smoothed
from errorscape.experiments.training.method import rules_of
from errorscape.experiments.training.recipe import Recipe
from errorscape.experiments.training.run import Training
from errorscape.experiments.training.verdict import judge_loss
from errorscape.networks import load_digits
from errorscape.optimizers import PerWeightRule

SMALL = {"model": "mlp:32", "batch": 250}


def test_the_defaults_reach_98_percent():
    trained = train()
    assert trained.test_accuracy >= 0.98
    assert trained.status == "converged"


@pytest.mark.parametrize("name", rules_of(PerWeightRule))
def test_every_per_weight_rule_learns_with_its_default_settings(name):
    assert train(optimizer=name, steps=150, **SMALL).validation_accuracy[-1] > 0.7


def test_the_adaptive_schedule_follows_whole_epochs():
    def eta_by_epoch(eta):
        training = Training(Recipe(optimizer=f"gd:eta={eta},schedule=adaptive", epochs=6, **SMALL))
        etas = {}
        while not training.over:
            training.advance(at_most=11)
            etas.setdefault(training.steps // 220, training.progress().eta)
        return [etas[epoch] for epoch in range(6)]

    assert eta_by_epoch(0.01) == pytest.approx([0.01 * 1.05**gains for gains in (0, 0, 1, 2, 3, 4)])
    assert eta_by_epoch(30)[-1] < 30


@pytest.mark.parametrize("optimizer", ["momentum:schedule=cosine", "adam:schedule=adaptive then gd"])
def test_the_result_does_not_depend_on_where_chunks_end(optimizer):
    def run(sizes):
        training = Training(Recipe(optimizer=optimizer, steps=700, **SMALL))
        while not training.over:
            training.advance(at_most=next(sizes))
        trained = training.finish()
        return trained.loss.tolist(), trained.validation_accuracy, trained.weights[0].w.tolist()

    assert run(cycle([1, 7, 2, 13])) == run(cycle([1000]))


def test_a_seed_decides_the_result():
    first, again, other = (train(steps=60, seed=seed, **SMALL) for seed in (5, 5, 6))
    assert first.loss.tolist() == again.loss.tolist() != other.loss.tolist()
    np.testing.assert_array_equal(first.weights[0].w, again.weights[0].w)


def test_new_settings_seeds_and_lengths_compile_nothing(compilations):
    train("mlp:11", "momentum", steps=5)
    assert compilations
    compilations.clear()
    training = Training(Recipe(model="mlp:11", optimizer="momentum:eta=1,schedule=step", epochs=0.3, seed=4))
    training.advance()
    training.advance(training.rule.adjusted({"eta": 0.02, "gamma": 0}), at_most=3)
    training.finish()
    assert not compilations


def test_a_lecture_of_races_does_not_push_training_programs_out(compilations, monkeypatch):
    train(steps=5, **SMALL)
    monkeypatch.setattr(caching.LOADED, "_things", LRUCache(1))
    compilations.clear()
    train(steps=5, **SMALL)
    assert not compilations


def test_a_moved_setting_acts_from_the_marked_step_and_a_drag_makes_one_mark():
    training = Training(Recipe(optimizer="momentum:eta=0.05", steps=1000, **SMALL))
    while training.steps < 40:
        training.advance(at_most=1)
    for values in ({"eta": 0.2}, {"gamma": 0.5}, {"eta": 0.3}):
        training.advance(training.rule.adjusted(values), at_most=2)
    assert training.progress().eta == pytest.approx(0.3)
    while training.steps < 100:
        training.advance(at_most=1)
    training.advance(training.rule.adjusted({"eta": 0.1}))
    assert training.progress().changes == ((40, {"eta": 0.3, "gamma": 0.5}), (100, {"eta": 0.1}))


def test_the_test_images_are_read_once_at_the_end(monkeypatch):
    read = []
    monkeypatch.setattr(training_run, "load_digits", lambda part: read.append(part) or load_digits(part))
    train(steps=40, **SMALL)
    assert read.index("test") == len(read) - 1


def test_test_results_match_numpy():
    trained = train(steps=100, **SMALL)
    (w1, b1), (w2, b2) = [map(np.asarray, layer) for layer in trained.weights]
    images, labels = map(np.asarray, load_digits("test"))
    scores = np.maximum(images / 255 @ w1.T + b1, 0) @ w2.T + b2
    guesses = scores.argmax(axis=1)
    assert trained.test_accuracy == pytest.approx((guesses == labels).mean(), abs=2e-4)
    expected, _, _ = np.histogram2d(labels, guesses, bins=np.arange(11))
    np.testing.assert_allclose(trained.test.confusion, expected, atol=1)
    surprise = np.log(np.exp(scores).sum(axis=1)) - scores[range(10_000), labels]
    assert trained.test.worst_mistakes(5).tolist() == np.argsort(-surprise)[:5].tolist()


def test_a_run_that_overflows_says_so_and_keeps_its_curve():
    trained = train(optimizer="momentum:eta=1e12", steps=500, **SMALL)
    assert (trained.status, trained.test_accuracy) == ("diverged", None)
    assert 0 < trained.steps == len(trained.loss) < 500
    assert trained.loss[0] == pytest.approx(np.log(10), abs=0.1)
    json.dumps(trained.as_dict(), allow_nan=False)


@pytest.mark.parametrize(("eta", "status"), [(100, "diverged"), (1e-9, "stalled"), (0.01, "moving")])
def test_real_runs_get_the_right_verdict(eta, status):
    assert train(optimizer=f"momentum:eta={eta}", steps=200, **SMALL).status == status


@pytest.mark.parametrize(("level", "status"), [(0.001, "converged"), (0.3, "levelled"), (30, "oscillating")])
def test_a_level_loss_is_judged_by_its_height(level, status):
    loss = level * np.random.default_rng(0).uniform(0.95, 1.05, 600)
    assert judge_loss(loss).status == status


def test_float64_mode_in_a_notebook_changes_nothing():
    expected = train(steps=20, **SMALL).loss.tolist()
    with jax.enable_x64(True):
        assert train(steps=20, **SMALL).loss.tolist() == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"optimizer": "momentum:eta=-1"}, "eta .* must be a number"),
        ({"optimizer": "adma"}, "Did you mean adam"),
        ({"model": "mlp:300", "optimizer": "newton"}, "Newton's matrix would take 228 GB"),
        ({"model": "mlp:300", "optimizer": "bfgs"}, "BFGS's matrix would take 228 GB"),
        ({"model": "mlp:300", "optimizer": "lm"}, "matrix would take 228 GB"),
        ({"model": "mlp:300", "optimizer": "diagonal-newton"}, "238,510 passes"),
        ({"model": "mlp:300", "optimizer": "nelder-mead"}, "searches by trial"),
        ({"model": "mlp:5000", "optimizer": "lbfgs"}, "L-BFGS would take .* GB"),
        ({"optimizer": "lbfgs", "batch": 64}, "needs the full batch"),
        ({"optimizer": "gd:starts=3"}, "starts works only"),
        ({"optimizer": "gd then adam:weight_noise=1"}, "weight_noise works only"),
        ({"optimizer": "cg-pr:gradient_noise=1"}, "gradient_noise works only"),
        ({"optimizer": "gd:eta=0.1/0.2"}, "2 step sizes.*3"),
        ({"optimizer": "gd:eta=0.1/-1/0.1"}, "eta .* must be a number"),
        ({"optimizer": "adam:until=0.5"}, "needs a rule to take over"),
        ({"optimizer": "adam then"}, "no optimizer ''"),
        ({"optimizer": "gd:until=0.6 then adam:until=0.3 then gd"}, "ends before it starts"),
        ({"optimizer": "gd then gd then gd then gd"}, "at most 3"),
        ({"model": "lenet"}, "Give lenet5"),
        ({"init": -1}, "Choose from: uniform"),
        ({"scaling": "standardized"}, "Did you mean standardised"),
        ({"shuffle": "often"}, "Choose from: always"),
        ({"activation": "rellu"}, "Did you mean relu"),
        ({"model": "mlp:100000,100000"}, "too large"),
        ({"batch": 0}, "batch"),
        ({"batch": 60_000}, "55,000"),
        ({"epochs": float("nan")}, "epochs"),
        ({"epochs": 1000, "batch": 1}, "fewer epochs"),
        ({"epochs": 1, "steps": 1}, "only one"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_names_the_cause(options, words):
    with pytest.raises(InputError, match=words):
        train(**options)


def test_training_needs_no_streamlit():
    code = "import sys; sys.modules['streamlit'] = None; import errorscape; errorscape.train('mlp:', steps=1)"
    subprocess.run([sys.executable, "-c", code], check=True)


@given(images=st.integers(1, 40), size=st.integers(1, 40), seed=st.integers(0, 9))
def test_each_epoch_sees_each_image_once(images, size, seed):
    batches = Batches(np.zeros(images), size, np.random.default_rng(seed))
    epochs = np.concatenate([batches.deal(1) for _ in range(images)]).reshape(size, images)
    assert (np.sort(epochs) == np.arange(images)).all()


def test_the_curve_holds_the_mean_loss_between_reports():
    curve = Curve(total_steps=1800)
    for chunk in ([1, 2], [3, 4, 5, 9], [7]):
        curve.extend(np.array(chunk))
    assert (curve.report_steps.tolist(), curve.loss.tolist()) == ([3, 6, 7], [2, 6, 7])


def test_smoothing_averages_the_last_twenty_reports_and_recovers_from_a_spike():
    loss = np.r_[1e30, np.arange(1.0, 200)]
    assert smoothed(loss)[[0, -1]].tolist() == [1e30, np.mean(range(180, 200))]
