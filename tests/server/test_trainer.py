import errno
import time
from collections import Counter
from threading import Event, get_ident

import jax
import numpy as np
import pytest

from errorscape import InputError, train
from errorscape.experiments.training.recipe import Recipe
from errorscape.experiments.training.run import Training
from errorscape.experiments.training.steppers import SearchStepper
from errorscape.server import stored_run, training_room
from errorscape.server.trainer import Job, Trainer
from errorscape.server.training_job import bytes_in_training
from errorscape.server.training_room import (
    FORGET_AFTER,
    LONGEST_REST,
    LONGEST_REST_IN_DEMAND,
    LONGEST_STAY_IN_DEMAND,
    MAX_RUNS,
    REST_AFTER,
)

SMALL = {"model": "mlp:32", "batch": 250}
SHORT, ENDLESS = Recipe(steps=200, **SMALL), Recipe(steps=10_000_000, **SMALL)


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def trainer(clock):
    trainer = Trainer(clock)
    yield trainer
    trainer.shut_down()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def let_another_run_finish(trainer):
    """Any run that is taking turns gets many meanwhile."""
    job = trainer.start("another", SHORT)
    wait_until(lambda: job.state == "finished")
    return job


def test_runs_take_turns_and_sharing_changes_no_result(trainer):
    endless = trainer.start("a", ENDLESS)
    wait_until(lambda: endless.latest.steps)
    before = endless.latest.steps
    short = let_another_run_finish(trainer)
    assert endless.latest.steps > before
    assert short.latest.loss.tolist() == train(steps=200, **SMALL).loss.tolist()


def test_racers_advance_together_and_each_ends_as_it_would_alone(trainer):
    recipes = [Recipe(optimizer=spec, steps=200, **SMALL) for spec in ("gd", "adam then gd")]
    endless, *short = trainer.race("a", [ENDLESS, *recipes])
    wait_until(lambda: all(job.state == "finished" for job in short))
    assert endless.state == "running"
    assert endless.latest.steps > 0
    for job, recipe in zip(short, recipes, strict=True):
        assert job.latest.loss.tolist() == train(optimizer=recipe.optimizer, steps=200, **SMALL).loss.tolist()


def test_finished_runs_stay_until_the_oldest_must_make_way(trainer):
    trained = train(steps=5, **SMALL)
    kept = [trainer.adopt("a", trained) for _ in range(MAX_RUNS)]
    assert [job.place for job in trainer.jobs("a")] == list(range(MAX_RUNS))
    racers = trainer.race("a", [ENDLESS, ENDLESS])
    assert trainer.jobs("a") == kept[2:] + racers
    assert [job.label for job in racers] == ["1. Momentum", "2. Momentum"]


def test_pause_holds_a_run_still_until_it_is_resumed(trainer):
    job = trainer.start("a", ENDLESS)
    wait_until(lambda: job.latest.steps)
    paused_at = trainer.visit("a", Job.pause).latest.steps
    let_another_run_finish(trainer)
    assert (job.state, job.latest.steps) == ("paused", paused_at)
    trainer.visit("a", Job.resume)
    wait_until(lambda: job.latest.steps > paused_at)


def test_stop_scores_the_run_so_far(trainer):
    job = trainer.start("a", ENDLESS)
    wait_until(lambda: job.latest.steps > 100)
    trainer.visit("a", Job.stop)
    assert (job.state, job.latest.status) == ("finished", "stopped")
    assert job.latest.test_accuracy > 0.8


def test_an_unwatched_run_rests_until_its_page_returns(trainer, clock):
    job = trainer.start("a", ENDLESS)
    clock.now += REST_AFTER + 1
    let_another_run_finish(trainer)
    rested_at = job.latest.steps
    let_another_run_finish(trainer)
    assert job.latest.steps == rested_at
    assert trainer.visit("a") is job
    wait_until(lambda: job.latest.steps > rested_at)


def test_a_run_is_forgotten_in_the_end(trainer, clock):
    trainer.start("a", ENDLESS)
    clock.now += FORGET_AFTER + 1
    wait_until(lambda: not trainer._room.desks)
    assert trainer.visit("a") is None


@pytest.mark.parametrize(
    "limit", [("MAX_BROWSERS", 2), ("MAX_BYTES_IN_TRAINING", 2 * bytes_in_training(SHORT))]
)
def test_a_full_server_queues_runs_in_order(trainer, monkeypatch, limit):
    monkeypatch.setattr(training_room, *limit)
    jobs = {token: trainer.start(token, ENDLESS) for token in "abbcd"}
    assert [trainer.place_in_queue(token) for token in "abcd"] == [None, None, 1, 2]
    wait_until(lambda: jobs["b"].latest.steps)
    assert not jobs["c"].has_begun

    trainer.remove("a", lambda job: True)
    # Room has come free, but a newcomer goes to the back all the same.
    trainer.start("e", SHORT)
    wait_until(lambda: jobs["c"].latest.steps)
    assert [trainer.place_in_queue(token) for token in "cde"] == [None, 1, 2]


def test_a_sleeping_phone_keeps_its_room_for_a_while_and_then_its_run(trainer, clock, monkeypatch):
    monkeypatch.setattr(training_room, "MAX_BROWSERS", 1)
    asleep = trainer.start("a", ENDLESS)
    wait_until(lambda: asleep.latest.steps > 100)
    clock.now += LONGEST_REST_IN_DEMAND - 1
    waiting = trainer.start("b", SHORT)
    assert (trainer.place_in_queue("b"), trainer._room.overstayer) == (1, None)
    clock.now += 2
    wait_until(lambda: waiting.state == "finished")
    assert trainer.jobs("a") == [asleep]
    assert (asleep.latest.status, asleep.latest.test_accuracy > 0.8) == ("stopped", True)
    assert "needed its room" in asleep.latest.message


