import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from errorscape import basin_map, race, settings_map
from errorscape.server import map_jobs, maps
from errorscape.server.turns import in_background


def test_a_settings_map_is_flat_with_x_fastest(ask):
    reply = ask("settings-map", scene={}, run=1, x="gamma", y="eta", size=40)
    drawn = settings_map("valley", "momentum", x="eta", y="gamma", size=40)
    assert reply["outcome"].tolist() == drawn.outcome.T.ravel().tolist()
    assert reply["steps"].tolist() == drawn.steps.T.ravel().tolist()
    assert (reply["y"]["label"], reply["y"]["log"], reply["x"]["range"]) == ("η step size", True, [0, 0.999])
    assert reply["theory"][0]["points"][:2] == pytest.approx([0, 2 / 50])


def test_a_basin_map_covers_the_frame(ask):
    scene = {"surface": "himmelblau", "optimizers": ["rprop"]}
    reply = ask("basin-map", scene=scene, run=0, frame=[0, 5, -5, 4], size=32)
    drawn = basin_map("himmelblau", "rprop", frame=(0, 5, -5, 4), size=32)
    assert reply["ending"].tolist() == drawn.ending.ravel().tolist()
    assert (reply["size"], reply["most_steps"], reply["global_share"]) == (32, drawn.steps.max(), 1)


def test_a_slow_map_comes_back_coarser(ask, monkeypatch):
    monkeypatch.setattr(maps, "SECONDS_AT_FULL_SIZE", 0)
    reply = ask("basin-map", scene={"optimizers": ["lm"]}, size=128)
    assert (reply["size"], len(reply["ending"])) == (8, 64)


@pytest.mark.parametrize(("dropped", "is_stale"), [("me", True), ("someone else", False)])
def test_a_map_is_dropped_between_slices_by_its_own_page_alone(ask, monkeypatch, dropped, is_stale):
    in_turns, done = map_jobs.MapJob.in_turns, []

    def interrupted(job, work, slices):
        for result in in_turns(job, work, slices):
            done.append(ask("drop-map", client=dropped))
            yield result

    monkeypatch.setattr(map_jobs.MapJob, "in_turns", interrupted)
    assert (ask("basin-map", scene={}, size=128, client="me") == {"stale": True}) == is_stale
    assert (len(done) == 1) == is_stale
    assert ask("drop-map", client="me") == {}
    monkeypatch.undo()
    assert ask("basin-map", scene={}, size=8, client="me")["size"] == 8


def test_a_whole_hall_may_ask_for_a_map_at_once(ask):
    expected = basin_map("valley", "gd", size=8).steps.ravel().tolist()
    with ThreadPoolExecutor(100) as hall:
        with in_background():  # so that none is done before the last has asked
            replies = [hall.submit(ask, "basin-map", scene={}, size=8) for _ in range(100)]
            while len(map_jobs._jobs) < 100 and not any(reply.done() for reply in replies):
                time.sleep(0.01)
        assert [reply.result()["steps"].tolist() for reply in replies] == [expected] * 100


def test_a_crowd_of_maps_leaves_the_sliders_free(ask, monkeypatch):
    monkeypatch.setattr(map_jobs, "MAX_JOBS", 3)
    with ExitStack() as crowd:
        for _ in range(map_jobs.MAX_JOBS):
            crowd.enter_context(map_jobs.job_for(None))
        assert "busy" in ask("basin-map", scene={}, size=8)["error"]
        assert ask("draw", scene={})["runs"]
    assert ask("basin-map", scene={}, size=8)["size"] == 8


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"run": 5}, "no run 5"), ({"size": 10**6}, "smaller size"), ({"frame": [1, 1, 0, 2]}, "empty")],
)
def test_bad_requests_are_refused_in_words(ask, fields, words):
    assert words in ask("basin-map", scene={}, **fields)["error"]


def test_tune_returns_a_scene_that_races_faster(ask):
    reply = ask("tune", scene={"view": {"selected": 1}})
    settings = reply["scene"]["optimizers"][1]["settings"]
    (run,) = race("valley", "momentum:eta={eta},gamma={gamma}".format(**settings))
    assert run.steps < 0.6 * race("valley")[1].steps
    assert f"{run.steps} steps" in reply["report"][1]
    assert reply["scene"]["view"]["selected"] == 1


def test_tune_passes_over_a_rule_that_cannot_run(ask):
    reply = ask("tune", scene={"surface": "plateau", "optimizers": ["lm"]})
    assert "sum of squares" in reply["report"][0]
