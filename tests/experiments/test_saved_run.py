import csv
import io
import json
import pickle
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import jax
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errorscape import InputError, curves_csv, open_run, save_run, train
from errorscape.experiments.trained.saved_run import read_run
from errorscape.experiments.training.recipe import Recipe
from errorscape.experiments.training.run import Training

VERSION_1 = Path(__file__).with_name("version-1.run")
WHOLE = VERSION_1.read_bytes()
with zipfile.ZipFile(VERSION_1) as archive:
    MEMBERS = {name: archive.read(name) for name in archive.namelist()}
RECORD = json.loads(MEMBERS["run.json"])
RECIPE = {"model": "mlp:12", "activation": "tanh", "scaling": "standardised", "steps": 50, "seed": 3}


def steered():
    training = Training(Recipe(**RECIPE))
    training.advance(at_most=1)
    while not training.over:
        training.advance(training.rule.adjusted({"eta": 0.01}))
    return training.finish()


def packed(changes, method=zipfile.ZIP_DEFLATED):
    """The version 1 file with some members replaced, or left out where given None."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in (MEMBERS | changes).items():
            if content is not None:
                archive.writestr(name, content)
    return file.getvalue()


def edited(**changes):
    return packed({"run.json": json.dumps(RECORD | changes)})


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def contents(run):
    parts = {field.name: getattr(run, field.name) for field in fields(run)}
    parts |= {"recipe": run.recipe.model_dump(), "test": run.test and vars(run.test)}
    leaves, layout = jax.tree.flatten(parts)
    return layout, [(np.asarray(leaf).dtype, np.asarray(leaf).tobytes()) for leaf in leaves]


@pytest.mark.parametrize(
    "make",
    [
        steered,
        lambda: Training(Recipe(**RECIPE)).finish(),
        lambda: train("mlp:12,12", "gd:eta=1000", scaling="raw", activation="leaky-relu", steps=50),
        lambda: train("lenet5", "adam", batch=2, steps=3, validation=False),
    ],
    ids=["steered", "stopped at once", "overflowed", "lenet5"],
)
def test_a_run_opens_as_it_was_saved(make, tmp_path):
    save_run(run := make(), tmp_path / "a.run")
    assert contents(open_run(tmp_path / "a.run")) == contents(run)
    assert [file.name for file in tmp_path.iterdir()] == ["a.run"]


def test_a_version_1_file_opens_here_and_in_plain_numpy():
    run = open_run(VERSION_1)
    assert (run.recipe.model, run.recipe.optimizer, run.steps) == ("mlp:1", "adam:eta=0.05", 3)
    assert run.loss.tolist() == RECORD["loss"]
    assert [step for step, _ in run.snapshots] == [0, 1, 2, 3]
    last = np.load(VERSION_1, allow_pickle=False)["weights-3"]
    assert np.array_equal(run.weights[0].w[0], last[:784])
    assert np.array_equal(run.weights[1].b, last[-10:])


REFUSALS = {
    "empty": (b"", "not a saved run"),
    "pickle": (pickle.dumps({"a": 1}), "not a saved run"),
    "another zip": (packed({"run.json": None}), "not a saved run"),
    "another format": (edited(format="other"), "not a saved run"),
    "newer": (edited(version=2, novelty=1), "newer Errorscape.*Upgrade"),
    "no version": (edited(version="one"), "damaged.*version"),
    "cut short": (WHOLE[:5000], "damaged.*cut short"),
    "no weights": (packed({"weights-3.npy": None}), "weights-3.npy is missing"),
    "pickled weights": (packed({"weights-3.npy": npy(np.array([{}]))}), "805 float32"),
    "too few weights": (packed({"weights-3.npy": npy(np.zeros(804, "f4"))}), "805 float32"),
    "nan weights": (packed({"weights-1.npy": npy(np.full(805, np.nan, "f4"))}), "overflow"),
    "swollen weights": (packed({"weights-3.npy": bytes(20_000_000)}), "would unpack to 20,000,000"),
    "swollen record": (packed({"run.json": bytes(20_000_000)}), "would unpack to 20,000,000"),
    "deep record": (packed({"run.json": "[" * 500_000}), "damaged"),
    "bzip2": (packed({}, zipfile.ZIP_BZIP2), "packed by a method"),
    "huge network": (edited(recipe={"model": "mlp:99999999"}), "too large"),
    "unknown rule": (edited(recipe={"optimizer": "adan"}), "Did you mean adam"),
    "short curve": (edited(loss=[1.0]), "curve does not match"),
    "unordered": (edited(snapshot_steps=[1, 0, 3]), "out of order"),
}


@pytest.mark.parametrize(("content", "message"), REFUSALS.values(), ids=REFUSALS)
def test_a_file_that_cannot_be_used_gets_a_message(content, message):
    with pytest.raises(InputError, match=message):
        read_run(io.BytesIO(content))


@settings(max_examples=200)
@given(st.integers(0, len(WHOLE) - 1), st.binary(max_size=8), st.integers(0, 8))
def test_changed_bytes_are_refused_or_change_nothing(place, put, taken):
    try:
        run = read_run(io.BytesIO(WHOLE[:place] + put + WHOLE[place + taken :]))
    except InputError:
        return
    assert contents(run) == contents(open_run(VERSION_1))


@settings(max_examples=100)
@given(
    st.sampled_from(sorted(RECORD)),
    st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4),
)
def test_an_edited_record_is_refused_or_gives_a_usable_run(name, value):
    try:
        run = read_run(io.BytesIO(edited(**{name: value})))
    except InputError:
        return
    assert run.images_a_second > 0
    assert curves_csv(run).count("\n") > 3


def test_a_network_above_the_readers_limit_is_refused_before_its_weights_are_read():
    with pytest.raises(InputError, match=r"805 weights.*in Python"):
        read_run(io.BytesIO(packed({"weights-0.npy": None})), most_weights=804)


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    (file := tmp_path / "a.run").write_bytes(WHOLE)
    with pytest.raises(ValueError, match="status"):
        save_run(replace(open_run(file), status=""), file)
    assert file.read_bytes() == WHOLE
    with pytest.raises(InputError, match="Cannot write"):
        save_run(open_run(file), tmp_path / "absent" / "a.run")
    with pytest.raises(InputError, match="Cannot read"):
        open_run(tmp_path / "absent.run")


def test_the_csv_holds_every_point_of_each_curve_and_no_formula():
    first, second = steered(), open_run(VERSION_1)
    second = replace(second, recipe=second.recipe.model_copy(update={"optimizer": "\t=1+1"}))
    rows = list(csv.DictReader(io.StringIO(curves_csv(first, second))))
    for number, run in [("1", first), ("2", second)]:
        for name, steps in [("loss", run.loss_steps), ("validation_accuracy", run.validation_steps)]:
            found = {int(row["step"]): float(row[name]) for row in rows if row["run"] == number and row[name]}
            assert found == dict(zip(steps, getattr(run, name), strict=True))
    assert (rows[0]["optimizer"], rows[-1]["optimizer"]) == (first.recipe.optimizer, "'=1+1")
