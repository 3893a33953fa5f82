import numpy as np
import pytest

from errorscape import InputError
from errorscape.networks import load_digits
from errorscape.server import training

MINE, YOURS = "m" * 16, "y" * 16
ENDLESS = {"model": "mlp:32", "batch": 250, "steps": 10_000_000}


@pytest.fixture(autouse=True)
def _shut_down_afterwards():
    yield
    training.shut_down()


def ask(token, action, **details):
    return training.control({"token": token, "action": action, **details})["run"]


def test_one_browser_can_neither_see_nor_stop_anothers_run():
    ask(MINE, "start", recipe=ENDLESS)
    assert ask(YOURS, "stop") is None
    assert ask(MINE, "watch")["state"] == "running"


def test_a_refused_request_leaves_the_run_as_it_was():
    ask(MINE, "start", recipe={**ENDLESS, "optimizer": "momentum:eta=0.05"})
    with pytest.raises(InputError, match=r"too large.*command line"):
        ask(MINE, "start", recipe={"model": "mlp:5000"})
    with pytest.raises(InputError, match="eta"):
        ask(MINE, "steer", values={"eta": -1})
    run = ask(MINE, "watch")
    assert (run["state"], run["form"]["values"]["eta"]) == ("running", 0.05)


@pytest.mark.parametrize(
    "request_", [{}, {"token": "short"}, {"token": [1]}, {"token": MINE, "action": "explode"}]
)
def test_a_malformed_request_gets_a_message(request_):
    with pytest.raises(InputError):
        training.control(request_)


def test_the_mistakes_shown_are_test_images_with_their_true_labels():
    ask(MINE, "start", recipe=ENDLESS)
    mistakes = ask(MINE, "stop")["test"]["mistakes"]
    images, labels = map(np.asarray, load_digits("test"))
    found = [labels[(images == image).all(axis=1)].item() for image in mistakes["images"]]
    assert len(found) == 15
    assert found == mistakes["labels"].tolist()
    assert (mistakes["guesses"] != mistakes["labels"]).all()
