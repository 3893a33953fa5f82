import json
import sys
import time
from contextlib import ExitStack, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.harness import serving
from errorscape import InputError
from errorscape.server.seats import KEPT_WHILE_AWAY, KEPT_WHILE_IDLE, MAX_SEATS, Seats

SMALL_HALL = """
import sys
from errorscape.cli import main
from errorscape.server import door, seats, socket
seats.MAX_SEATS, seats.SEATS_FOR_THIS_MACHINE, seats.MAX_SOCKETS_A_SEAT, door.MAX_SOCKETS = 3, 1, 4, 12
seats.REQUESTS_A_SECOND, seats.COMPILING_SECONDS, seats.COMPILING_SHARE = 10, 0.01, 1e-4
seats.KEPT_WHILE_AWAY, socket.SENDING_SECONDS = 0, 1
main(sys.argv[1:])
"""
FROM_THE_ROOM = {"X-Forwarded-For": "192.0.2.7"}


@pytest.fixture(scope="module")
def hall():
    """A real server whose limits are small enough to reach."""
    with serving([sys.executable, "-c", SMALL_HALL, "--no-browser", "--port"]) as server:
        yield server


def refusal_of(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.reply()
    assert closed.value.rcvd.code == 1013
    return closed.value.rcvd.reason


def seated(live, hall, browser, **options):
    client = live(hall, browser, **options)
    assert client.ask("are you there") == {}
    return client


def test_a_full_hall_at_one_address_says_so_and_keeps_a_seat_for_the_lecturer(hall, live):
    students = [seated(live, hall, name, additional_headers=FROM_THE_ROOM) for name in "abc"]
    assert "Errorscape is full" in refusal_of(live(hall, "d", additional_headers=FROM_THE_ROOM))
    seated(live, hall, "a", additional_headers=FROM_THE_ROOM)
    seated(live, hall, "lecturer")
    assert all(student.ask("are you there") == {} for student in students)


def test_one_browser_cannot_open_sockets_without_end(hall, live):
    for _ in range(4):
        seated(live, hall, "tabs")
    assert "too many of this browser's tabs" in refusal_of(live(hall, "tabs"))


def test_past_the_limit_on_sockets_the_page_itself_says_full(hall, live):
    for browser in "efg" * 4:
        seated(live, hall, browser)
    with pytest.raises(InvalidStatus):
        live(hall, "h")
    with pytest.raises(HTTPError, match="503") as refused:
        build_opener(ProxyHandler({})).open(Request(hall.url, headers={"Accept": "text/html"}))
    assert b"Errorscape is full" in refused.value.read()


def test_a_flood_of_requests_is_refused_to_its_sender_alone(hall, live):
    flood = live(hall, "flood")
    replies = (flood.ask("are you there") for _ in range(2000))
    assert "over 10 requests a second" in next(filter(None, replies))["error"]
    seated(live, hall, "neighbour")


def test_a_browser_that_compiles_too_much_must_wait_and_no_one_else(hall, live):
    typist = live(hall, "typist")
    assert "scene" in typist.ask("open", scene={"formula": "x^2 + 7y^2"})
    assert "many new formulas" in typist.ask("open", scene={"formula": "x^2 + 8y^2"})["error"]
    seated(live, hall, "neighbour")


def test_a_client_that_stops_reading_is_let_go_and_holds_no_one_up(hall, live):
    request = {"scene": {"optimizers": ["gd:eta=1e-9"] * 8, "steps": 10_000}}
    neighbour = live(hall, "compiler")
    assert neighbour.ask("draw", **request)["runs"]
    neighbour.socket.close()
    deaf = live(hall, "deaf", max_queue=1)
    for _ in range(40):
        deaf.socket.send(json.dumps({"ask": "draw", **request}))
    for browser in "mno":
        seated(live, hall, browser)

    def is_seat_free():
        time.sleep(0.2)
        with suppress(ConnectionClosed):
            return live(hall, "next").ask("are you there") == {}

    assert any(is_seat_free() for _ in range(100))


def test_a_page_that_is_turned_away_says_why_and_opens_when_there_is_room(hall, live, page):
    students = [seated(live, hall, name) for name in "ijkl"]
    page.clock.install()
    page.goto(f"{hall.url}/small_networks")
    expect(page.locator(".notice")).to_contain_text("Errorscape is full", timeout=30_000)
    students[0].socket.close()
    page.clock.fast_forward(25_000)
    expect(page.get_by_role("slider").first).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(("stays_connected", "kept"), [(False, KEPT_WHILE_AWAY), (True, KEPT_WHILE_IDLE)])
def test_a_seat_is_kept_for_a_while_and_then_given_up(stays_connected, kept):
    now = 0.0
    seats = Seats(lambda: now)
    with ExitStack() as sockets:
        for student in range(MAX_SEATS):
            with seats.seat_for(f"student {student}"):
                if stays_connected:
                    sockets.enter_context(seats.seat_for(f"student {student}"))
        now = kept - 1
        with pytest.raises(InputError, match="full"), seats.seat_for("late"):
            pass
        with seats.seat_for("student 0") as seat:
            assert seat.sockets == 1 + stays_connected
        now = kept + 1
        with seats.seat_for("late") as seat:
            assert seat.is_taken
