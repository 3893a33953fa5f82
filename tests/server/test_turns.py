import asyncio
import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psutil
import pytest

from errorscape import pace, race
from errorscape.caching import Shelf, compiled_once
from errorscape.context import bound
from errorscape.server import answering, drawn_runs, system, turns, warming
from errorscape.server.address import asked_from_this_machine
from errorscape.surfaces import typed

PATIENCE = 60  # seconds, after which a test has hung


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def run_apart(coroutine):
    """Once a browser test has run, Playwright holds this thread's event loop."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, coroutine).result()


def draw(**scene):
    return json.dumps({"ask": "draw", "scene": scene})


def test_background_work_takes_turns_in_order(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", -1)
    order = []

    def work(name):
        with turns.in_background():
            for _ in range(3):
                order.append(name)
                pace.give_way()

    with ThreadPoolExecutor(3) as threads, turns.in_background():
        for place, name in enumerate("abc", 2):
            threads.submit(work, name)
            wait_until(lambda place=place: len(turns._background._line) == place)
    assert "".join(order) == "abcabcabc"


@pytest.mark.parametrize(("load", "rests"), [(0.0, False), (0.9, True)])
def test_background_work_rests_only_while_sliders_are_busy(monkeypatch, load, rests):
    slept = []
    monkeypatch.setattr(turns, "sleep", slept.append)
    monkeypatch.setattr(turns.Load, "share", load)
    queue = turns.Queue(deference=20)
    queue.join()
    queue.leave(seconds=0.1)
    queue.join()
    assert bool(slept) == rests


def test_the_projector_goes_ahead_of_those_who_wait():
    queue, order = turns.Queue(deference=0), []

    def take_a_turn(name):
        with bound(asked_from_this_machine, name.isupper()):
            queue.join()
        order.append(name)
        queue.leave()

    queue.join()
    with ThreadPoolExecutor(4) as threads:
        for place, name in enumerate("aBcD", 2):
            threads.submit(take_a_turn, name)
            wait_until(lambda place=place: len(queue._line) == place)
        queue.leave()
    assert "".join(order) == "BDac"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux gives each thread a niceness.")
def test_a_server_puts_the_event_loop_before_training(server):
    def niceness(pid):
        return [os.getpriority(os.PRIO_PROCESS, thread.id) for thread in psutil.Process(pid).threads()]

    wait_until(lambda: system.TRAINING_NICENESS in niceness(server.process.pid))
    assert os.getpriority(os.PRIO_PROCESS, server.process.pid) == os.nice(0)


def test_a_hall_that_wants_one_program_compiles_it_once():
    built = []

    @compiled_once(megabytes=1, shelf=Shelf(1))
    def program(name):
        built.append(name)
        time.sleep(0.05)
        return name.upper()

    def fetch(name):
        with turns.as_slider():
            return program(name)

    with ThreadPoolExecutor(20) as threads:
        assert set(threads.map(fetch, "a" * 20)) == {"A"}
    assert ([*map(fetch, "ba")], built) == (["B", "A"], ["a", "b", "a"])


def test_sliders_are_answered_while_a_formula_compiles_and_the_background_is_taken(monkeypatch):
    plain, typing = draw(surface="bowl", optimizers=["gd"]), draw(formula="x^2 + 3.5y^2", optimizers=["gd"])
    expected, begun, may_end = answering.answer(plain), Event(), Event()
    domain_around = typed.domain_around

    def endless(*arguments):
        with pace.compiling():
            begun.set()
            assert may_end.wait(PATIENCE)
        return domain_around(*arguments)

    async def hall():
        typist = asyncio.create_task(answering.reply_to(typing))
        assert await asyncio.to_thread(begun.wait, PATIENCE)
        with turns.in_background():
            assert await asyncio.wait_for(answering.reply_to(plain), PATIENCE / 2) == expected
            # With no time at all on the event loop, it is answered on a thread.
            monkeypatch.setattr(turns, "AT_ONCE_SECONDS", -1)
            assert await asyncio.wait_for(answering.reply_to(plain), PATIENCE / 2) == expected
        assert not typist.done()
        assert answering.seconds_since_a_request() == 0
        may_end.set()
        assert await typist == answering.answer(typing)
        assert answering.seconds_since_a_request() > 0

    monkeypatch.setattr(typed, "domain_around", endless)
    monkeypatch.setattr(turns, "SLIDER_SECONDS", PATIENCE)
    run_apart(hall())


def test_a_heavy_scene_moves_to_the_background(monkeypatch):
    heavy = draw(surface="bowl", optimizers=["gd:eta=1e-6"], steps=10_000)
    expected = answering.answer(heavy)
    monkeypatch.setattr(turns, "AT_ONCE_SECONDS", 0)
    monkeypatch.setattr(turns, "SLIDER_SECONDS", 0)

    async def hall():
        with turns.in_background():
            reply = asyncio.create_task(answering.reply_to(heavy))
            await asyncio.to_thread(wait_until, lambda: len(turns._background._line) == 2)
            assert not turns._sliders._line
        assert await reply == expected

    run_apart(hall())


@pytest.mark.parametrize(
    "change",
    [{"start": [1, 2]}, {"steps": 7}, {"budget": 9}, {"seed": 3}, {"surface": "valley:condition=9"}],
    ids=str,
)
def test_a_rival_is_recalled_only_while_nothing_changes_it(ask, monkeypatch, change):
    scene, rival = {"surface": "valley", "steps": 30}, "gd:eta=0.01,gradient_noise=1"
    before = ask("draw", scene={**scene, "optimizers": ["gd", rival]})["runs"][1]["path"]
    after = ask("draw", scene={**scene, **change, "optimizers": ["gd", rival]})["runs"][1]["path"]
    (fresh,) = race(**scene | change, optimizers=rival)
    assert after.tolist() == fresh.path.ravel().tolist() != before.tolist()

    monkeypatch.setattr(drawn_runs, "run_in", None)
    recalled = ask("draw", scene={**scene, "optimizers": ["gd:eta=0.002", rival]})["runs"][1]["path"]
    assert recalled.tolist() == before.tolist()


def test_a_warming_job_breaks_off_between_its_compilations_for_a_request(monkeypatch):
    done, silences = [], iter([9, 0, 0, 9])
    monkeypatch.setattr(warming, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(warming, "seconds_since_a_request", lambda: done.append("looked") or next(silences))
    build = compiled_once(1, shelf=Shelf(2))(lambda name: done.append(name) or name)
    with pace.paced(warming.WhenQuiet(Event())):
        build("first")
        build("second")
    assert done == ["looked", "first", "looked", "looked", "looked", "second"]


def test_warming_up_waits_for_a_quiet_moment(monkeypatch):
    done, quiet, stop = [], [0.0], Event()
    monkeypatch.setattr(warming, "LOADING_SECONDS", 0)
    monkeypatch.setattr(warming, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(warming, "seconds_since_a_request", lambda: done.append("looked") or quiet[0])
    monkeypatch.setattr(warming, "_first_jobs", lambda: [lambda: done.append("first")])
    monkeypatch.setattr(warming, "_later_jobs", lambda: [lambda: done.append("later"), stop.set, pytest.fail])
    monkeypatch.setattr(warming.gc, "freeze", lambda: None)
    with ThreadPoolExecutor(1) as thread:
        warmed = thread.submit(warming.warm_up, stop)
        wait_until(lambda: done.count("looked") > 3)
        jobs_while_busy, quiet[0] = {*done}, 1.0
        warmed.result(PATIENCE)
    assert jobs_while_busy == {"first", "looked"}
    assert "later" in done
