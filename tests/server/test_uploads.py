import json
from http.client import HTTPConnection

import pytest
from websockets.sync.client import connect

from errorscape import InputError
from errorscape.networks.tables.table import read_table
from errorscape.server.slices import ABANDONED_AFTER, MAX_HELD_BYTES, Slices, Work
from errorscape.server.uploads import TABLES_A_BROWSER, Uploads

TABLE = b"x,secret\n1,a\n2,b\n3,a\n4,b\n"
MINE, THEIRS = "m" * 16, "t" * 16


def post(server, body=TABLE, **headers):
    connection = HTTPConnection("localhost", server.port, timeout=30)
    connection.request("POST", "/errorscape/upload?name=a.csv", body, {"X-Token": MINE, **headers})
    reply = connection.getresponse()
    return reply.status, json.load(reply)


def test_only_the_browser_that_uploaded_a_table_can_train_on_it(server):
    status, upload = post(server)
    assert (status, upload["rows"]) == (200, 4)
    order = {"ask": "start fitting", "work": "race", "tab": "1", "upload": upload["id"]}
    replies = {}
    with connect(f"ws://localhost:{server.port}/errorscape/live", proxy=None) as socket:
        for token in (MINE, THEIRS):
            socket.send(json.dumps({**order, "token": token, "recipe": {"target": "secret"}}))
            replies[token] = socket.recv()
    assert b'"classes":["a","b"]' in replies[MINE]
    assert b"The data is missing" in replies[THEIRS]


@pytest.mark.parametrize(
    ("changes", "status", "said"),
    [
        ({"Origin": "http://localhost:1"}, 403, "own page"),
        ({"X-Token": "short"}, 400, "token"),
        ({"body": b"", "Content-Length": "999999999"}, 400, "64 MB"),
        ({"body": b"a,b\n1,2\n3\n4,5\n"}, 400, "Line 3"),
    ],
)
def test_a_bad_upload_is_refused_in_words(server, changes, status, said):
    got, reply = post(server, **changes)
    assert got == status
    assert said in reply["error"]


def test_the_table_unused_for_longest_makes_way():
    table = read_table(TABLE)
    uploads = Uploads(room=2 * table.size)
    first, second = uploads.add(MINE, table), uploads.add(THEIRS, table)
    uploads.get(MINE, first)
    uploads.add("someone else", table)
    assert uploads.get(MINE, first) is table
    with pytest.raises(InputError, match="missing"):
        uploads.get(THEIRS, second)


def test_one_browser_holds_only_a_few_tables():
    uploads, table = Uploads(), read_table(TABLE)
    oldest, *others = (uploads.add(MINE, table) for _ in range(TABLES_A_BROWSER + 1))
    assert all(uploads.get(MINE, other) for other in others)
    with pytest.raises(InputError, match="missing"):
        uploads.get(MINE, oldest)


def test_work_advances_only_when_asked_and_makes_way_only_once_abandoned():
    now, done = [0.0], []
    slices = Slices(clock=lambda: now[0])

    def plan():
        return Work((done.append(step) or {"step": step} for step in range(9)), 0.6 * MAX_HELD_BYTES)

    slices.start("first", plan)
    assert slices.go_on("first")["report"] == {"step": 1}
    with pytest.raises(InputError, match="no room"):
        slices.start("second", plan)
    assert done == [0, 1]

    now[0] += ABANDONED_AFTER + 1
    assert slices.start("second", plan)["state"] == "running"
    with pytest.raises(InputError, match="no longer"):
        slices.go_on("first")
