import logging

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError, basin_map, race, settings_map
from errorscape.experiments.mapping.cells import Effort
from errorscape.experiments.mapping.maps import map_basins
from errorscape.experiments.scene import Scene
from errorscape.experiments.theory import fastest_settings

OUTCOMES = {"converged": 1, "diverged": 2, "undefined": 2}
ENDINGS = {"converged": -3, "diverged": -2, "undefined": -2, "saddle": -4, "maximum": -4}


@pytest.mark.parametrize(
    ("surface", "rule", "x", "y", "steps"),
    [
        ("valley", "momentum", "eta", "gamma", 200),
        ("valley", "momentum", "gamma", "eta", 3),
        ("valley", "momentum", "eta", "gamma", 20),
        ("valley", "nag", "gamma", "eta", 700),
        ("valley", "rprop", "a", "b", 300),
        ("valley", "gd:schedule=step", "eta", "stages", 600),
        ("rosenbrock", "lm", "mu", "k", 20),
    ],
)
def test_each_pair_of_settings_ends_as_its_race_does(surface, rule, x, y, steps):
    drawn = settings_map(surface, rule, x=x, y=y, size=14, steps=steps)
    for (row, column), outcome in np.ndenumerate(drawn.outcome):
        spec = drawn.rule.adjusted({x: drawn.x.values[column], y: drawn.y.values[row]}).spelled()
        (run,) = race(surface, spec, steps=steps)
        assert (outcome, drawn.steps[row, column]) == (OUTCOMES.get(run.status, 0), run.steps), spec
    assert len(np.unique(drawn.outcome)) > 1 or steps == 3


@pytest.mark.parametrize(
    ("ground", "rule", "expected"),
    [
        ({"surface": "himmelblau"}, "rprop", {0, 1, 2, 3}),
        ({"surface": "himmelblau"}, "newton", {-4, 0}),
        ({"surface": "local-minima"}, "gd", {0, 5}),
        ({"formula": "x^3 - 3x + y^2", "steps": 150}, "gd:eta=0.05", {-2, 0}),
        ({"formula": "(x - y)^2"}, "gd:eta=0.1", {-3}),
    ],
)
def test_each_start_ends_as_its_race_does(ground, rule, expected):
    drawn = basin_map(optimizer=rule, size=12, **ground)
    ground = {**ground, "domain": drawn.frame} if "formula" in ground else ground
    for (row, column), ending in np.ndenumerate(drawn.ending):
        (run,) = race(optimizers=rule, start=(drawn.x[column], drawn.y[row]), **ground)
        mark = run.verdict.minimum
        assert ending == (drawn.minima.index(mark) if mark else ENDINGS.get(run.status, -1))
        assert drawn.steps[row, column] == run.steps
    assert expected <= set(drawn.ending.flat)


def test_basins_are_those_of_a_numpy_loop():
    drawn = basin_map("local-minima", "gd:eta=0.1", frame=(-5, 3, -2, 4), size=70)
    x, y = np.meshgrid(-5 + (np.arange(70) + 0.5) * 8 / 70, -2 + (np.arange(70) + 0.5) * 6 / 70)
    for _ in range(400):
        x, y = (w - 0.1 * (w / 5 + 2 / 3 * np.sin(4 * w)) for w in (x, y))
    assert (drawn.ending >= 0).all()
    assert np.array(drawn.minima)[drawn.ending, :2] == pytest.approx(np.stack([x, y], axis=-1), abs=1e-4)
    assert drawn.global_share == (np.hypot(x, y) < 1e-4).mean()


def test_cells_beyond_the_second_looks_copy_a_similar_one():
    scene = Scene(surface="himmelblau", optimizers=["newton"])
    few, every = (map_basins(scene, scene.rules[0], None, 32, Effort(second_looks=n)) for n in (6, 2000))
    assert (every.ending == -4).sum() > 300
    assert (few.ending == every.ending).all()


def shrinkage(name, eta, gamma, curvatures=(1, 50)):
    """The largest root of the recurrence x(t+1) = a x(t) − b x(t−1), over the directions."""
    roots = []
    for curvature in curvatures:
        kept = 1 - eta * curvature
        a, b = ((1 + gamma) * kept, gamma * kept) if name == "nag" else (gamma + kept, gamma)
        roots += [np.abs(a + sign * np.sqrt(a**2 - 4 * b + 0j)) / 2 for sign in (1, -1)]
    return np.max(roots, axis=0)


