import json

import pytest

from errorscape import race, tune
from errorscape.cli import main


def printed(capsys, line):
    assert main(line.split()) == 0
    return capsys.readouterr().out


def runs(capsys, line):
    return json.loads(printed(capsys, f"{line} --json"), parse_constant=pytest.fail)["runs"]


def test_each_racer_gets_a_map_of_its_main_settings(capsys):
    gd, momentum = runs(capsys, "map --size 20")
    assert (gd["optimizer"], gd["x"]["key"], gd["y"], len(gd["outcome"])) == ("gd", "eta", None, 1)
    (run,) = race("valley", "momentum:eta={eta},gamma={gamma}".format(**momentum["best"]))
    assert run.steps == min(
        steps for row in zip(momentum["outcome"], momentum["steps"], strict=True)
        for outcome, steps in zip(*row, strict=True) if outcome == 1
    )  # fmt: skip


def test_basin_rows_go_up_in_json_and_down_on_screen(capsys):
    line = "map --basins --surface himmelblau --optimizer rprop --size 6"
    (drawn,) = runs(capsys, line)
    top_right = drawn["minima"][drawn["ending"][-1][-1]]
    assert (top_right["x"], top_right["y"]) == pytest.approx((3, 2), abs=1e-4)
    lines = printed(capsys, line).splitlines()
    letter = next(text for text in lines if "│" in text)[-1]
    assert any(text.startswith(f"  {letter} ") and "(3, 2)" in text for text in lines)


def test_the_picture_sets_divergence_apart_and_names_the_theory(capsys):
    text = printed(capsys, "map --surface valley:condition=4 --optimizer gd --size 30")
    # Three decades end at η = 2, so each cell is a tenth of one, and six lie beyond η = 0.5.
    assert {line.count("×") for line in text.splitlines() if "│" in line} == {6}
    assert "Stability limit: eta=0.5" in text and "Best in theory: eta=0.4" in text


def test_tune_prints_the_race_of_the_tuned_spec(capsys):
    (tuned,) = runs(capsys, "tune --optimizer Momentum --start 1,2")
    (raced,) = runs(capsys, f"race --optimizer {tuned['tuned']} --start 1,2")
    assert tuned == {**raced, "optimizer": "Momentum", "tuned": raced["optimizer"]}
    assert tuned["tuned"] in printed(capsys, "tune --optimizer Momentum --start 1,2")


@pytest.mark.parametrize("command", ["tune", "map --size 4", "map --basins --size 4"])
def test_a_scene_file_stands_for_its_options(capsys, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    race("valley:condition=4", "gd:eta=0.01", start=(1, 2), steps=60).save_scene("saved.json")
    spelled = "--surface valley:condition=4 --optimizer gd:eta=0.01 --start 1,2 --steps 60"
    assert runs(capsys, f"{command} --scene saved.json") == runs(capsys, f"{command} {spelled}")


@pytest.mark.parametrize("command", ["tune", "map --size 4"])
def test_rows_that_are_left_out_are_named(capsys, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "line.csv").write_text("u,t\n-1,-1\n0,1\n1,3\n2,NA\n")
    line = f"{command} --surface linear-neuron --optimizer gd --table line.csv --input u --target t"
    assert main(line.split()) == 0
    assert "Left out line 5" in capsys.readouterr().err


def test_tune_takes_a_table_by_its_path_as_race_does(tmp_path):
    file = tmp_path / "line.csv"
    file.write_text("u,t\n-1,-1\n0,1\n1,3\n")
    (tuned,) = tune("linear-neuron", "gd", table=str(file), input="u", target="t")
    assert tuned.run.path[-1] == pytest.approx((2, 1), abs=1e-3)


@pytest.mark.parametrize(
    "line", ["map --basins --x eta", "map --frame 0,1,0,1", "map --size 9999", "tune --steps 0"]
)
def test_bad_input_exits_with_2(capsys, line):
    assert main(line.split()) == 2
    assert capsys.readouterr().err.startswith("errorscape: ")
