import json
from pathlib import Path

import pytest

import errorscape
from errorscape.cli import main
from errorscape.experiments.study import tuning as study_tuning
from errorscape.experiments.study.files import SHIPPED, Study
from errorscape.experiments.study.rows import ROWS, Row, Setup
from errorscape.experiments.study.tuning import chosen_setups
from errorscape.experiments.training import run as training_run

SHORT = ["study", "--steps", "10"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "new folder"
    errorscape.study(10, out=folder)
    return folder


def printed_runs(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["runs"]


def complaint(capsys, *arguments):
    assert main(list(map(str, arguments))) == 2
    return capsys.readouterr().err


def test_the_json_is_that_of_train_with_the_eight_rows_first(finished, capsys):
    runs = printed_runs(capsys, *SHORT, "--out", finished)
    assert [(run["optimizer"].split(":")[0], run["batch"], run["steps"]) for run in runs[:9]] == [
        ("gd", 1, 10),
        ("gd", 32, 10),
        *[(name, 64, 10) for name in ("gd", "momentum", "nag", "rprop", "rmsprop", "adam", "irprop")],
    ]
    assert runs[7]["epochs"] == pytest.approx(640 / 60_000)
    assert runs[7]["validation_accuracy"] == []
    assert 0 < runs[7]["test_accuracy"] < 1
    # The rows at one batch size start from the same weights, on the same images.
    assert len({run["loss"][0] for run in runs[2:9]}) == 1

    (trained,) = printed_runs(
        capsys, "train", "--model", "mlp:", "--optimizer", runs[7]["optimizer"], "--steps", 1
    )
    assert runs[7].keys() == {"row", *trained}


def test_the_table_has_the_published_figures_the_findings_and_rprops_signs(finished, capsys):
    assert main([*SHORT, "--out", str(finished)]) == 0
    printed = capsys.readouterr().out
    rprop = next(line for line in printed.splitlines() if line.split()[:1] and "rprop" in line.split()[0])
    assert rprop.split()[3::2] == ["29.8", "93.20%", "1,084"]
    words = " ".join(printed.split())
    assert "errorscape study --steps 10, on " in words
    assert "Adam and RMSProp start faster? " in words
    assert "if over 21% flip" in words


def test_a_larger_batch_gets_more_signs_right(finished):
    small, large = Study.read(finished / "study.json").signs
    assert (small.batch, large.batch) == (64, 1024)
    assert 0 < large.uphill < small.uphill - 0.05 < 0.5


def test_an_interrupted_study_keeps_its_rows_and_resumes_to_the_same_results(finished, tmp_path):
    def interrupt(done, total, progress):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        errorscape.study(10, out=tmp_path, watch=interrupt)
    kept = Study.read(tmp_path / "study.json").runs
    assert [run.row for run in kept] == ["gd-1", "gd-32"]

    trained = set()
    resumed = errorscape.study(10, out=tmp_path, watch=lambda done, *_: trained.add(done))
    assert trained == set(range(2, len(ROWS)))
    assert resumed.runs[:2] == kept
    assert [run.loss for run in resumed.runs] == [
        run.loss for run in Study.read(finished / "study.json").runs
    ]
    assert [file.name for file in tmp_path.iterdir()] == ["study.json"]


def test_the_literal_study_barely_moves_and_writes_nothing_without_out(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runs = printed_runs(capsys, *SHORT, "--literal")
    assert [(run["settings"]["eta"], run["settings"]["schedule"]) for run in runs] == [(1e-6, "constant")] * 8
    assert max(run["test_accuracy"] for run in runs) < 0.2
    assert not list(tmp_path.iterdir())


def test_tuning_picks_by_validation_accuracy_and_never_reads_a_test_image(tmp_path, monkeypatch, capsys):
    candidates = tuple(Setup(f"adam:eta={eta}") for eta in (1e-7, 0.003, 1e25))
    monkeypatch.setattr(study_tuning, "ROWS", {"adam": Row("Adam", candidates)})
    load_digits = training_run.load_digits
    monkeypatch.setattr(
        training_run, "load_digits", lambda part: pytest.fail(part) if part == "test" else load_digits(part)
    )
    trials = printed_runs(capsys, *SHORT, "--tune", "--out", tmp_path)
    assert [trial["chosen"] for trial in trials] == [False, True, False]
    assert trials[2]["validation_accuracy"] == 0
    assert chosen_setups(tmp_path) == {"adam": candidates[1]}

    monkeypatch.undo()
    assert "Finish it with: errorscape study --steps 10 --tune" in complaint(
        capsys, *SHORT, "--out", tmp_path
    )


def test_one_row_is_tuned_again_and_the_others_keep_their_trials(tmp_path, capsys):
    trials = printed_runs(capsys, *SHORT, "--tune", "--row", "gd-32", "--out", tmp_path)
    again = [trial for trial in trials if trial["row"] == "gd-32"]
    assert len(again) == len(ROWS["gd-32"].candidates)
    assert max(trial["validation_accuracy"] for trial in again) < 0.8
    assert {**chosen_setups(tmp_path), "gd-32": None} == {**chosen_setups(), "gd-32": None}
    assert "There is no row 'sgd'" in complaint(capsys, *SHORT, "--tune", "--row", "sgd")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-200], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[1]", "is damaged"),
        (lambda text: (SHIPPED / "tuning.json").read_text(), "is damaged"),
        (lambda text: text.replace('"loss":[', '"loss":[1,'), "is damaged"),
        (lambda text: text.replace('"gd-32"', '"gd-33"'), "is damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer Errorscape"),
        (lambda text: text.replace('"steps":10', '"steps":20', 1), "Ask for 20 steps"),
        (lambda text: text.replace("nag:eta=", "nag:eta=1"), "other settings"),
    ],
)
def test_a_file_that_cannot_be_resumed_is_named_and_left_alone(finished, tmp_path, capsys, spoil, words):
    file, text = tmp_path / "study.json", spoil((finished / "study.json").read_text())
    file.write_text(text)
    said = complaint(capsys, *SHORT, "--out", tmp_path)
    assert words in said
    assert str(file) in said
    assert file.read_text() == text


def test_a_failed_write_leaves_the_earlier_file_whole(finished, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    study, file = Study.read(finished / "study.json"), tmp_path / "study.json"
    file.write_text("earlier")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(errorscape.InputError, match="No space left"):
        study.write(file)
    assert [(kept.name, kept.read_text()) for kept in tmp_path.iterdir()] == [("study.json", "earlier")]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--steps", "0"], "Bad steps"),
        (["--steps", "many"], "Bad steps"),
        (["--seeds", "1000"], "Bad seeds"),
        (["--tune", "--seeds", "2"], "one seed"),
        (["--out", Path(__file__)], "Cannot write"),
    ],
)
def test_bad_options_are_refused_before_any_training(capsys, options, words):
    assert words in complaint(capsys, "study", *options)