def test_a_race_left_for_an_hour_is_scored_and_kept(trainer, clock):
    job = trainer.start("a", ENDLESS)
    clock.now += LONGEST_REST + 1
    wait_until(lambda: job.state == "finished")
    assert trainer.jobs("a") == [job]


def test_an_endless_run_cannot_keep_the_queue_waiting_for_ever(trainer, clock, monkeypatch):
    monkeypatch.setattr(training_room, "MAX_BROWSERS", 1)
    for patience in ("REST_AFTER", "LONGEST_REST_IN_DEMAND"):
        monkeypatch.setattr(training_room, patience, 2 * LONGEST_STAY_IN_DEMAND)
    endless, waiting = trainer.start("a", ENDLESS), trainer.start("b", SHORT)
    clock.now += LONGEST_STAY_IN_DEMAND + 1
    wait_until(lambda: waiting.state == "finished")
    assert endless.latest.status == "stopped"


def test_finished_runs_keep_nobody_waiting_and_are_not_lost_to_newcomers(trainer, clock, monkeypatch):
    monkeypatch.setattr(training_room, "MAX_BYTES_IN_TRAINING", bytes_in_training(SHORT))
    jobs = {}
    for token in "abc":
        jobs[token] = trainer.start(token, SHORT)
        wait_until(lambda token=token: jobs[token].state == "finished")
        clock.now += LONGEST_REST + 1
    assert {token: trainer.visit(token) for token in jobs} == jobs


@pytest.mark.parametrize("limit", ["MAX_RUNS_KEPT", "MAX_BYTES_ON_DISK"])
def test_whoever_has_most_runs_is_first_to_lose_one(trainer, clock, monkeypatch, limit):
    trained = train(steps=5, **SMALL)
    only = trainer.adopt("a", trained)
    monkeypatch.setattr(training_room, limit, 3 * (1 if limit == "MAX_RUNS_KEPT" else only.stored.size))
    clock.now += 1
    many = [trainer.adopt("b", trained) for _ in range(4)]
    wait_until(lambda: trainer.jobs("b") == many[2:])
    assert trainer.jobs("a") == [only]


def assert_same_weights(run, expected):
    found, wanted = (jax.tree.leaves((one.snapshots, one.weights)) for one in (run, expected))
    for array, expected_array in zip(found, wanted, strict=True):
        np.testing.assert_array_equal(array, expected_array, strict=True)


def test_a_finished_run_leaves_memory_and_comes_back_whole(trainer):
    job = let_another_run_finish(trainer)
    assert (job.latest.snapshots, job.latest.weights) == ([], None)
    assert_same_weights(job.whole(), train(steps=200, **SMALL))


def test_a_full_disk_loses_no_run(trainer, monkeypatch):
    def no_space(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(stored_run, "TemporaryFile", no_space)
    expected = train(steps=200, **SMALL)
    assert_same_weights(let_another_run_finish(trainer).whole(), expected)
    with pytest.raises(InputError, match="no space on its disk"):
        trainer.adopt("a", expected)


def test_browsers_get_equal_time_whatever_their_turns_take(trainer, monkeypatch):
    advance, turns, clocks = Training.advance, [], Counter()

    def one_step(training, rule):
        # A turn with seed 1 counts as four seconds, and one with seed 0 as one.
        turns.append(training.recipe.seed)
        clocks[get_ident()] += 1 + 3 * training.recipe.seed
        advance(training, rule, at_most=1)

    monkeypatch.setattr(Training, "advance", one_step)
    monkeypatch.setattr("errorscape.server.trainer.perf_counter", lambda: clocks[get_ident()])
    for browser in "abcd":
        trainer.start(browser, ENDLESS)
    wait_until(lambda: len(turns) > 50)
    trainer.race("e", [ENDLESS.model_copy(update={"seed": 1})] * 2)
    wait_until(lambda: sum(turns) > 40)
    # For each of its turns, the four others have four each.
    assert sum(turns[turns.index(1) :][: 17 * 20]) == pytest.approx(20, abs=4)


def test_a_long_step_holds_up_neither_other_runs_nor_stop(trainer, monkeypatch):
    take, second_begun, may_end = SearchStepper.take, Event(), Event()

    def second_step_hangs(stepper, rule, at_most):
        if stepper._state.step == 1:
            second_begun.set()
            may_end.wait(60)
        return take(stepper, rule, at_most)

    one_step = train("mlp:", "cg-pr", steps=1)
    monkeypatch.setattr(SearchStepper, "take", second_step_hangs)
    job = trainer.start("a", Recipe(model="mlp:", optimizer="cg-pr", steps=9))
    assert second_begun.wait(60)
    let_another_run_finish(trainer)
    trainer.visit("a", Job.stop)
    may_end.set()
    trainer.shut_down()
    assert (job.latest.status, job.latest.steps) == ("stopped", 1)
    assert job.latest.test_accuracy == one_step.test_accuracy


def test_one_failing_run_leaves_the_others_going(trainer, monkeypatch, caplog):
    advance = Training.advance

    def run_out_of_memory(training, rule):
        if training.recipe is ENDLESS:
            raise MemoryError
        advance(training, rule)

    monkeypatch.setattr(Training, "advance", run_out_of_memory)
    job = trainer.start("a", ENDLESS)
    let_another_run_finish(trainer)
    assert job.state == "failed"
    assert "MemoryError" in caplog.text
