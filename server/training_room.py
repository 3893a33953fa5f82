"""Whose runs the server holds, and who is in the queue for room. The trainer's lock guards all of it."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Trained
from ..wording import bytes_text
from .training_job import Job, bytes_in_training, bytes_kept

MAX_BROWSERS = 32
MAX_QUEUED = 300
MAX_RUNS = 8  # of one browser: each has its own colour and shape
MAX_BYTES_HELD = 600_000_000  # over all the runs
REST_AFTER = 15.0  # seconds unwatched. The runs carry on when their page comes back.
FORGET_AFTER = 3600.0
LONGEST_STAY = 1200.0  # seconds that a race may keep its room while others queue

FULL = "The server is full of runs. Try again in a minute, or with a smaller network."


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
    def held(self) -> list[Job]:
        return [job for job in self.jobs if not (job.live and self.is_queued)]

    @property
    def next_racer(self) -> Job | None:
        """Racers go one at a time, so each counts only its own seconds. Whichever has fewest is next."""
        if self.turn in (race := self.race):
            return self.turn
        running = [job for job in race if not job.paused] if all(job.has_begun for job in race) else []
        return min(running, key=lambda job: job.latest.train_seconds, default=None)

    def add(self, runs: Sequence[Recipe | Trained]) -> list[Job]:
        """The oldest finished runs make way, if there would be too many."""
        finished = [job for job in self.jobs if not job.live]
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
        return self._clock() - desk.last_seen <= REST_AFTER

    @property
    def queue(self) -> list[Desk]:
        """A page that has gone quiet is passed over, and has its place back when it returns."""
        waiting = [desk for desk in self.desks.values() if desk.is_queued and desk.race]
        return sorted(filter(self.is_watched, waiting), key=lambda desk: desk.since)

    @property
    def overstayers(self) -> list[Desk]:
        """The one race, if any, that must now make way for the queue."""
        racing = [desk for desk in self.desks.values() if desk.race and not desk.is_queued]
        late = [desk for desk in racing if self._clock() - desk.since > LONGEST_STAY]
        return sorted(late, key=lambda desk: desk.since)[:1] if self.queue else []

    def enqueue(self, token: str, recipes: Sequence[Recipe], keep: bool) -> Desk:
        """In place of the browser's race, and unless `keep`, of its finished runs too."""
        require_room(recipes)
        if len(self.queue) >= MAX_QUEUED:
            raise InputError(FULL)
        desk = self.desk_of(token)
        desk.jobs = [job for job in desk.jobs if keep and not job.live]
        desk.add(recipes)
        desk.is_queued, desk.since = True, self._clock()
        # Of two that join in one tick of the clock, the later goes behind.
        self.desks[token] = self.desks.pop(token)
        return desk

    def admit(self) -> list[Desk]:
        """Give room to the front of the queue, for as long as there is any."""
        admitted = []
        for desk in self.queue:
            if not self._make_room(desk, sum(job.size for job in desk.race)):
                break
            desk.is_queued, desk.since = False, self._clock()
            admitted.append(desk)
        return admitted

    def adopt(self, token: str, trained: Trained) -> Job:
        desk = self.desk_of(token)
        if not self._make_room(desk, bytes_kept(trained.recipe)):
            raise InputError(FULL)
        return desk.add([trained])[0]

    def tidy(self) -> None:
        """Forget the browsers that have been away for long, or of which there are too many."""
        latest = sorted(self.desks.items(), key=lambda item: -item[1].last_seen)
        for place, (token, desk) in enumerate(latest):
            if place >= MAX_BROWSERS + 2 * MAX_QUEUED or self._clock() - desk.last_seen > FORGET_AFTER:
                del self.desks[token]

    def _make_room(self, desk: Desk, needed: int) -> bool:
        """Unwatched browsers make way, and then the desk's oldest finished runs. A failure drops nothing."""
        others = [other for other in self.desks.values() if other is not desk and other.held]
        spare = sorted((o for o in others if not self.is_watched(o)), key=lambda other: other.last_seen)
        own, gone = desk.held, list[Desk]()
        while True:
            held = sum(job.size for jobs in [own, *(other.held for other in others)] for job in jobs)
            if len(others) < MAX_BROWSERS and held + needed <= MAX_BYTES_HELD:
                break
            if spare:
                gone.append(spare.pop(0))
                others.remove(gone[-1])
            elif oldest := next((job for job in own if not job.live), None):
                own.remove(oldest)
            else:
                return False
        self.desks = {token: other for token, other in self.desks.items() if other not in gone}
        desk.jobs = [job for job in desk.jobs if job.live or job in own]
        return True


def require_room(recipes: Sequence[Recipe]) -> None:
    """Refuse a race that even an empty server could not hold."""
    if len(recipes) > MAX_RUNS:
        raise InputError(f"A race has at most {MAX_RUNS} optimizers. Remove some.")
    if (needed := sum(map(bytes_in_training, recipes))) > MAX_BYTES_HELD:
        raise InputError(
            f"This would take {bytes_text(needed)}, and the page's limit is {bytes_text(MAX_BYTES_HELD)}. "
            "Choose fewer optimizers or narrower layers, or use the command line."
        )
