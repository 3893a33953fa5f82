"""One run on the server: waiting for room, under way, or finished and kept for comparison."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Lock

from ..errors import InputError
from ..experiments.training.needs import BYTES_A_NUMBER, working_bytes
from ..experiments.training.path import MAX_SNAPSHOTS
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Progress, Trained, Training
from ..networks import load_digits
from .stored_run import StoredRun

RECORD_BYTES = 1_000_000  # a run's curves and test answers
CHUNK_WAIT = 0.5  # seconds. A step on the whole set can take longer, and then ends in its own time.
# One step within both of these takes about a tenth of a second at most.
BRIEF_BATCH, BRIEF_PRODUCTS = 1024, 2e9

_loading = Lock()


def load_images() -> None:
    """Ten browsers that come at once must not each unpack a copy."""
    with _loading:
        load_digits("training")


def bytes_in_training(recipe: Recipe) -> int:
    weights = recipe.network.weight_count
    snapshots = (MAX_SNAPSHOTS + 1) * BYTES_A_NUMBER * weights
    return RECORD_BYTES + snapshots + sum(working_bytes(phase.rule.name, weights) for phase in recipe.phases)


class Job:
    """It holds no network until `prepare`, so a run in the queue costs nothing."""

    def __init__(self, run: Recipe | StoredRun, place: int, race: str) -> None:
        self.id = secrets.token_hex(6)
        self.place = place  # among its browser's runs, which gives it a colour and a shape
        self.race = race  # the same for runs that started together
        self.stored = run if isinstance(run, StoredRun) else None
        # Once the run has ended, only `whole` has its weights.
        self.latest = run.summary if isinstance(run, StoredRun) else Progress.not_begun(run)
        self.rules = [phase.rule for phase in self.latest.recipe.phases]  # as steered
        self.live = not self.stored
        self.paused = False
        self._training: Training | None = None
        self._in_chunk, self._recording = Lock(), Lock()

    @property
    def title(self) -> str:
        return ", then ".join(rule.title for rule in self.rules)

    @property
    def label(self) -> str:
        return f"{self.place + 1}. {self.title}"

    @property
    def state(self) -> str:
        if self.live:
            return "paused" if self.paused else "running"
        return "finished" if isinstance(self.latest, Trained) else "failed"

    @property
    def has_begun(self) -> bool:
        return bool(self.latest.snapshots) or not self.live

    @property
    def takes_long_steps(self) -> bool:
        recipe = self.latest.recipe
        return recipe.batch > BRIEF_BATCH or recipe.batch * recipe.network.weight_count > BRIEF_PRODUCTS

    def whole(self) -> Progress:
        latest = self.latest  # read first, since the run may end at any moment
        return self.stored.whole() if self.stored else latest

    def prepare(self) -> None:
        """Compile, and draw the first weights."""
        with self._failing_alone():
            load_images()
            self._go_on_with(Training(self.latest.recipe))

    def take_turn(self, seconds: float) -> None:
        with self._in_chunk, self._failing_alone():
            if not self.paused and (training := self._training):
                training.chunk_seconds = seconds
                training.advance(self.rules[training.phase])
                self._go_on_with(training)

    def steer(self, values: dict[str, object], phase: int = 0) -> None:
        if phase >= len(self.rules):
            raise InputError("This run has no such rule. Reload the page.")
        rule = self.rules[phase].adjusted(values)
        rule.require_trainable()
        if self.live:
            self.rules[phase] = rule

    def pause(self) -> None:
        self.paused = True
        with self._between_chunks():
            pass

    def resume(self) -> None:
        self.paused = False

    def stop(self, reason: str = "") -> None:
        """A long step that is under way is not waited for, and does not count."""
        self.paused = True
        with self._between_chunks() as is_still:
            if training := self._training:
                run = training.finish() if is_still else training.finish_at(self.latest)
                self._record(replace(run, message=f"{run.message}. {reason}") if reason else run, None)

    @contextmanager
    def _between_chunks(self) -> Iterator[bool]:
        is_still = self._in_chunk.acquire(timeout=CHUNK_WAIT)
        try:
            yield is_still
        finally:
            if is_still:
                self._in_chunk.release()

    @contextmanager
    def _failing_alone(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            logging.getLogger(__name__).exception("A training run failed")
            self._record(self.latest, None)

    def _go_on_with(self, training: Training) -> None:
        if training.over:
            self._record(training.finish(), None)
        else:
            self._record(training.progress(), training)

    def _record(self, latest: Progress, training: Training | None) -> None:
        with self._recording:
            if not self.live:
                return
            if not training:
                # With the disk full, the run stays in memory, where the room counts it.
                with suppress(OSError):
                    self.stored = StoredRun(latest)
                    latest = self.stored.summary
            self.latest, self._training, self.live = latest, training, training is not None
