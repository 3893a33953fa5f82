"""One thread that trains every browser's runs, a chunk at a time."""

import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Condition, Lock, Thread
from time import monotonic

from ..errors import InputError
from ..experiments.fitting.recipe import bytes_text
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Trained, Training
from .training_job import Job, bytes_in_training, bytes_kept

__all__ = ["Job", "Trainer"]

MAX_BROWSERS = 32
MAX_RUNS = 8  # of one browser: each has its own colour and shape
MAX_BYTES_HELD = 800_000_000  # over all the runs
REST_AFTER = 15.0  # seconds unwatched. The runs carry on when their page comes back.
FORGET_AFTER = 3600.0


@dataclass
class Seat:
    """A browser's runs, the oldest first."""

    jobs: list[Job]
    last_seen: float


class Trainer:
    """Runs belong to a browser's secret token."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._seats: dict[str, Seat] = {}  # whoever has waited longest for a turn comes first
        self._changed = Condition()
        self._starting = Lock()
        self._worker: Thread | None = None

    def race(self, token: str, recipes: Sequence[Recipe], keep: bool = True) -> list[Job]:
        """Start runs in place of any under way. They compile here, while other browsers' runs go on."""
        require_room(recipes)
        with self._starting:
            self._make_room(token, list(map(bytes_in_training, recipes)), lambda job: keep and not job.live)
            with ThreadPoolExecutor(2, "compile") as compilers:
                return self._add(token, list(compilers.map(Training, recipes)))

    def start(self, token: str, recipe: Recipe) -> Job:
        """Start a run in place of all the token's others."""
        return self.race(token, [recipe], keep=False)[0]

    def adopt(self, token: str, trained: Trained) -> Job:
        """Keep a run that was finished elsewhere."""
        with self._starting:
            self._make_room(token, [bytes_kept(trained.recipe)], lambda job: True)
            return self._add(token, [trained])[0]

    def jobs(self, token: str) -> list[Job]:
        """The token's runs, the oldest first. Asking shows that someone is still watching."""
        with self._changed:
            if not (seat := self._seats.get(token)):
                return []
            seat.last_seen = self._clock()
            self._changed.notify()
            return list(seat.jobs)

    def visit(self, token: str, act: Callable[[Job], None] | None = None) -> Job | None:
        """The token's newest run, after `act` on each of its runs."""
        if act:
            for job in self.jobs(token):
                act(job)
        return next(reversed(self.jobs(token)), None)

    def remove(self, token: str, unwanted: Callable[[Job], bool]) -> None:
        with self._changed:
            if seat := self._seats.get(token):
                seat.jobs = [job for job in seat.jobs if not unwanted(job)]

    def shut_down(self) -> None:
        with self._changed:
            worker, self._worker = self._worker, None
            self._seats.clear()
            self._changed.notify()
        if worker:
            worker.join()

    def _add(self, token: str, runs: Sequence[Training | Trained]) -> list[Job]:
        with self._changed:
            seat = self._seats.setdefault(token, Seat([], self._clock()))
            free = sorted(set(range(MAX_RUNS)) - {job.place for job in seat.jobs})
            race = secrets.token_hex(6)
            added = [Job(run, place, race) for run, place in zip(runs, free, strict=False)]
            seat.jobs, seat.last_seen = [*seat.jobs, *added], self._clock()
            if not self._worker:
                self._worker = Thread(target=self._work, name="trainer", daemon=True)
                self._worker.start()
            self._changed.notify()
        return added

    def _work(self) -> None:
        while self._worker:
            if job := self._next_turn():
                job.take_turn()

    def _next_turn(self) -> Job | None:
        """Browsers take turns, and a browser's turn goes to the racer that has had the least time."""
        with self._changed:
            for token in self._unwatched_for(FORGET_AFTER):
                del self._seats[token]
            resting = self._unwatched_for(REST_AFTER)
            for token, seat in self._seats.items():
                running = [job for job in seat.jobs if job.state == "running"]
                if running and token not in resting:
                    self._seats[token] = self._seats.pop(token)
                    return min(running, key=lambda job: job.latest.train_seconds)
            if self._worker:
                self._changed.wait(60)
            return None

    def _unwatched_for(self, seconds: float) -> list[str]:
        """Their tokens, the longest unwatched first."""
        tokens = [token for token, seat in self._seats.items() if self._clock() - seat.last_seen > seconds]
        return sorted(tokens, key=lambda token: self._seats[token].last_seen)

    def _make_room(self, token: str, sizes: list[int], keeps: Callable[[Job], bool]) -> None:
        """Unwatched browsers make way, and then the token's oldest finished runs. A refusal drops nothing."""
        with self._changed:
            own = [job for job in self.jobs(token) if keeps(job)]
            others = {other: seat for other, seat in self._seats.items() if other != token and seat.jobs}
            spare = [other for other in self._unwatched_for(REST_AFTER) if other in others]
            while True:
                held = sum(
                    job.size for jobs in [own, *(seat.jobs for seat in others.values())] for job in jobs
                )
                full = len(others) >= MAX_BROWSERS or held + sum(sizes) > MAX_BYTES_HELD
                if not full and len(own) + len(sizes) <= MAX_RUNS:
                    break
                if full and spare:
                    del others[spare.pop(0)]
                elif oldest := next((job for job in own if not job.live), None):
                    own.remove(oldest)
                else:
                    raise InputError(
                        "The server is full of runs. Try again in a minute, or with a smaller network."
                    )
            self._seats = others | {token: Seat(own, self._clock())}


def require_room(recipes: Sequence[Recipe]) -> None:
    """Refuse a race that even an empty server could not hold."""
    if len(recipes) > MAX_RUNS:
        raise InputError(f"A race has at most {MAX_RUNS} optimizers. Remove some.")
    if (needed := sum(map(bytes_in_training, recipes))) > MAX_BYTES_HELD:
        raise InputError(
            f"This would take {bytes_text(needed)}, and the page's limit is {bytes_text(MAX_BYTES_HELD)}. "
            "Choose fewer optimizers or narrower layers, or use the command line."
        )
