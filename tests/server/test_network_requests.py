import csv
import io
import json
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest

from errorscape import open_run, train
from errorscape.experiments.trained.saved_run import read_run
from errorscape.server import training

MINE, YOURS = "m" * 16, "y" * 16
VERSION_1 = Path(__file__).parents[1] / "experiments" / "version-1.run"


@pytest.fixture(scope="module")
def runs():
    """Ids of two runs of one network, and a run of another."""
    trained = [train("mlp:16", steps=100, seed=seed) for seed in (0, 1)] + [open_run(VERSION_1)]
    yield [training.trainer.adopt(MINE, run).id for run in trained]
    training.shut_down()


@pytest.fixture
def post(server):
    def send(route, body=b"", token=MINE, **headers):
        request = Request(f"{server.url}/errorscape/{route}", body, {"X-Token": token, **headers})
        try:
            with build_opener(ProxyHandler({})).open(request) as reply:
                return reply.status, reply.read()
        except HTTPError as refusal:
            return refusal.code, json.load(refusal)["error"]

    return send


def reports(ask, **cut):
    reply = ask("start survey", token=MINE, tab="a", **cut)
    while reply["state"] == "running":
        yield reply["report"]
        reply = ask("next slice", token=MINE, tab="a")


def test_a_line_is_offered_only_between_runs_of_one_network(ask, runs):
    first, second, odd = runs
    assert [run["peers"] for run in ask("finished runs", token=MINE)["runs"]] == [[second], [first], []]
    *_, last = reports(ask, run=first, kind="line", other=second)
    assert last["line"]["hill"] > 0
    refusal = ask("start survey", token=MINE, tab="a", run=first, kind="line", other=odd)
    assert "same layers" in refusal["error"]


def test_the_surface_and_the_line_agree_on_the_error_at_the_end(ask, runs):
    *_, on_line = reports(ask, run=runs[0], kind="line")
    *_, on_plane = reports(ask, run=runs[0], kind="path", window=[-3, 1, 0, 2])
    line, mesh = on_line["line"], on_plane["ground"]["mesh"]
    at_end = mesh["errors"].reshape(len(mesh["y"]), -1)[mesh["y"] == 0, mesh["x"] == 0]
    assert at_end == pytest.approx(line["errors"][line["shares"] == 1], rel=1e-5)
    assert on_plane["done"] == 1


def test_another_browser_can_use_none_of_my_runs(ask, runs):
    assert ask("finished runs", token=YOURS)["runs"] == []
    assert "no longer" in ask("read drawing", token=YOURS, run=runs[0], strokes=[[[1, 2]]])["error"]
    assert "no longer" in ask("start survey", token=YOURS, tab="a", run=runs[0], kind="path")["error"]


@pytest.mark.parametrize("strokes", [[[[1]]], [[[1e99, 0]]], "7", [[[None, 0]]]])
def test_a_malformed_drawing_gets_a_message(ask, runs, strokes):
    assert ask("read drawing", token=MINE, run=runs[0], strokes=strokes)["error"].startswith("Bad strokes")


def test_training_from_this_page_does_not_replace_a_paused_run(ask):
    token = "p" * 16
    job = training.trainer.start(token, training.Recipe(model="mlp:16", steps=10_000_000))
    job.pause()
    assert "paused" in ask("finished runs", token=token, train=True)["error"]
    assert training.trainer.jobs(token) == [job]


def test_files_belong_to_their_browser_and_a_damaged_one_costs_nothing(post):
    run = json.loads(post("open-run", VERSION_1.read_bytes())[1])["run"]
    status, message = post("open-run", VERSION_1.read_bytes()[:-100])
    assert status == 400 and "damaged" in message

    saved = read_run(io.BytesIO(post(f"save-run?run={run}")[1]))
    assert np.array_equal(saved.weights[0].w, open_run(VERSION_1).weights[0].w)
    rows = list(csv.DictReader(io.StringIO(post("curves")[1].decode("utf-8-sig"))))
    assert [float(row["loss"]) for row in rows] == saved.loss.tolist()

    for route in (f"save-run?run={run}", "curves"):
        assert post(route, token=YOURS)[0] == post(route, token="")[0] == 400
    for route in (f"save-run?run={run}", "curves", "open-run"):
        assert post(route, Origin="http://localhost:1")[0] == 403
