"""One run on the server: under way, or finished and kept for comparison."""

import logging
import secrets
from threading import Lock

from ..errors import InputError
from ..experiments.training.needs import BYTES_A_NUMBER, working_bytes
from ..experiments.training.path import MAX_SNAPSHOTS
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Progress, Trained, Training

RECORD_BYTES = 1_000_000  # a run's curves and test answers
PAUSE_WAIT = 0.5  # seconds. A step on the whole set can take longer, and then ends in its own time.


def bytes_kept(recipe: Recipe) -> int:
    """By a finished run: its snapshots and its last weights."""
    return RECORD_BYTES + (MAX_SNAPSHOTS + 1) * BYTES_A_NUMBER * recipe.network.weight_count


def bytes_in_training(recipe: Recipe) -> int:
    weights = recipe.network.weight_count
    return bytes_kept(recipe) + sum(working_bytes(phase.rule.name, weights) for phase in recipe.phases)


class Job:
    """Its lock is held for a whole chunk, so `pause` and `stop` return to a still run."""

    def __init__(self, run: Training | Trained, place: int, race: str) -> None:
        self.id = secrets.token_hex(6)
        self.place = place  # among its browser's runs, which gives it a colour and a shape
        self.race = race  # the same for runs that started together
        self._training = None if isinstance(run, Trained) else run
        self.latest: Progress = run if isinstance(run, Trained) else run.progress()
        self.rules = [phase.rule for phase in run.recipe.phases]  # as steered
        self.paused = False
        self._lock = Lock()

    @property
    def title(self) -> str:
        return ", then ".join(rule.title for rule in self.rules)

    @property
    def label(self) -> str:
        return f"{self.place + 1}. {self.title}"

    @property
    def live(self) -> bool:
        return self._training is not None

    @property
    def state(self) -> str:
        if self.live:
            return "paused" if self.paused else "running"
        return "finished" if isinstance(self.latest, Trained) else "failed"

    @property
    def size(self) -> int:
        return (bytes_in_training if self.live else bytes_kept)(self.latest.recipe)

    def take_turn(self) -> None:
        with self._lock:
            if self.paused or not (training := self._training):
                return
            try:
                training.advance(self.rules[training.phase])
                self.latest = training.finish() if training.over else training.progress()
            except Exception:
                logging.getLogger(__name__).exception("A training run failed")
                self._training = None
            if training.over:
                self._training = None

    def steer(self, values: dict[str, object], phase: int = 0) -> None:
        if phase >= len(self.rules):
            raise InputError("This run has no such rule. Reload the page.")
        rule = self.rules[phase].adjusted(values)
        rule.require_trainable()
        if self.live:
            self.rules[phase] = rule

    def pause(self) -> None:
        self.paused = True
        if self._lock.acquire(timeout=PAUSE_WAIT):
            self._lock.release()

    def resume(self) -> None:
        self.paused = False

    def stop(self) -> None:
        self.paused = True
        with self._lock:
            if self._training:
                self.latest, self._training = self._training.finish(), None
