import io
import json
import os
import signal
import zipfile
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import errorscape
from benchmarks.harness import serving
from errorscape.server.handlers import HANDLERS

MINE, THEIRS = "mine" * 4, "them" * 4
ENDLESS = {"recipe": {"model": "mlp:16", "epochs": 5000}, "optimizers": ["momentum"]}
MEMORY_CAP = 3_000_000_000


@pytest.fixture(scope="module")
def capped():
    """A server that would fail, not swell, if it tried to do what it should refuse."""
    with serving() as server:
        if psutil.LINUX:
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        yield server


def fetch(server, method, path, body=None, **headers):
    connection = HTTPConnection("localhost", server.port, timeout=20)
    connection.request(method, path, body, {"X-Token": MINE, **headers})
    reply = connection.getresponse()
    return reply.status, reply.read().decode(errors="replace")


def gives_nothing_away(text):
    leaks = ("Traceback", "Something went wrong", "site-packages", str(Path(errorscape.__file__).parent))
    return not any(leak in text for leak in leaks)


def training(model):
    return {"token": MINE, "action": "start", "recipe": {"model": model}, "optimizers": ["adam"]}


@pytest.mark.parametrize(
    ("name", "body", "limit"),
    [
        ("draw", {"scene": {"steps": 999_999}}, "10,000"),
        ("draw", {"scene": {"optimizers": ["gd"] * 5000}}, "At most 8"),
        ("draw", {"scene": {"optimizers": ["gd:starts=1000000000"]}}, "100"),
        ("draw", {"scene": {"optimizers": ["genetic:population=1000000000"]}}, "100"),
        ("open", {"scene": {"formula": "x+" * 20_000 + "y"}}, "10,000"),
        ("open", {"scene": {"formula": "(" * 3000 + "x" + ")" * 3000}}, "30"),
        ("open", {"scene": {"residuals": ["x-y"] * 2000}}, "200"),
        ("open", {"scene": {"surface": "linear-neuron", "points": [[1, 2]] * 5000}}, "31"),
        ("open", {"link": "x" * 100_000}, "64,000"),
        ("basin-map", {"scene": {}, "size": 1_000_000}, "262,144"),
        ("training", training("mlp:100000,100000"), "weights"),
        ("training", training("mlp:" + ",".join(["8"] * 400)), "12"),
        ("start fitting", {"token": MINE, "tab": "1", "work": "seeds", "seeds": 10**9}, "100"),
        ("study", {"token": MINE, "action": "start", "steps": 10**9}, "60000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_is_too_large_is_refused_with_its_limit(capped, live, name, body, limit):
    client = live(capped)
    assert limit in client.ask(name, **body)["error"]
    assert client.is_served()


@pytest.mark.parametrize(
    ("route", "member", "said"),
    [("upload?name=a.xlsx", "xl/sharedStrings.xml", "160 MB"), ("open-run", "run.json", "damaged")],
)
def test_a_small_file_that_unpacks_to_gigabytes_is_refused(capped, live, route, member, said):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(member, "w") as file:
            for _ in range(20):
                file.write(bytes(10**7))
        archive.getinfo(member).file_size *= 20
    status, text = fetch(capped, "POST", f"/errorscape/{route}", packed.getvalue())
    assert status == 400
    assert said in text
    assert live(capped).is_served()


def test_a_huge_message_ends_its_own_connection_only(capped, live):
    sender, neighbour = live(capped), live(capped)
    with pytest.raises(ConnectionClosed):
        sender.ask("open", link="x" * 5_000_000)
    assert neighbour.is_served()


FIELDS = "scene link frame token action recipe optimizers run size x tab work strokes number lesson step text"
NESTED = "surface formula optimizers start view table model loss name settings"
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just(THEIRS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NESTED.split()), inner),
    max_leaves=4,
)
messages = st.builds(
    lambda name, body: json.dumps({**body, "ask": name}),
    st.sampled_from(sorted(HANDLERS)),
    st.dictionaries(st.sampled_from(FIELDS.split()), junk, max_size=3),
)


def test_malformed_messages_get_a_reply_in_words(capped, live):
    client = live(capped)

    @settings(max_examples=500, suppress_health_check=[HealthCheck.too_slow])
    @given(messages | st.text(max_size=30) | st.binary(max_size=30))
    def send(message):
        client.socket.send(message)
        assert gives_nothing_away(client.reply().get("error", ""))

    send()
    assert client.is_served()


@settings(suppress_health_check=[HealthCheck.too_slow])
@given(
    route=st.sampled_from(
        ["upload?name=a.csv", "upload?name=a.xlsx", "open-run", "save-run?run=1", "curves"]
    ),
    body=st.builds(bytes.__add__, st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"a,b\n"]), st.binary()),
)
def test_malformed_files_get_a_reply_in_words(capped, route, body):
    status, text = fetch(capped, "POST", f"/errorscape/{route}", body)
    assert status in (200, 400)
    assert gives_nothing_away(text)


@pytest.mark.parametrize(
    "path", ["/errorscape/../app.py", "/static/../../config.py", "/errorscape/%2e%2e/cli.py"]
)
def test_no_source_file_is_served(capped, path):
    assert "import" not in fetch(capped, "GET", path)[1].split("<script")[0]


@pytest.mark.parametrize("route", ["upload", "open-run", "save-run", "curves"])
def test_other_sites_pages_cannot_post(capped, route):
    assert fetch(capped, "POST", f"/errorscape/{route}", b"", Origin="http://localhost:1")[0] == 403


def test_other_sites_pages_cannot_open_the_socket(capped, live):
    assert live(capped, origin=capped.url).is_served()
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://localhost:{capped.port}/errorscape/live", origin="http://localhost:1", proxy=None)


def test_no_student_can_see_stop_or_save_anothers_run(capped, live):
    mine, theirs = live(capped, "mine"), live(capped, "theirs")
    (run,) = mine.ask("training", token=MINE, action="start", **ENDLESS)["runs"]
    for action in ("watch", "pause", "stop", "remove", "clear"):
        assert theirs.ask("training", token=THEIRS, action=action, run=run["id"]) == {"runs": []}
    assert "error" in theirs.ask("training", token=THEIRS, action="layers", run=run["id"])
    assert mine.ask("training", token=MINE)["runs"][0]["state"] == "running"
    mine.ask("training", token=MINE, action="stop")
    save = f"/errorscape/save-run?run={run['id']}"
    assert fetch(capped, "POST", save, b"")[0] == 200
    assert fetch(capped, "POST", save, b"", **{"X-Token": THEIRS})[0] == 400


def test_ctrl_c_stops_a_busy_server_and_leaves_nothing(live, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving(cwd=tmp_path) as server:
        assert live(server).ask("training", token=MINE, action="start", **ENDLESS)["runs"]
        live(server).socket.send(json.dumps({"ask": "tune", "scene": {"optimizers": ["annealing"] * 8}}))
        upload = HTTPConnection("localhost", server.port)
        upload.request("POST", "/errorscape/open-run", b"half", {"X-Token": MINE, "Content-Length": "999"})
        assert live(server).is_served()
        children = psutil.Process(server.process.pid).children(recursive=True)
        os.kill(server.process.pid, signal.SIGINT)
        assert server.process.wait(20) in (0, 130)
    assert not any(child.is_running() for child in children)
    assert list(tmp_path.iterdir()) == []
