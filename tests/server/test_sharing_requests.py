import json
import socket
from base64 import b64encode
from contextvars import copy_context
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import zxingcpp
from hypothesis import given
from hypothesis import strategies as st

from errorscape.server import address, invitation

LOCAL = "http://localhost:8501/course/?v=1&start=1,2"
INTERFACES = {
    "lo": "127.0.0.1",
    "docker0": "172.17.0.1",
    "unplugged": "10.1.1.1",
    "unleased": "169.254.3.4",
    "wlan0": "192.168.7.20",
}
VERSION_1 = {
    "mnist": "v=1&model=mlp:30,20&activation=tanh&init=0.5&scaling=unit&batch=64&shuffle=always&seed=3"
    "&epochs=2&optimizer=adam:eta=0.01,until=0.2+then+gd:eta=0.1/0.05/0.01&optimizer=rprop"
    "&view=layers&selected=1",
    "small-networks": "v=1&data=table&model=mlp:4,4&activation=relu&loss=squared&steps=70&goal=0.1&work=seeds"
    "&seeds=5&target=price&task=regression&ignore=a&ignore=b&optimizer=adam:eta=0.5&optimizer=lm&selected=1",
    "network": "v=1&kind=random&seed=4&mode=3d&window=-1,1,-2,2&camera=1,-1.5,0.9",
}


@pytest.fixture
def invite(ask, monkeypatch):
    """Asks as a browser would, of a machine with made-up interfaces."""

    def invite(link, listening, is_here=True, interfaces=INTERFACES, **more):
        entries = {
            name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in interfaces.items()
        }
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: {"unplugged": SimpleNamespace(isup=False)})
        monkeypatch.setattr(invitation, "listening_host", lambda: listening)
        context = copy_context()
        context.run(address.asked_from_this_machine.set, is_here)
        return context.run(ask, "invite", link=link, **more)

    return invite


def scanned(code):
    modules = code["modules"].reshape(code["side"], -1)
    return zxingcpp.read_barcode(np.kron(255 - 255 * modules, np.ones((3, 3), np.uint8))).text


def test_the_lecturers_link_and_code_carry_the_address_on_the_rooms_network(invite):
    reply = invite(LOCAL, "0.0.0.0")
    assert (reply["reach"], reply["hosts"]) == ("room", ["192.168.7.20", "172.17.0.1"])
    assert reply["link"] == scanned(reply["code"]) == "http://192.168.7.20:8501/course/?v=1&start=1,2"
    assert "//172.17.0.1:8501/" in invite(LOCAL, "0.0.0.0", host="172.17.0.1")["link"]
    assert "//192.168.7.20:8501/" in invite(LOCAL, "0.0.0.0", host="elsewhere.test")["link"]


@pytest.mark.parametrize(
    ("link", "circumstances", "reach"),
    [
        (LOCAL, {"listening": "localhost"}, "closed"),
        ("http://[::1]:8501/", {"listening": "127.0.0.1"}, "closed"),
        (LOCAL, {"listening": "0.0.0.0", "is_here": False}, "forwarded"),
        (LOCAL, {"listening": "::", "interfaces": {"lo": "127.0.0.1"}}, "no network"),
        ("https://course.test/errorscape/?v=1", {"listening": "localhost", "is_here": False}, "room"),
    ],
)
def test_otherwise_the_link_stays_and_no_address_is_told(invite, link, circumstances, reach):
    reply = invite(link, **circumstances)
    assert (reply["link"], reply["reach"], reply["hosts"]) == (link, reach, [])


def test_a_long_link_has_a_dense_code_and_a_longer_one_none(invite):
    short, long, too_long = (invite(LOCAL + "a" * more, "localhost")["code"] for more in (200, 1000, 3000))
    assert (short["is_dense"], long["is_dense"], too_long) == (False, True, None)
    assert scanned(long) == LOCAL + "a" * 1000


def test_version_1_links_open_whole(ask):
    mnist, small, network = (ask("read link", page=page, link=link) for page, link in VERSION_1.items())
    assert [mnist["form"][key] for key in ("layers", "init", "batch", "epochs")] == ["30, 20", "0.5", 64, 2]
    (adam, descent), (rprop,) = mnist["racers"]
    assert (adam["until"], descent["factors"], rprop["rule"]) == (0.2, pytest.approx([1, 0.5, 0.1]), "rprop")
    assert (mnist["view"], mnist["selected"], small["selected"]) == ("layers", 1, 1)
    assert [small["form"][key] for key in ("layers", "seeds", "target", "ignore")] == [
        "4, 4",
        5,
        "price",
        ["a", "b"],
    ]
    assert small["form"]["racers"][0]["values"]["eta"] == 0.5
    assert (network["kind"], network["seed"], network["view"]["window"]) == ("random", 4, [-1, 1, -2, 2])


@pytest.mark.parametrize("page", VERSION_1)
def test_a_run_or_an_upload_in_a_link_is_passed_over(ask, page):
    added = ask("read link", page=page, link=f"{VERSION_1[page]}&token={'t' * 16}&run=1&upload=2&other=3")
    assert added == ask("read link", page=page, link=VERSION_1[page])


@pytest.mark.parametrize(
    ("page", "link", "cause"),
    [
        ("mnist", "v=2", "version '2'"),
        ("mnist", "model=mlp:0", "cannot have '0' units"),
        ("mnist", "optimizer=genetic", "cannot train on MNIST"),
        ("mnist", "seed=1&seed=2", "seed twice"),
        ("small-networks", "data=circle", "Did you mean circles"),
        ("small-networks", "activation=tan", "Did you mean tanh"),
        ("small-networks", "&optimizer=gd" * 9, "up to 8"),
        ("network", "window=1,0,0,1", "empty"),
    ],
)
def test_a_bad_link_says_why(ask, page, link, cause):
    assert cause in ask("read link", page=page, link=link)["error"]


@pytest.mark.parametrize("page", VERSION_1)
@given(place=st.integers(0, 220), removed=st.integers(0, 12), inserted=st.text("&=,:%-./1ex", max_size=3))
def test_a_mangled_link_opens_or_is_refused_in_words(ask, page, place, removed, inserted):
    link = VERSION_1[page]
    reply = ask("read link", page=page, link=link[:place] + inserted + link[place + removed :])
    assert reply.get("error", "This link").startswith("This link")


def test_a_scene_file_never_makes_the_server_read_a_path(ask, tmp_path):
    (table := tmp_path / "secret.csv").write_text("a,b\n1,2\n2,3\n3,5\n")
    fields = {"surface": "linear-neuron", "input": "a", "target": "b"}
    contents = b64encode(json.dumps({"format": "errorscape scene", "version": 1, **fields}).encode()).decode()
    assert "Make a surface from that table" in ask("read scene file", contents=contents)["error"]
    scene = ask("read scene file", contents=contents, table=str(table))["scene"]
    for request in ("open", "scene file", "scene python", "scene csv", "scene captions"):
        assert ask(request, scene=scene)["error"].startswith("The data is missing")
