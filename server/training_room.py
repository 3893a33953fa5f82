"""Whose runs the server holds, and who is in the queue for room. The trainer's lock guards all of it."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from ..errors import InputError
from ..experiments.training.recipe import Recipe
from ..wording import bytes_text
from .stored_run import StoredRun
from .training_job import Job, bytes_in_training

MAX_BROWSERS = 32  # that train at once
MAX_BYTES_IN_TRAINING = 600_000_000
MAX_QUEUED = 300
MAX_RUNS = 8  # of one browser: each has its own colour and shape
MAX_RUNS_KEPT = 400  # of all browsers, once they have ended
MAX_BYTES_ON_DISK = 4_000_000_000
MAX_DESKS = MAX_BROWSERS + MAX_QUEUED + MAX_RUNS_KEPT
REST_AFTER = 15.0  # seconds unwatched. The runs carry on when their page comes back.
LONGEST_REST = 3600.0
LONGEST_REST_IN_DEMAND, LONGEST_STAY_IN_DEMAND = 60.0, 1200.0  # while others queue
FORGET_AFTER = 86_400.0


@dataclass(eq=False)
class Desk:
    """A browser's runs, the oldest first. Those that are live are one race."""

    last_seen: float
    jobs: list[Job] = field(default_factory=list)
    is_queued: bool = False
    since: float = 0.0  # when its race joined the queue, or got its room
    seconds: float = 0.0  # of the trainer's time, by which turns are given
    turn: Job | None = None  # the run that is taking one

    @property
    def race(self) -> list[Job]:
        return [job for job in self.jobs if job.live]

    @property
    def ended(self) -> list[Job]:
        return [job for job in self.jobs if not job.live]

    @property
    def has_work(self) -> bool:
        return any(job.has_begun for job in self.jobs)

    @property
    def next_racer(self) -> Job | None:
        """Racers go one at a time, so each counts only its own seconds. Whichever has fewest is next."""
        if self.turn in (race := self.race):
            return self.turn
        running = [job for job in race if not job.paused] if all(job.has_begun for job in race) else []
        return min(running, key=lambda job: job.latest.train_seconds, default=None)

    def add(self, runs: Sequence[Recipe | StoredRun]) -> list[Job]:
        """The oldest finished runs make way, if there would be too many."""
        finished = self.ended
        if (excess := len(self.jobs) + len(runs) - MAX_RUNS) > len(finished):
            raise InputError(f"A browser keeps {MAX_RUNS} runs, and all are under way. Stop them first.")
        kept = [job for job in self.jobs if job not in finished[: max(excess, 0)]]
        free, race = sorted(set(range(MAX_RUNS)) - {job.place for job in kept}), secrets.token_hex(6)
        added = [Job(run, place, race) for run, place in zip(runs, free, strict=False)]
        self.jobs = kept + added
        return added


class Room:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.desks: dict[str, Desk] = {}

    def desk_of(self, token: str) -> Desk:
        desk = self.desks.setdefault(token, Desk(self._clock()))
        desk.last_seen = self._clock()
        return desk

    def is_watched(self, desk: Desk) -> bool:
        return self._absence(desk) <= REST_AFTER

    @property
    def queue(self) -> list[Desk]:
        """A page that has gone quiet is passed over, and has its place back when it returns."""
        waiting = [desk for desk in self.desks.values() if desk.is_queued and desk.race]
        return sorted(filter(self.is_watched, waiting), key=lambda desk: desk.since)

    @property
    def overstayer(self) -> Desk | None:
        """The race, if any, that must now be stopped and scored."""
        rest, stay = (LONGEST_REST_IN_DEMAND, LONGEST_STAY_IN_DEMAND) if self.queue else (LONGEST_REST, inf)
        absent = [desk for desk in self._racing if self._absence(desk) > rest]
        late = [desk for desk in self._racing if self._clock() - desk.since > stay]
        return min(absent or late, key=lambda desk: desk.since, default=None)

    def enqueue(self, token: str, recipes: Sequence[Recipe], keep: bool) -> Desk:
        """In place of the browser's race, and unless `keep`, of its finished runs too."""
        require_room(recipes)
        if len(self.queue) >= MAX_QUEUED:
            raise InputError("The queue for training is full. Try again in a few minutes.")
        desk = self.desk_of(token)
        desk.jobs = desk.ended if keep else []
        desk.add(recipes)
        desk.is_queued, desk.since = True, self._clock()
        # Of two that join in one tick of the clock, the later goes behind.
        self.desks[token] = self.desks.pop(token)
        return desk

    def admit(self) -> list[Desk]:
        """Give room to the front of the queue, for as long as there is any."""
        admitted = []
        for desk in self.queue:
            racing = [desk, *self._racing]
            needed = sum(bytes_in_training(job.latest.recipe) for other in racing for job in other.race)
            if len(racing) > MAX_BROWSERS or needed > MAX_BYTES_IN_TRAINING:
                break
            desk.is_queued, desk.since = False, self._clock()
            admitted.append(desk)
        return admitted

    def tidy(self) -> None:
        """Forget the browsers that have been away for long, and the runs for which there is no space."""
        desks = sorted(
            self.desks.items(), key=lambda item: (item[1].has_work, item[1].last_seen), reverse=True
        )
        for place, (token, desk) in enumerate(desks):
            if place >= MAX_DESKS or self._absence(desk) > FORGET_AFTER:
                del self.desks[token]
        while self._is_overfull:
            # Nobody loses their only run while someone else has two.
            desk = max(self.desks.values(), key=lambda desk: (len(desk.ended), -desk.last_seen))
            desk.jobs.remove(desk.ended[0])

    @property
    def _is_overfull(self) -> bool:
        ended = [job for desk in self.desks.values() for job in desk.ended]
        on_disk = sum(job.stored.size for job in ended if job.stored)
        in_memory = sum(bytes_in_training(job.latest.recipe) for job in ended if not job.stored)
        return len(ended) > MAX_RUNS_KEPT or on_disk > MAX_BYTES_ON_DISK or in_memory > MAX_BYTES_IN_TRAINING

    @property
    def _racing(self) -> list[Desk]:
        return [desk for desk in self.desks.values() if desk.race and not desk.is_queued]

    def _absence(self, desk: Desk) -> float:
        return self._clock() - desk.last_seen


def require_room(recipes: Sequence[Recipe]) -> None:
    """Refuse a race that even an empty server could not hold."""
    if len(recipes) > MAX_RUNS:
        raise InputError(f"A race has at most {MAX_RUNS} optimizers. Remove some.")
    if (needed := sum(map(bytes_in_training, recipes))) > MAX_BYTES_IN_TRAINING:
        limit = bytes_text(MAX_BYTES_IN_TRAINING)
        raise InputError(
            f"This would take {bytes_text(needed)}, and the page's limit is {limit}. "
            "Choose fewer optimizers or narrower layers, or use the command line."
        )
