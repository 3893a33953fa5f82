import pytest

from errorscape import race, tune
from errorscape.experiments.mapping.maps import settings_map
from errorscape.experiments.mapping.tuning import _steadiest


def test_tuning_a_quadratic_finds_what_theory_does():
    gd, momentum = tune("valley", ["gd:eta=0.001", "momentum:gamma=0.1"], steps=1000)
    assert gd.run.rule.eta == pytest.approx(2 / 51, rel=0.03)
    assert momentum.run.rule.eta == pytest.approx(4 / (1 + 50**0.5) ** 2, rel=0.1)
    assert momentum.run.rule.gamma == pytest.approx(((50**0.5 - 1) / (50**0.5 + 1)) ** 2, abs=0.06)


def test_the_tuned_spec_is_short_and_gives_the_run_reported():
    (tuned,) = tune("rosenbrock", "lm")
    (again,) = race("rosenbrock", tuned.spec)
    assert again.evaluations == tuned.run.evaluations < tuned.before.evaluations
    assert all(value == float(f"{value:.3g}") for value in (again.rule.mu, again.rule.k))
    assert f"{again.steps} steps" in tuned.report


def test_a_global_minimum_beats_a_quicker_local_one():
    (tuned,) = tune("local-minima", "momentum:eta=0.3,gamma=0.02")
    assert not tuned.before.verdict.minimum.is_global
    assert tuned.run.verdict.minimum.is_global
    assert tuned.run.steps > tuned.before.steps


def test_settings_that_cannot_be_beaten_stay():
    (tuned,) = tune("valley:condition=1", "gd:eta=1")
    assert (tuned.spec, tuned.run.steps) == ("gd:eta=1", 1)
    assert "keeps its settings" in tuned.report


def test_where_nothing_converges_the_lowest_error_wins():
    (tuned,) = tune("valley", "gd:eta=1", steps=20)
    assert (tuned.before.status, tuned.run.status) == ("diverged", "moving")
    assert tuned.run.loss[-1] < race("valley", "gd:eta=0.03", steps=20)[0].loss[-1]


def test_a_lucky_cell_among_failures_is_passed_over():
    drawn = settings_map("valley", "momentum", size=32)
    steady = _steadiest(drawn)
    drawn.cells.ending[3, 3], drawn.cells.evaluations[3, 3] = 0, 1
    assert _steadiest(drawn) == steady


def test_a_random_rule_is_tuned_for_seeds_that_it_has_not_seen():
    (tuned,) = tune("bowl", "gd:eta=0.002,gradient_noise=0.1")
    for seed in (100, 101, 102):
        before, after = race("bowl", [tuned.before.optimizer, tuned.spec], seed=seed)
        assert after.loss[-1] < before.loss[-1] / 100
