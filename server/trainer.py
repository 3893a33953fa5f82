"""One thread that trains every browser's run, a chunk each in turn."""

import logging
from collections.abc import Callable
from threading import Condition, Lock, Thread
from time import monotonic

from ..errors import InputError
from ..experiments.training_recipe import Recipe
from ..experiments.training_run import Progress, Trained, Training

MAX_RUNS = 32
MAX_WEIGHTS_HELD = 20_000_000  # over all the runs
REST_AFTER = 15.0  # seconds unwatched. The run carries on when its page comes back.
FORGET_AFTER = 3600.0


class Job:
    """A browser's run. Its lock is held for a whole chunk, so `pause` and `stop` return to a still run."""

    def __init__(self, training: Training, now: float) -> None:
        self.latest: Progress = training.progress()
        self.rule = training.rule
        self.paused = False
        self.last_seen = now
        self._training: Training | None = training
        self._lock = Lock()

    @property
    def state(self) -> str:
        if self._training:
            return "paused" if self.paused else "running"
        return "finished" if isinstance(self.latest, Trained) else "failed"

    def take_turn(self) -> None:
        with self._lock:
            if self.paused or not (training := self._training):
                return
            try:
                training.advance(self.rule)
                self.rule = training.rule if training.rule.name != self.rule.name else self.rule
                self.latest = training.finish() if training.over else training.progress()
            except Exception:
                logging.getLogger(__name__).exception("A training run failed")
                self._training = None
            if training.over:
                self._training = None

    def steer(self, values: dict[str, object]) -> None:
        rule = self.rule.adjusted(values)
        rule.require_trainable()
        self.rule = rule

    def pause(self) -> None:
        self.paused = True
        with self._lock:
            pass

    def resume(self) -> None:
        self.paused = False

    def stop(self) -> None:
        self.pause()
        with self._lock:
            if self._training:
                self.latest, self._training = self._training.finish(), None


class Trainer:
    """Runs belong to a browser's secret token, one each."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._jobs: dict[str, Job] = {}  # whoever has waited longest for a turn comes first
        self._changed = Condition()
        self._starting = Lock()
        self._worker: Thread | None = None

    def start(self, token: str, recipe: Recipe) -> Job:
        """Start a run in place of the token's last one. It compiles here, while the other runs go on."""
        with self._starting:
            with self._changed:
                self._make_room(token, recipe)
            job = Job(Training(recipe), self._clock())
            with self._changed:
                self._jobs[token] = job
                if not self._worker:
                    self._worker = Thread(target=self._work, name="trainer", daemon=True)
                    self._worker.start()
                self._changed.notify()
        return job

    def visit(self, token: str, act: Callable[[Job], None] | None = None) -> Job | None:
        """The token's run, after `act` on it. A visit also shows that someone is still watching."""
        with self._changed:
            job = self._jobs.get(token)
        if not job:
            return None
        job.last_seen = self._clock()
        if act:
            act(job)
        with self._changed:
            self._changed.notify()
        return job

    def shut_down(self) -> None:
        with self._changed:
            worker, self._worker = self._worker, None
            self._jobs.clear()
            self._changed.notify()
        if worker:
            worker.join()

    def _work(self) -> None:
        while self._worker:
            if job := self._next_turn():
                job.take_turn()

    def _next_turn(self) -> Job | None:
        with self._changed:
            for token in self._unwatched_for(FORGET_AFTER):
                del self._jobs[token]
            resting = self._unwatched_for(REST_AFTER)
            for token, job in self._jobs.items():
                if job.state == "running" and token not in resting:
                    self._jobs[token] = self._jobs.pop(token)
                    return job
            if self._worker:
                self._changed.wait(60)
            return None

    def _unwatched_for(self, seconds: float) -> list[str]:
        """Their tokens, the longest unwatched first."""
        tokens = [token for token, job in self._jobs.items() if self._clock() - job.last_seen > seconds]
        return sorted(tokens, key=lambda token: self._jobs[token].last_seen)

    def _make_room(self, token: str, recipe: Recipe) -> None:
        """Drop the token's last run, and as many unwatched ones as it takes."""
        kept = {other: job for other, job in self._jobs.items() if other != token}
        spare = [other for other in self._unwatched_for(REST_AFTER) if other != token]
        while not _can_hold([recipe, *(job.latest.recipe for job in kept.values())]):
            if not spare:
                raise InputError(
                    "The server is full of other people's training runs. "
                    "Try again in a minute, or with a smaller network."
                )
            del kept[spare.pop(0)]
        self._jobs = kept


def _can_hold(recipes: list[Recipe]) -> bool:
    weights = sum(recipe.network.weight_count for recipe in recipes)
    return len(recipes) <= MAX_RUNS and weights <= MAX_WEIGHTS_HELD
