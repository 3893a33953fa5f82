import json

import numpy as np
import pytest

from errorscape import InputError, fit
from errorscape.cli import main
from errorscape.experiments.fitting.costs import measure_costs
from errorscape.experiments.fitting.recipe import COMMAND_ROOM, FitRecipe, Room, prepare
from errorscape.experiments.fitting.run import Learner
from errorscape.experiments.fitting.seeds import many_seeds
from errorscape.experiments.fitting.verdict import judge_fit
from errorscape.optimizers import RULES, Stop, parse_rule


@pytest.fixture
def flowers(tmp_path):
    random = np.random.default_rng(0)
    lines = [
        f"{i},{i % 3 + random.normal(0, 0.1)},{1000 * random.random()},7,{'abc'[i % 3]}" for i in range(60)
    ]
    (path := tmp_path / "flowers.csv").write_text("\n".join(["Id,size,noise,constant,species", *lines]))
    return path


@pytest.mark.parametrize("name", RULES)
def test_every_rule_of_the_explorer_lowers_the_error_with_its_defaults(name):
    (run,) = fit("xor", optimizers=name, loss="squared", steps=400)
    assert len(run.loss) == run.steps + 1 <= 401
    assert run.evaluations >= run.steps
    is_weak = name in ("monte-carlo", "homotopy")
    assert run.loss[-1] < (run.loss[0] if is_weak else 0.3)


def test_the_command_prints_what_was_read_and_a_run_for_each_optimizer(flowers, capfd):
    options = "--target species --loss squared --optimizer lm --optimizer adam --steps 200 --seed 1"
    assert main(["fit", str(flowers), *options.split(), "--json"]) == 0
    result = json.loads(capfd.readouterr().out)
    assert (result["rows"], result["inputs"]) == (60, ["size", "noise", "constant"])
    lm, adam = result["runs"]
    assert (lm["optimizer"], adam["steps"], adam["evaluations"]) == ("lm", 200, 200)
    assert lm["loss"][0] == adam["loss"][0]
    assert lm["loss"][-1] < adam["loss"][-1]
    assert adam["train_accuracy"] == adam["test_accuracy"] == 1

    assert main(["fit", str(flowers), *options.split()]) == 0
    assert "Left out 'Id'" in capfd.readouterr().out


def test_the_target_decides_the_task_and_the_loss(flowers):
    kinds = [fit(flowers, target, "gd", steps=1).as_dict() for target in ("species", "size")]
    assert [(kind["task"], kind["loss"]) for kind in kinds] == [
        ("classification", "cross-entropy"), ("regression", "squared"),
    ]  # fmt: skip


def test_a_network_with_no_hidden_layer_finds_the_least_squares_fit(flowers):
    result = fit(flowers, "size", "lm", model="mlp:", steps=30, ignore=["species", "constant"])
    (x, y), (held_x, held_y) = result.examples.training, result.examples.held_out
    line = np.polynomial.Polynomial.fit(x[:, 0], y, 1)
    assert result[0].train_error == pytest.approx(np.sqrt(np.mean((line(x[:, 0]) - y) ** 2)))
    assert result[0].test_error == pytest.approx(np.sqrt(np.mean((line(held_x[:, 0]) - held_y) ** 2)))
    assert result[0].status == "levelled"


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"optimizers": "lm"}, "needs a sum of squares"),
        ({"optimizers": "genetic:polish=lm"}, "needs a sum of squares"),
        ({"optimizers": "gd:starts=3"}, "one start"),
        ({"task": "regression"}, "line 2, column 'species'"),
        ({"target": "specie"}, "Did you mean 'species'"),
        ({"target": None}, "--target"),
        ({"target": "size", "loss": "cross-entropy"}, "needs classes"),
        ({"target": "size", "task": "classification"}, "has 60. Choose regression"),
        ({"steps": 0}, "Bad steps"),
        ({"model": "mlp:9999,9999"}, "limit for a small one is 200,000"),
        ({"optimizers": "bfgs", "model": "mlp:400,400"}, r"163,203 weights would need [\d.]+ [GT]B"),
    ],
)
def test_what_cannot_run_is_refused_in_words(flowers, choices, said):
    with pytest.raises(InputError, match=said):
        fit(flowers, **{"target": "species", **choices})


