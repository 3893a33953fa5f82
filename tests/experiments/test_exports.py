import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest

import errorscape
from errorscape import race
from errorscape.experiments.race import possible_runs
from errorscape.experiments.scene import Scene
from errorscape.experiments.sharing.figure import COLOURS
from errorscape.experiments.sharing.snippet import python_for

AWKWARD = "a'); print(\"<b>hi</b>"


def result_of(code):
    names = {}
    exec(code, names)
    return names["result"]


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (file := Path("it's.csv")).open("w", newline="") as opened:
        csv.writer(opened).writerows([[AWKWARD, "=1+1"], [1, 3], [2, 5], [3, 7], [4, 9]])
    return {"surface": "linear-neuron", "table": file, "input": AWKWARD, "target": "=1+1"}


@pytest.mark.parametrize(
    "given",
    [
        {},
        {
            "surface": "valley:condition=7",
            "start": (1 / 3, -2),
            "optimizers": ["gd:eta=9", "gd:schedule=cosine"],
        },
        {"formula": "x² + sin(y)", "optimizers": ["lm", "gd"]},
        {"surface": "linear-neuron", "points": "1,2;2,3;3,5", "optimizers": ["gd:batch=1"], "seed": 5},
        {"optimizers": ["monte-carlo", "gd"], "seed": 3},
    ],
    ids=["default", "settings", "typed", "points", "global"],
)
def test_the_python_gives_the_scenes_own_paths(given):
    scene = Scene(**given).completed()
    again = result_of(python_for(scene))
    assert [run.path.tolist() for run in again] == [
        run.path.tolist() for run in possible_runs(scene).values()
    ]


def test_a_tables_names_stay_text_in_the_python_the_figure_and_the_csv(table, capsys):
    result = result_of(python_for(Scene(**table, optimizers=["lm"])))
    assert result[0].path[-1] == pytest.approx([2, 1], abs=1e-4)
    assert "hi" not in capsys.readouterr().out
    assert "&lt;b&gt;hi" in result.figure().layout.title.subtitle.text
    assert "=1+1" not in result.csv()


def test_the_csv_has_every_point_to_the_last_digit():
    result = race(
        formula="x^2 + y^2", optimizers=["\tgd:eta=0.25", "gd:eta=1000"], start=(1 / 3, -2), steps=200
    )
    rows = list(csv.DictReader(io.StringIO(result.csv())))
    halving = [row for row in rows if row["run"] == "1"]
    assert [float(row["x"]) for row in halving] == [0.5**step / 3 for step in range(len(halving))]
    assert (halving[3]["optimizer"], halving[3]["step"], halving[3]["y"]) == ("gd:eta=0.25", "3", "-0.25")
    assert (len(rows), rows[-1]["status"]) == (sum(len(run.path) for run in result), "diverged")
    assert all(re.fullmatch(r"[a-z].*|-?[\d.]+(e[-+]\d+)?", cell) for row in rows for cell in row.values())


def test_the_figure_has_the_paths_on_the_surface():
    result = race("rosenbrock", ["bfgs", "gd:eta=1"])
    ground, bfgs, diverged, minimum, start = result.figure().data
    x, y = np.meshgrid(ground.x, ground.y)
    assert ground.customdata == pytest.approx((1 - x) ** 2 + 100 * (y - x**2) ** 2)
    assert (bfgs.name, diverged.name) == ("1 BFGS", "2 Gradient descent η = 1")
    assert np.array_equal(np.column_stack([bfgs.x, bfgs.y]), result[0].path)
    assert np.abs(diverged.x).max() < 1e4 < np.abs(result[1].path).max()
    assert (minimum.x, minimum.y, start.x) == ((1,), (1,), (-1.2,))


def test_the_figure_has_the_pages_colours():
    theme = (Path(errorscape.__file__).parent / "views/static/shared/theme.js").read_text("utf-8")
    assert re.findall(r"#[0-9a-f]{6}", theme)[: len(COLOURS)] == COLOURS