@pytest.mark.parametrize("name", ["momentum", "nag"])
def test_map_and_theory_agree(name):
    drawn = settings_map("valley", name, size=128, steps=1000)
    boundary, best = (line.points for line in drawn.theory)
    assert shrinkage(name, *boundary.T) == pytest.approx(1)
    beyond = drawn.x.values / np.interp(drawn.y.values, boundary[:, 1], boundary[:, 0])[:, None]
    assert (drawn.outcome[beyond > 1.005] == 2).all()
    assert (drawn.outcome[beyond < 0.995] != 2).all()
    assert drawn.best["eta"] == pytest.approx(best[0, 0], rel=0.1)
    assert drawn.best["gamma"] == pytest.approx(best[0, 1], abs=0.05)


@given(st.sampled_from(["gd", "momentum", "nag"]), st.floats(1, 1000))
def test_no_pair_beats_the_best_in_theory(name, condition):
    scene = Scene(surface=f"valley:condition={condition}", optimizers=[name])
    best = {"gamma": 0, **fastest_settings(scene.rules[0], scene.ground)}
    gammas = np.linspace(0, name != "gd", 200)[:, None]
    others = shrinkage(name, np.linspace(0, 4 / condition, 200), gammas, (1, condition))
    assert shrinkage(name, **best, curvatures=(1, condition)) <= others.min() + 1e-6


def test_a_curve_has_the_limit_and_the_best_eta():
    drawn = settings_map("valley:condition=4", "gd")
    boundary, best = (line.points for line in drawn.theory)
    assert drawn.y is None and drawn.steps.shape == (1, 128)
    assert [*boundary[:, 0], best[0, 0]] == pytest.approx([0.5, 0.5, 0.4])
    assert (drawn.outcome[0] == 2).tolist() == (drawn.x.values > 0.5).tolist()


@pytest.mark.parametrize(("surface", "rule"), [("rosenbrock", "lm"), ("valley", "gd:schedule=step")])
def test_there_is_no_theory_where_it_does_not_hold(surface, rule):
    assert settings_map(surface, rule, size=2).theory == []


def test_the_axes_hold_still_while_their_settings_are_dragged():
    one, other = (settings_map("valley", spec, size=4) for spec in ("nag", "nag:eta=3,gamma=0.1"))
    assert (one.x.range, one.y.range) == (other.x.range, other.y.range)
    assert (one.steps == other.steps).all()


@pytest.mark.parametrize("rule", ["momentum", "lm"])
def test_nothing_but_a_new_rule_or_surface_compiles(rule, caplog):
    settings_map("valley", rule, size=3)
    race("valley", rule)
    with jax.log_compiles(), caplog.at_level(logging.WARNING):
        settings_map("valley:condition=7", rule, size=70, steps=33, start=(1, 2))
        settings_map(
            "valley",
            rule,
            size=5,
            x="gamma" if rule == "momentum" else "k",
            y="eta" if rule == "momentum" else "mu",
        )
        basin_map("valley:angle=3", rule, size=9, frame=(0, 1, 2, 3))
        assert "Compiling" not in caplog.text
        jax.jit(lambda x: x + 1)(1)
    assert "Compiling" in caplog.text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": 513}, "at most 262,144 cells"),
        ({"steps": 1_000_000}, "fewer steps"),
        ({"size": 1}, "Bad size"),
        ({"optimizer": "gd:starts=5", "y": "weight_noise", "size": 64}, "each cell is a whole race"),
        ({"x": "gama"}, "Did you mean gamma"),
        ({"x": "schedule"}, "no numeric momentum setting"),
        ({"x": "decay"}, "Add schedule=step"),
        ({"x": "eta", "y": "eta"}, "two different settings"),
        ({"optimizer": "bfgs:search=exact"}, "Map its basins"),
        ({"surface": "plateau", "optimizer": "lm"}, "sum of squares"),
    ],
)
def test_refusals_name_the_way_out(options, words):
    with pytest.raises(InputError, match=words):
        settings_map(**options)


@pytest.mark.parametrize(
    ("rule", "x", "limits"),
    [
        ("annealing:polish=bfgs", None, {"budget": 300, "seed": 3}),
        ("gd:starts=3", "eta", {"seed": 1}),
        ("gd", "gradient_noise", {}),
        ("momentum", "eta", {"budget": 220}),
        ("lm", "mu", {"budget": 20}),
    ],
)
def test_chance_and_budgets_are_those_of_the_race(rule, x, limits):
    drawn = settings_map("himmelblau", rule, x=x, size=6, **limits)
    for cell, outcome in np.ndenumerate(drawn.outcome):
        (run,) = race("himmelblau", drawn.rule.adjusted(drawn.settings_at(*cell)).spelled(), **limits)
        assert (outcome, drawn.steps[cell]) == (OUTCOMES.get(run.status, 0), run.steps)
        assert drawn.cells.error[cell] == pytest.approx(run.loss[-1], abs=1e-9) or outcome == 2
