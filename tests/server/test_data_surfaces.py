"""Surfaces from data through the socket, links and the command line."""

import json

import numpy as np
import pytest

from errorscape import basin_map, race
from errorscape.cli import main
from errorscape.networks.tables.table import read_table
from errorscape.server import uploads

MINE, THEIRS = "m" * 16, "t" * 16
CSV = "size,rooms,price,kind\n" + "".join(
    f"{50 + row},{row % 5},{'' if row == 1 else 1000 * row + 7000 * (row % 7)},{'ab'[row % 3 > 0]}\n"
    for row in range(400)
)


@pytest.fixture(scope="module")
def upload():
    return uploads._uploads.add(MINE, read_table(CSV.encode()))


def test_points_and_batches_come_back_from_a_link(ask):
    link = "surface=linear-neuron:outlier=on&points=1,2;3.25,-0.5;1e-07,4&optimizer=gd:batch=2,order=fixed"
    scene = ask("open", link=link)["scene"]
    assert scene["points"] == [[1, 2], [3.25, -0.5], [1e-7, 4]]
    picture = ask("draw", scene=scene)
    assert len(picture["data"]["points"]) == 4
    assert ask("open", link=picture["link"])["scene"] == scene


def test_batches_stay_behind_when_the_line_up_leaves_the_data(ask):
    previous = ask("open", link="surface=linear-neuron&optimizer=gd:batch=2")["scene"]
    (moved,) = ask("open", scene={"surface": "bowl"}, previous=previous)["scene"]["optimizers"]
    assert moved["settings"]["batch"] == 0


def test_the_fit_and_the_ground_follow_the_playhead(ask):
    scene = {"surface": "linear-neuron", "points": "1,2;3,1;5,4", "optimizers": ["gd:batch=1,order=fixed"]}
    playing, over = (ask("draw", scene=scene, frame=[-3, 3, -3, 3], at=at) for at in (4, 9999))
    w, b = playing["runs"][0]["path"][8:10]
    assert playing["data"]["answers"] == pytest.approx(w * np.array([1, 3, 5]) + b)
    assert (playing["data"]["batch"], playing["ground"]["title"]) == ([1], "this batch's E")
    assert (over["data"]["batch"], over["ground"]["title"]) == (None, "E")


def test_editing_the_data_compiles_nothing(ask, compilations):
    def draw(settings, points, batch):
        scene = {"surface": f"curve-net:{settings}", "points": points, "optimizers": [f"gd:batch={batch}"]}
        assert ask("draw", scene=scene, frame=[-4, 4, -3, 3], at=2)["ground"]

    # Points that no other test has, since a surface that was surveyed before needs fewer programs.
    draw("", [[0.31, 0.2], [1.7, 0.93], [2.9, -0.4]], 2)
    compilations.clear()
    draw("scaling=standardised", [[1, 1]], 1)
    draw("decay=0.2,outlier=on", [[u / 8, u % 2] for u in range(31)], 5)
    draw("scaling=normalised", [[100, 3], [-7, 2]], 1)
    assert compilations == []


def test_a_table_s_surface_is_for_its_own_browser_alone(ask, upload):
    scene = {
        "surface": "linear-neuron",
        "table": upload,
        "input": "size",
        "target": "price",
        "optimizers": ["gd"],
    }
    opened = ask("open", scene=scene, browser=MINE)
    assert opened["surface"]["data"]["notes"] == [
        "Using 133 of 399 complete rows, one in every 3: lines 2, 6, …, 399.",
        "Left out line 3: no value for 'price'.",
    ]
    picture = ask("draw", scene=opened["scene"], browser=MINE)
    line = np.polyfit(*np.transpose(picture["data"]["points"]), 1)
    x0, x1, y0, y1 = opened["surface"]["domain"]
    assert x0 < line[0] < x1 and y0 < line[1] < y1
    assert picture["runs"][0]["loss"][-1] < picture["runs"][0]["loss"][0]
    assert MINE not in picture["link"] and "points" not in picture["link"]
    assert ask("open", link=picture["link"], browser=MINE)["scene"] == opened["scene"]
    assert ask("open", link=picture["link"], browser=THEIRS)["error"].startswith("The data is missing")


def test_a_link_cannot_name_a_file(ask, tmp_path):
    (file := tmp_path / "homes.csv").write_text(CSV)
    reply = ask("open", link=f"surface=linear-neuron&table={file}&input=size&target=price", browser=MINE)
    assert reply["error"].startswith("The data is missing")


@pytest.mark.parametrize(
    ("surface", "columns", "words"),
    [
        ("linear-neuron", ("kind", "price"), "is text"),
        ("linear-neuron", ("sise", "price"), "no column"),
        ("sigmoid-neuron", ("size", "price"), "targets from 0 to 1"),
        ("xor-net", ("size", "kind"), "cannot take a table"),
        ("linear-neuron", ("size", None), "together"),
    ],
)
def test_unsuitable_columns_are_refused(ask, upload, surface, columns, words):
    scene = {"surface": surface, "table": upload, "input": columns[0], "target": columns[1]}
    assert words in ask("open", scene=scene, browser=MINE)["error"]


def test_the_command_line_fits_two_columns_of_a_file(tmp_path, capsys):
    (file := tmp_path / "few.csv").write_text("a;b\n1;no\n2;no\n3;yes\n4;no\n5;yes\n")
    options = ["--table", str(file), "--input", "a", "--target", "b", "--optimizer", "lm", "--json"]
    assert main(["race", "--surface", "linear-neuron", *options]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["runs"][0]["path"][-1] == pytest.approx(
        np.polyfit(range(1, 6), [0, 0, 1, 0, 1], 1)
    )
    assert "1 for 'yes'" in err


def test_a_basin_map_agrees_with_races():
    drawn = basin_map("curve-net", "gd", size=4)
    assert {0, 1} <= set(drawn.ending.flat)
    for (row, column), ending in np.ndenumerate(drawn.ending):
        (run,) = race("curve-net", "gd", start=(drawn.x[column], drawn.y[row]))
        assert run.verdict.minimum == (drawn.minima[ending] if ending >= 0 else None)
