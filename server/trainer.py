"""Train every browser's runs a chunk at a time, giving each browser an equal share of the time.

A step on the whole set takes seconds and cannot be broken off, so such runs have a thread of their own.
"""

from collections.abc import Callable, Sequence
from threading import Condition, Thread, current_thread
from time import monotonic, perf_counter

from ..errors import InputError
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import CHUNK_SECONDS, Trained
from ..pace import paced
from .stored_run import StoredRun
from .training_job import Job
from .training_room import Desk, Room
from .turns import Unhurried

__all__ = ["Job", "Trainer"]

LONG_STEP_LEAD = 1.0  # seconds that a browser may be ahead of the others, and still begin a long step
# On a busy server, each change of turn waits several times for the interpreter.
CROWD, CROWDED_CHUNK_SECONDS = 4, 0.1
LOOK_AROUND = 0.5  # seconds that an idle thread sleeps


class Trainer:
    """Runs belong to a browser's secret token."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._room = Room(clock)
        self._changed = Condition()
        self._threads: list[Thread] = []
        self._least_seconds = 0.0

    def race(self, token: str, recipes: Sequence[Recipe], keep: bool = True) -> list[Job]:
        """Start runs in place of any under way. If there is room they compile here, and else they queue."""
        with self._changed:
            self._start_threads()
            desk = self._room.enqueue(token, recipes, keep)
            jobs = desk.race
            has_room = self._admit(apart_from=desk)
        if has_room:
            self._prepare(jobs)
        return jobs

    def start(self, token: str, recipe: Recipe) -> Job:
        """Start a run in place of all the token's others."""
        return self.race(token, [recipe], keep=False)[0]

    def adopt(self, token: str, trained: Trained) -> Job:
        """Keep a run that was finished elsewhere."""
        try:
            stored = StoredRun(trained)
        except OSError:
            raise InputError("The server has no space on its disk for this run. Open it in Python.") from None
        with self._changed:
            self._start_threads()
            return self._room.desk_of(token).add([stored])[0]

    def jobs(self, token: str) -> list[Job]:
        """The token's runs, the oldest first. Asking shows that someone is still watching."""
        with self._changed:
            if not (desk := self._room.desks.get(token)):
                return []
            if not self._room.is_watched(desk):
                self._changed.notify_all()
            return list(self._room.desk_of(token).jobs)

    def place_in_queue(self, token: str) -> int | None:
        """From 1."""
        with self._changed:
            desk = self._room.desks.get(token)
            queue = self._room.queue if desk and desk.is_queued else []
            return queue.index(desk) + 1 if desk in queue else None

    def visit(self, token: str, act: Callable[[Job], None] | None = None) -> Job | None:
        """The token's newest run, after `act` on each of its runs."""
        if act:
            for job in self.jobs(token):
                act(job)
            self._wake()
        return next(reversed(self.jobs(token)), None)

    def remove(self, token: str, unwanted: Callable[[Job], bool]) -> None:
        with self._changed:
            if desk := self._room.desks.get(token):
                desk.jobs = [job for job in desk.jobs if not unwanted(job)]

    def shut_down(self) -> None:
        with self._changed:
            threads, self._threads = self._threads, []
            self._room.desks.clear()
            self._changed.notify_all()
        for thread in threads:
            thread.join()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _start_threads(self) -> None:
        if not self._threads:
            self._threads = [
                # With two, one keeps the cores busy while the other waits for the interpreter.
                Thread(target=self._train, args=(False,), name="brief steps", daemon=True),
                Thread(target=self._train, args=(False,), name="more brief steps", daemon=True),
                Thread(target=self._train, args=(True,), name="long steps", daemon=True),
                Thread(target=self._keep_house, name="training queue", daemon=True),
            ]
            for thread in self._threads:
                thread.start()

    def _admit(self, apart_from: Desk | None = None) -> bool:
        """Whether that desk got room. Any other race that did is prepared on a thread."""
        admitted = self._room.admit()
        for desk in admitted:
            if desk is not apart_from:
                Thread(target=self._prepare, args=(desk.race,), name="preparing").start()
        return apart_from in admitted

    def _prepare(self, jobs: list[Job]) -> None:
        with paced(Unhurried()):
            for job in jobs:
                job.prepare()
        self._wake()

    def _keep_house(self) -> None:
        while current_thread() in self._threads:
            with self._changed:
                self._room.tidy()
                self._admit()
                late = desk.race if (desk := self._room.overstayer) else []
            for job in late:
                job.stop("The server needed its room")
            with self._changed:
                self._rest()

    def _train(self, long_steps: bool) -> None:
        while current_thread() in self._threads:
            self._give_turn(long_steps)

    def _give_turn(self, long_steps: bool) -> None:
        with self._changed:
            if not (turn := self._next_turn(long_steps)):
                self._rest()
                return
            desk, job = turn
            desk.turn = job
            is_crowded = sum(bool(other.race) for other in self._room.desks.values()) >= CROWD
        began = perf_counter()
        job.take_turn(CROWDED_CHUNK_SECONDS if is_crowded else CHUNK_SECONDS)
        with self._changed:
            desk.seconds += perf_counter() - began
            desk.turn = None if desk.turn is job else desk.turn
            if any(racer.takes_long_steps != long_steps for racer in desk.race):
                self._changed.notify_all()

    def _next_turn(self, long_steps: bool) -> tuple[Desk, Job] | None:
        """The browser that has had the least time, with its next racer."""
        watched = filter(self._room.is_watched, self._room.desks.values())
        racers = {desk: job for desk in watched if (job := desk.next_racer)}
        free = [desk for desk, job in racers.items() if desk.turn is not job]
        for desk in free:
            # A browser that has been away cannot claim the time that it missed.
            desk.seconds = max(desk.seconds, self._least_seconds)
        on_brief_steps = [desk for desk, job in racers.items() if not job.takes_long_steps]
        self._least_seconds = min((d.seconds for d in on_brief_steps or racers), default=self._least_seconds)
        for desk in sorted(free, key=lambda desk: desk.seconds):
            is_ahead = long_steps and desk.seconds > self._least_seconds + LONG_STEP_LEAD
            if racers[desk].takes_long_steps == long_steps and not is_ahead:
                return desk, racers[desk]
        return None

    def _rest(self) -> None:
        if current_thread() in self._threads:
            self._changed.wait(LOOK_AROUND)
