import json
import math

import pytest

from errorscape import train
from errorscape.cli import main

SMALL = ["train", "--model", "mlp:32", "--batch", "250"]


def test_json_has_a_run_for_each_optimizer_in_order(capsys):
    spelled = ["momentum:eta=5e-2", "momentum:eta=1e12"]
    options = [part for spec in spelled for part in ("--optimizer", spec)]
    assert main([*SMALL, *options, "--steps", "100", "--seed", "1", "--json"]) == 0
    learned, blown_up = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["runs"]

    assert [learned["optimizer"], blown_up["optimizer"]] == spelled
    assert (learned["status"], learned["steps"], learned["batch"]) == ("moving", 100, 250)
    assert learned["loss"][0] == blown_up["loss"][0] == pytest.approx(math.log(10), abs=0.1)
    assert 0.85 < learned["test_accuracy"] < 1
    assert 0 < learned["train_seconds"] + learned["compile_seconds"] < learned["total_seconds"]
    assert learned["loss"] == train("mlp:32", spelled[0], batch=250, steps=100, seed=1).loss.tolist()
    assert (blown_up["status"], blown_up["test_accuracy"]) == ("diverged", None)


def test_every_choice_reaches_the_run(capsys):
    options = "--init he --scaling standardised --shuffle once --no-validation --epochs 0.5 --json"
    assert main([*SMALL, *options.split()]) == 0
    (run,) = json.loads(capsys.readouterr().out)["runs"]
    assert (run["init"], run["scaling"], run["shuffle"]) == ("he", "standardised", "once")
    assert (run["steps"], run["loss_images"][-1], run["validation_accuracy"]) == (120, 30_000, [])
    assert run["loss_seconds"][-1] == pytest.approx(run["train_seconds"])


def test_the_eta_finder_marks_the_lowest_loss(capsys):
    assert main([*SMALL, "--optimizer", "gd", "--steps", "20", "--find-eta"]) == 0
    rows = capsys.readouterr().out.splitlines()[2:]
    assert ["lowest" in row for row in rows].index(True) == min(
        range(18), key=lambda i: float(rows[i].split()[1])
    )


def test_the_table_counts_an_epoch_as_55000_images(capsys):
    assert main([*SMALL, "--epochs", "1"]) == 0
    header, _, row = capsys.readouterr().out.splitlines()
    assert "Test accuracy" in header
    assert row.split()[1] == "220"
    assert "Still learning" in row


def test_a_terminal_gets_a_progress_bar_on_standard_error(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert main([*SMALL, "--steps", "20", "--json"]) == 0
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert len(json.loads(printed.out)["runs"]) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--model", "mlp:100000,100000"], "too large"),
        (["--batch", "many"], "batch"),
        (["--steps", "-5"], "steps"),
        (["--steps", "10000000", "--optimizer", "gd", "--optimizer", "sgdd"], "no optimizer 'sgdd'"),
    ],
)
def test_bad_input_exits_with_2_before_any_training(capsys, options, words):
    assert main(["train", *options]) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert not printed.out
