import time

import pytest

from errorscape.server import study
from errorscape.server.training import trainer
from errorscape.server.training_job import Job

MINE, YOURS = "my browser's token", "your browser's token"


@pytest.fixture
def rerun(ask):
    yield lambda token=MINE, **body: ask("study", token=token, **body)["rerun"]
    for token in (MINE, YOURS):
        ask("study", token=token, action="clear")
    trainer.shut_down()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def test_a_rerun_belongs_to_one_browser_and_goes_on_only_while_it_is_watched(rerun):
    assert rerun(action="start", steps=10)["state"] == "running"
    assert rerun(YOURS) is None
    assert trainer.visit(MINE) is None  # the same browser's MNIST run is another one

    # Left alone, the row under way ends and no other begins.
    seat = trainer.visit(f"{MINE} study")
    wait_until(lambda: seat.state == "finished")
    assert trainer.visit(f"{MINE} study") is seat

    paused = rerun(action="pause")
    assert (paused["state"], paused["done"]) == ("paused", 1)
    assert [bool(row["cells"][2]) for row in paused["rows"][:2]] == [True, False]

    # The trainer forgets its runs, as it does after a day. The finished row stays.
    rerun(action="resume")
    trainer.shut_down()
    later = wait_until(lambda: (report := rerun())["done"] >= 3 and report)
    assert later["rows"][0]["cells"] == paused["rows"][0]["cells"]
    assert [row["batch"] for row in later["rows"] if row["cells"][2]][:3] == [1, 32, 64]


def test_a_row_that_the_server_cut_short_is_run_again(rerun):
    rerun(action="start", steps=60_000)
    cut_short = trainer.visit(f"{MINE} study", Job.stop)
    assert cut_short.latest.status == "stopped"
    assert rerun()["done"] == 0
    assert trainer.visit(f"{MINE} study") not in (cut_short, None)


def test_the_least_recently_watched_rerun_makes_way(rerun, monkeypatch):
    monkeypatch.setattr(study, "MAX_RERUNS", 1)
    rerun(action="start", steps=10)
    rerun(YOURS, action="start", steps=10, literal=True)
    assert rerun() is None
    assert len(rerun(YOURS)["rows"]) == 8


@pytest.mark.parametrize("body", [{"steps": 60_001}, {"steps": "x"}, {"token": "short"}, {"action": "fly"}])
def test_a_bad_request_is_told_which_field(ask, body):
    assert f"Bad {next(iter(body))}" in ask("study", **{"token": MINE, "action": "start", **body})["error"]