def test_a_blow_up_is_reported_with_its_finite_errors():
    (run,) = fit("xor", optimizers="gd:eta=50", loss="squared")
    assert run.status == "diverged"
    assert np.isfinite(run.loss).all()


def test_a_run_ends_at_the_first_step_that_reaches_its_goal():
    (run,) = fit("xor", optimizers="adam", loss="squared", goal=0.1)
    assert run.status == "converged"
    assert run.loss[-1] <= 0.1 < run.loss[:-1].min()


def test_a_search_and_its_polish_keep_to_the_box_and_the_budget():
    plain, polished = fit(
        "xor", None, ["genetic", "genetic:polish=bfgs"], loss="squared", box=1.5, budget=900
    )
    assert polished.loss[-1] < plain.loss[-1]
    for run in (plain, polished):
        assert np.abs(run.weights).max() <= 1.5
        assert 700 < run.evaluations <= 900


@pytest.mark.parametrize("spec", ["adam:schedule=cosine", "bfgs", "annealing"])
def test_slices_do_not_change_a_run(spec):
    contest, (rule,) = prepare("xor", FitRecipe(optimizers=[spec], loss="squared", steps=40))
    whole, sliced = (Learner(contest, rule, 3, COMMAND_ROOM) for _ in range(2))
    while not sliced.over:
        sliced.advance(until=sliced.steps + 1)
    np.testing.assert_array_equal(sliced.history, whole.finish().history)


def test_many_seeds_give_the_medians_of_the_single_runs():
    choices = {"loss": "squared", "steps": 6, "goal": 0.02}
    singles = [fit("xor", None, "lm", seed=seed, **choices)[0] for seed in range(9)]
    steps = [run.steps for run in singles if run.status == "converged"]
    *_, report = many_seeds(*prepare("xor", FitRecipe(optimizers=["lm"], **choices)), range(9), COMMAND_ROOM)
    (tally,) = report["tallies"]
    assert 0 < len(steps) < 9
    assert (tally["tried"], tally["reached"], tally["epochs"]) == (9, len(steps), np.median(steps))


def test_measured_memory_is_linear_for_descent_and_quadratic_for_bfgs_which_is_refused_in_the_end():
    *_, report = measure_costs(0.1, Room(20e6, 1e12), ["gd", "bfgs"], widths=[8, 16, 32])
    gd, bfgs = ([cell for cell in report["cells"] if cell["method"] == method] for method in (0, 1))
    slopes = [np.log(cells[1]["memory"] / cells[0]["memory"]) / np.log(321 / 97) for cells in (gd, bfgs)]
    assert slopes[0] < 1.1
    assert 1.8 < slopes[1] < 2.1
    assert bfgs[1]["memory"] >= 8 * 321**2
    assert "1,153 weights would need" in bfgs[2]["refusal"]
    assert gd[2]["reached"] > 0


def test_a_hundred_thousand_rows_need_no_more_working_memory_than_a_thousand(tmp_path):
    memory = []
    for rows in (1280, 100_000):
        x = np.random.default_rng(0).normal(size=(rows, 2))
        np.savetxt(
            tmp_path / "big.csv", [*np.c_[x, x.prod(axis=1)]], "%.4f", ",", header="a,b,y", comments=""
        )
        result = fit(tmp_path / "big.csv", "y", "lm", steps=8)
        assert result.rows == rows
        assert result[0].test_error < 0.7
        memory.append(result[0].memory_bytes)
    assert memory[1] < 1.2 * memory[0]


@pytest.mark.parametrize(
    ("name", "advice"), [("gd", "a smaller η"), ("newton", "more damping"), ("bfgs", "another method")]
)
def test_advice_names_only_a_setting_that_the_rule_has(name, advice):
    verdict = judge_fit(parse_rule(name), Stop.NOT_FINITE, np.array([1.0, 9.0]), None)
    assert verdict.message.endswith(f"Try {advice}")
