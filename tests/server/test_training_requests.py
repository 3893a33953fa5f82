import numpy as np
import pytest

from errorscape import InputError
from errorscape.networks import load_digits
from errorscape.server import finished_runs, training, training_room

MINE, YOURS = "m" * 16, "y" * 16
ENDLESS = {"model": "mlp:32", "batch": 250, "steps": 10_000_000}


@pytest.fixture(autouse=True)
def _shut_down_afterwards():
    yield
    training.shut_down()


def ask(token, action, **details):
    runs = training.control({"token": token, "action": action, **details})["runs"]
    return runs[-1] if runs else None


def test_one_browser_can_neither_see_nor_stop_anothers_run():
    run = ask(MINE, "start", recipe=ENDLESS)["id"]
    assert ask(YOURS, "stop") is ask(YOURS, "remove", run=run) is None
    with pytest.raises(InputError, match="no longer has"):
        ask(YOURS, "layers", run=run)
    assert ask(MINE, "watch")["state"] == "running"


def test_a_queued_run_says_its_place_and_can_be_given_up(monkeypatch):
    monkeypatch.setattr(training_room, "MAX_BROWSERS", 1)
    assert "place_in_queue" not in ask(YOURS, "start", recipe=ENDLESS)
    run = ask(MINE, "start", recipe=ENDLESS)
    assert (run["state"], run["steps"], run["place_in_queue"]) == ("running", 0, 1)
    assert "number 1 in the queue" in run["message"]
    assert [finished_runs.visit({"token": token})["waiting"] for token in (MINE, YOURS)] == [
        run["message"],
        None,
    ]
    with pytest.raises(InputError, match="not begun"):
        ask(MINE, "layers", run=run["id"])
    assert ask(MINE, "stop") is None


def test_a_refused_request_leaves_the_run_as_it_was():
    run = ask(MINE, "start", recipe=ENDLESS, optimizers=["momentum:eta=0.05"])["id"]
    with pytest.raises(InputError, match=r"too large.*command line"):
        ask(MINE, "start", recipe={"model": "mlp:5000"})
    with pytest.raises(InputError, match="eta"):
        ask(MINE, "steer", run=run, phases=[{"eta": -1}])
    with pytest.raises(InputError, match="starts works only"):
        ask(MINE, "steer", run=run, phases=[{"starts": 2}])
    with pytest.raises(InputError, match="page's limit is 600 MB"):
        ask(MINE, "start", recipe={"model": "mlp:3000"}, optimizers=["adam"] * 4)
    run = ask(MINE, "watch")
    assert (run["state"], run["racer"][0]["values"]["eta"]) == ("running", 0.05)


@pytest.mark.parametrize(
    "request_", [{}, {"token": "short"}, {"token": [1]}, {"token": MINE, "action": "explode"}]
)
def test_a_malformed_request_gets_a_message(request_):
    with pytest.raises(InputError):
        training.control(request_)


def test_settings_that_only_a_surface_honours_are_not_offered():
    offered = {setting["key"] for rule in training.choices({})["rules"] for setting in rule["settings"]}
    assert offered >= {"eta", "schedule", "memory"}
    assert not offered & {"starts", "weight_noise", "gradient_noise"}


def test_the_mistakes_shown_are_test_images_with_their_true_labels():
    ask(MINE, "start", recipe=ENDLESS)
    mistakes = ask(MINE, "stop")["test"]["mistakes"]
    images, labels = map(np.asarray, load_digits("test"))
    found = [labels[(images == image).all(axis=1)].item() for image in mistakes["images"]]
    assert len(found) == 15
    assert found == mistakes["labels"].tolist()
    assert (mistakes["guesses"] != mistakes["labels"]).all()
