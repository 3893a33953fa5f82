import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape import InputError, race
from errorscape.cli import main
from errorscape.experiments.scene import Scene
from errorscape.experiments.sharing.scene_file import MAX_BYTES, read_scene, write_scene
from errorscape.optimizers import RULES
from errorscape.surfaces import SURFACES

VERSION_1 = Path(__file__).with_name("version-1.scene.json")
TEXT = VERSION_1.read_text("utf-8")
TABLE = "size,price\n1,3\n2,5\n3,7\n4,9\n"


def changed(**fields):
    return json.dumps(json.loads(TEXT) | fields).encode()


def test_a_version_1_file_opens_whole_and_is_written_as_it_was():
    scene = read_scene(VERSION_1.read_bytes())
    assert (scene.residuals, scene.start, scene.steps, scene.seed) == (
        ("x² − 2", "3·(y − 1)"),
        (1, 0),
        120,
        7,
    )
    assert (scene.rules[1].values()["schedule"], scene.view.mode, scene.view.step) == ("cosine", "3d", 7)
    assert write_scene(scene) == TEXT


def test_the_command_line_runs_a_file(capsys):
    assert main(["race", "--scene", str(VERSION_1), "--json"]) == 0
    descent, _, marquardt = json.loads(capsys.readouterr().out)["runs"]
    # At (1, 0) the gradient of (x² − 2)² + 9(y − 1)² is (−4, −18).
    assert descent["path"][1] == pytest.approx([1.04, 0.18])
    assert marquardt["path"][-1] == pytest.approx([math.sqrt(2), 1], abs=1e-5)


def test_options_replace_a_files_parts_but_not_its_surface():
    (run,) = race(scene=VERSION_1, optimizers="gd:eta=0.01", start=(0, 0), steps=1)
    assert run.path.ravel() == pytest.approx([0, 0, 0, 0.18])
    assert (race(scene=VERSION_1, steps=1).scene.seed, race(scene=VERSION_1, seed=0).scene.seed) == (7, 0)
    with pytest.raises(InputError, match="has its own surface"):
        race("bowl", scene=VERSION_1)


def test_a_method_that_cannot_run_is_left_out_with_a_note(tmp_path, capsys):
    (file := tmp_path / "a.json").write_text(
        write_scene(Scene(formula="x² + sin(y)", optimizers=["lm", "gd"]))
    )
    assert main(["race", "--scene", str(file), "--json"]) == 0
    printed = capsys.readouterr()
    assert [run["optimizer"][:2] for run in json.loads(printed.out)["runs"]] == ["gd"]
    assert "Left out optimizer 1: Levenberg–Marquardt needs a sum of squares" in printed.err


def test_a_file_holds_a_tables_columns_but_neither_its_rows_nor_its_path(tmp_path):
    (table := tmp_path / "secret.csv").write_text(TABLE)
    first = race("linear-neuron", "lm", table=table, input="size", target="price")
    first.save_scene(file := tmp_path / "a.json")
    assert {"secret", "points", "table"}.isdisjoint(json.loads(file.read_text()))
    assert "secret" not in file.read_text()
    with pytest.raises(InputError, match=r"'size' and 'price'.*--table"):
        race(scene=file)
    assert race(scene=file, table=table)[0].path[-1] == pytest.approx([2, 1], abs=1e-4)


def test_a_file_cannot_name_a_table_to_be_read(tmp_path):
    (table := tmp_path / "secret.csv").write_text(TABLE)
    fields = {"residuals": [], "domain": None, "surface": "linear-neuron", "input": "size", "target": "price"}
    with pytest.raises(InputError, match="names a table"):
        read_scene(changed(**fields, table=str(table)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_an_editor_saved_it(encoding):
    text = TEXT.replace("−", "-")
    resaved = read_scene(text.replace("\n", "\r\n").encode(encoding))
    assert resaved.model_dump() == read_scene(text.encode()).model_dump()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (changed(version=2, lens="wide"), "version '2'.*Update"),
        (changed(version="one"), "damaged.*version"),
        (TEXT.encode()[:150], "damaged.*line 6"),
        (changed(optimizers=["adm"]), "damaged.*Did you mean adam"),
        (changed(start=[math.nan, 0]), "damaged.*start"),
        (changed(step=5), "damaged.*step"),
        (changed(residuals=["\ud800"]), "damaged.*cannot be read"),
        (TEXT.replace('"seed": 7', '"steps": 7').encode(), "'steps' twice"),
        (TEXT.replace("120", "[" * 20_000).encode(), "damaged"),
        (b"", "not a scene file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a scene file"),
        (TEXT.encode() + b" " * MAX_BYTES, "at most 45 kB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_says_why(data, cause):
    with pytest.raises(InputError, match=cause):
        read_scene(data)


def test_a_missing_file_says_so(tmp_path, capsys):
    assert main(["race", "--scene", str(tmp_path / "none.json")]) == 2
    assert "Cannot open" in capsys.readouterr().err


@given(
    st.sampled_from(sorted(SURFACES)),
    st.lists(st.sampled_from(sorted(RULES)), min_size=1, max_size=8),
    st.tuples(st.floats(-1e9, 1e9), st.floats(-1, 1)),
    st.none() | st.integers(1, 9999),
)
def test_any_scene_comes_back_from_its_file_to_the_last_digit(surface, optimizers, start, budget):
    scene = Scene(surface=surface, optimizers=optimizers, start=start, budget=budget).completed()
    assert read_scene(write_scene(scene).encode()).model_dump() == scene.model_dump()


def opens_or_is_refused_in_words(data):
    try:
        assert read_scene(data).rules
    except InputError as error:
        assert str(error).encode().startswith(b"This ")


@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.binary(max_size=3))
def test_a_mangled_file_opens_or_is_refused_in_words(place, removed, inserted):
    data = write_scene(Scene()).encode()
    opens_or_is_refused_in_words(data[:place] + inserted + data[place + removed :])


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6)
ANY_JSON = st.recursive(
    PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=4), inner), max_leaves=5
)


@pytest.mark.parametrize("field", [*Scene.model_fields, "version"])
@given(value=ANY_JSON)
def test_any_value_in_any_field_opens_or_is_refused_in_words(field, value):
    fields = json.loads(write_scene(Scene(surface="linear-neuron")))
    opens_or_is_refused_in_words(json.dumps(fields | {field: value}).encode())
