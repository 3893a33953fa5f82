"""Many starts, noise and budgets, and what the page shows of a global search."""

import numpy as np
import pytest
from pytest import approx

from errorscape import InputError, race
from errorscape.experiments.drawing.flocks import flocks, gauge
from errorscape.experiments.drawing.inspector import explain
from errorscape.experiments.drawing.seen import blurred, seen_heights, seen_key, seen_minima
from errorscape.experiments.link import from_link, to_link
from errorscape.experiments.mapping.success import success_curve
from errorscape.experiments.scene import Scene
from errorscape.experiments.training.recipe import Recipe
from errorscape.surfaces import find_surface

RASTRIGIN = find_surface("rastrigin")()


def test_a_budget_lifts_the_default_steps_and_a_schedule_spans_it():
    (run,) = race("rosenbrock", "gd:schedule=cosine,eta=0.001", budget=4000)
    assert (run.steps, run.evaluations) == (4000, 4000)
    assert run.descent["eta"][2000] == approx(0.0005)
    assert race("rosenbrock", "gd", budget=4000, steps=7)[0].steps == 7


def test_seed_and_budget_travel_in_a_link_unless_they_are_the_defaults():
    scene = from_link(to_link(Scene(optimizers=["gd"], budget=700, seed=9)))
    assert (scene.steps, scene.budget, scene.seed) == (None, 700, 9)
    assert not any(word in to_link(Scene()) for word in ("seed", "budget"))


def test_many_starts_pick_the_best_and_count_every_evaluation():
    # The left well is the deeper, and its basin ends at x = 0.0754, so it holds 52% of the domain.
    wells = {"formula": "(x^2 - 1)^2 + 0.3x + y^2", "domain": (-2, 2, -1, 1), "start": (1.5, 0.5)}
    (run,) = race(optimizers="gd:eta=0.02,starts=100", steps=2000, **wells)
    members = run.descent.members
    assert members[0].path[0] == approx([1.5, 0.5])
    assert run.path[-1, 0] < 0
    assert run.as_dict()["global_share"] == np.mean([one.path[0, 0] < 0.0754 for one in members])
    assert run.evaluations == sum(one.steps for one in members)


@pytest.mark.parametrize("noise", ["weight_noise", "gradient_noise"])
def test_noise_on_a_bowl_has_the_variance_of_theory(noise):
    # w ← (1 − η) w − η σ ξ settles at a variance of η σ² / (2 − η).
    (run,) = race("bowl", f"gd:eta=0.5,{noise}=0.3", steps=20_000)
    assert run.path[100:].var(axis=0) == approx(0.5 * 0.09 / 1.5, rel=0.05)
    assert run.message.startswith("Jittering")


@pytest.mark.parametrize("key", ["starts", "weight_noise", "gradient_noise"])
def test_training_refuses_what_it_would_ignore(key):
    with pytest.raises(ValueError, match=f"{key} works only in a race"):
        Recipe(optimizer=f"adam:{key}=2")


def test_too_many_steps_in_all_are_refused():
    with pytest.raises(InputError, match="fewer starts"):
        race("bowl", "gd:starts=100", steps=1_000_000)


@pytest.mark.parametrize("sigma", [0.005, 0.02, 0.03, 0.2, 2])
def test_blurred_rastrigin_has_its_closed_form(sigma):
    x, y, errors = blurred(RASTRIGIN, RASTRIGIN.domain, sigma)
    across, up = (
        10 + w**2 + sigma**2 - 10 * np.exp(-2 * (np.pi * sigma) ** 2) * np.cos(2 * np.pi * w) for w in (x, y)
    )
    assert np.abs(errors - across - up[:, None]).max() < 0.002


def test_the_shallow_minima_melt_away():
    sharp, melted = (seen_minima(*blurred(RASTRIGIN, RASTRIGIN.domain, sigma)) for sigma in (0.05, 0.6))
    assert (len(sharp), sum(low.is_global for low in sharp)) == (121, 1)
    assert [low[:2] for low in melted] == [approx((0, 0))]


def test_a_homotopy_shows_its_bowl_first_and_the_error_last():
    (run,) = race("rastrigin", "homotopy")
    x, y, errors = seen_heights(run, RASTRIGIN, RASTRIGIN.domain, 0)
    assert errors / errors.max() == approx((x**2 + y[:, None] ** 2) / (2 * 5.12**2))
    assert seen_key(run, run.steps) is seen_heights(run, RASTRIGIN, RASTRIGIN.domain, run.steps) is None
    assert gauge(run)[1][[0, -1]] == approx([0, 1])


@pytest.mark.parametrize(
    "spec",
    ["monte-carlo", "annealing", "multi-simplex", "tabu", "homotopy", "genetic", "gd:starts=50,eta=1e-7"],
)
def test_flocks_of_a_long_run_stay_small_and_cover_it(spec):
    (run,) = race("rastrigin", spec, steps=10_000)
    shown = flocks(run, RASTRIGIN)
    assert 0 < sum(flock.points.nbytes for flock in shown) < 200_000
    assert all(len(flock.points) * flock.stride >= run.steps for flock in shown)


def test_every_simplex_stays_on_screen_while_another_moves():
    (run,) = race("rastrigin", "multi-simplex:simplices=3", steps=20)
    frames = flocks(run, RASTRIGIN)[0].points.reshape(-1, 3, 6)
    assert np.isfinite(frames[:5]).all(axis=2).sum(axis=1).tolist() == [0, 1, 2, 3, 3]
    assert ((frames[4:] != frames[3:-1]).any(axis=2).sum(axis=1) == 1).all()


def test_the_inspector_explains_a_rejected_leap_and_then_the_polish():
    (run,) = race("rastrigin", "annealing:polish=bfgs", budget=300)
    record = run.descent.exploration
    rejected = explain(run, RASTRIGIN, int(record["accepted"].argmin()))
    assert "reject" in rejected.remarks[-1]
    polishing = explain(run, RASTRIGIN, record.steps)
    assert "polish by BFGS" in polishing.remarks[0]
    assert polishing.marks[0].points == approx(run.path[record.steps : record.steps + 2])


def test_the_price_of_being_global():
    scene = Scene(surface="rastrigin", optimizers=["bfgs", "annealing:polish=bfgs"])
    local, searching = (success_curve(scene, rule) for rule in scene.rules)
    assert local.budgets[[0, -1]] == approx([10, 5000])
    assert max(local.rates.max(), searching.rates[0]) < 0.2
    assert searching.rates[-1] > 0.9
