"""A training run that advances a chunk at a time, so that it can be watched, steered and stopped."""

import math
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import jax
import numpy as np

from ...networks import Weights, load_digits
from ...optimizers import Rule
from ...settings import Value
from ..judging.verdict import Verdict
from .curve import Curve
from .layers import Inside, look_inside
from .method import phase_ends
from .path import Path, Snapshot
from .recipe import Recipe
from .score import Answers, compile_examiner
from .steppers import first_weights_and_steppers, training_digits
from .verdict import judge_loss, overflowed, stopped, stuck, wrecked

CHUNK_SECONDS = 0.04  # short enough for a pause to feel instant


class Change(NamedTuple):
    """Settings that were moved during a run."""

    step: int
    values: dict[str, Value]


@dataclass(frozen=True, repr=False)
class Progress:
    """A run so far."""

    recipe: Recipe
    steps: int
    eta: float  # of the last step, after its schedule
    loss: np.ndarray
    loss_steps: np.ndarray
    loss_images: np.ndarray  # seen so far, counting every trial of a line search
    loss_seconds: np.ndarray
    validation_accuracy: tuple[float, ...]
    validation_steps: tuple[int, ...]
    changes: tuple[Change, ...]
    snapshots: list[Snapshot]  # the first and the latest weights, and a few between
    train_seconds: float
    compile_seconds: float

    @staticmethod
    def not_begun(recipe: Recipe) -> "Progress":
        """It has no weights yet."""
        curves: dict[str, Any] = dict.fromkeys(
            ("loss", "loss_steps", "loss_images", "loss_seconds"), np.empty(0)
        )
        return Progress(
            recipe=recipe,
            steps=0,
            eta=getattr(recipe.rule, "eta", 0.0),
            **curves,
            validation_accuracy=(),
            validation_steps=(),
            changes=(),
            snapshots=[],
            train_seconds=0.0,
            compile_seconds=0.0,
        )

    @property
    def epochs(self) -> float:
        return self.steps * self.recipe.batch / self.recipe.images

    @property
    def images_a_second(self) -> float:
        return float(self.loss_images[-1]) / self.train_seconds if self.steps else 0.0

    def layers(self) -> Inside:
        """Each layer's outputs and gradient size, at the latest weights."""
        return look_inside(self.recipe.network, self.snapshots[-1].weights)


@dataclass(frozen=True, repr=False)
class Trained(Progress):
    """A finished run. One whose numbers overflowed has no weights and no test answers."""

    status: str
    message: str
    total_seconds: float
    weights: Weights | None
    test: Answers | None

    @property
    def test_accuracy(self) -> float | None:
        return self.test.accuracy if self.test else None

    def as_dict(self) -> dict[str, Any]:
        return {
            **self.recipe.model_dump(exclude={"epochs", "steps"}),
            "settings": self.recipe.rule.values(),
            "status": self.status,
            "message": self.message,
            "steps": self.steps,
            "epochs": self.epochs,
            "loss": self.loss.tolist(),
            "loss_steps": self.loss_steps.tolist(),
            "loss_images": self.loss_images.tolist(),
            "loss_seconds": self.loss_seconds.tolist(),
            "validation_accuracy": list(self.validation_accuracy),
            "validation_steps": list(self.validation_steps),
            "test_accuracy": self.test_accuracy,
            "train_seconds": self.train_seconds,
            "compile_seconds": self.compile_seconds,
            "total_seconds": self.total_seconds,
        }

    def __repr__(self) -> str:
        score = f"; test accuracy {self.test.accuracy:.2%}" if self.test else ""
        return f"<{self.recipe.optimizer}: {self.message}{score}>"


class Training:
    """Call `advance` until `over`, or for as long as you like, and then `finish`."""

    @jax.enable_x64(False)
    def __init__(self, recipe: Recipe) -> None:
        self._began = perf_counter()
        self.recipe = recipe
        self.rules = [phase.rule for phase in recipe.phases]  # as steered
        self.chunk_seconds = CHUNK_SECONDS
        training_digits(recipe)  # loading is no part of compiling

        compiling = perf_counter()
        self._weights, self._steppers = first_weights_and_steppers(recipe, recipe.phases)
        self._examine = compile_examiner(recipe.network)
        self._compile_seconds = perf_counter() - compiling

        self._ends = phase_ends(recipe.phases, recipe.total_steps)
        self._path = Path(recipe.total_steps, self._weights)
        self._curve = Curve(recipe.total_steps)
        self._accuracies: dict[int, float] = {}
        self._changes: list[Change] = []
        self._eta = getattr(recipe.rule, "eta", 0.0)
        self._train_seconds = self._steps_a_second = 0.0
        self._overflowed = self._stuck = False

    @property
    def steps(self) -> int:
        return self._curve.steps

    @property
    def phase(self) -> int:
        """The place of the rule that takes the next step, or that took the last one."""
        return sum(end <= min(self.steps, self.recipe.total_steps - 1) for end in self._ends)

    @property
    def rule(self) -> Rule:
        return self.rules[self.phase]

    @property
    def over(self) -> bool:
        return self._overflowed or self._stuck or self.steps == self.recipe.total_steps

    @jax.enable_x64(False)
    def advance(self, rule: Rule | None = None, at_most: int | None = None) -> None:
        """Take a chunk of steps, by default as many as fit in a blink. `rule` may bring new settings."""
        if rule and rule != self.rule:
            self._change_to(rule)
        next_check = min(
            self.steps - self.steps % self._check_stride + self._check_stride, self.recipe.total_steps
        )
        halt = min(next_check, self._ends[self.phase], self._path.next_step(after=self.steps))
        wanted = at_most or math.ceil(self._steps_a_second * self.chunk_seconds) or 1
        self._take(min(wanted, halt - self.steps))
        if self.steps == next_check:
            self._validate()
        if not self._overflowed:
            self._path.offer(self.steps, self._weights)

    def progress(self) -> Progress:
        return Progress(
            recipe=self.recipe,
            steps=self.steps,
            eta=self._eta,
            loss=self._curve.loss,
            loss_steps=self._curve.report_steps,
            loss_images=self._curve.images,
            loss_seconds=self._curve.seconds,
            validation_accuracy=tuple(self._accuracies.values()),
            validation_steps=tuple(self._accuracies),
            changes=tuple(self._changes),
            snapshots=self._path.snapshots
            if self._overflowed
            else self._path.up_to(self.steps, self._weights),
            train_seconds=self._train_seconds,
            compile_seconds=self._compile_seconds,
        )

    @jax.enable_x64(False)
    def finish(self) -> Trained:
        """Score the run. Only a run that has ended meets the test images."""
        if not self._overflowed and self.steps not in self._accuracies:
            self._validate()
        test = None if self._overflowed else self._examine(self._weights, load_digits("test"))
        if test and not test.finite:
            self._overflowed, test = True, None
        return self._trained(self.progress(), self._verdict(), self._weights, test)

    @jax.enable_x64(False)
    def finish_at(self, progress: Progress) -> Trained:
        """Score the run as it stood earlier. Another thread may be in the middle of a step."""
        weights = jax.device_put(progress.snapshots[-1].weights)
        if not (test := self._examine(weights, load_digits("test"))).finite:
            return self._trained(progress, overflowed(progress.steps), weights, None)
        verdict = wrecked(progress.loss, progress.validation_accuracy)
        return self._trained(
            progress, verdict or stopped(progress.steps, self.recipe.total_steps), weights, test
        )

    def _trained(
        self, progress: Progress, verdict: Verdict, weights: Weights, test: Answers | None
    ) -> Trained:
        return Trained(
            **vars(progress),
            status=verdict.status,
            message=verdict.message,
            total_seconds=perf_counter() - self._began,
            weights=weights if test else None,
            test=test,
        )

    @property
    def _check_stride(self) -> int:
        """Validate about once an epoch, but 20 to 200 times in a run."""
        total = self.recipe.total_steps
        return math.ceil(max(min(self.recipe.steps_an_epoch, total / 20), total / 200))

    def _take(self, at_most: int) -> None:
        began, stepper = perf_counter(), self._steppers[self.phase]
        if self.steps in (0, *self._ends):
            stepper.begin(self.rule, self._weights, self._ends[self.phase] - self.steps)
        chunk = stepper.take(self.rule, at_most)
        seconds = perf_counter() - began
        self._weights, self._eta = chunk.weights, chunk.eta
        self._stuck = chunk.stuck and self._ends[self.phase] == self.recipe.total_steps
        self._train_seconds += seconds
        self._steps_a_second = len(chunk.losses) / seconds

        finite_so_far = np.logical_and.accumulate(np.isfinite(chunk.losses))
        self._curve.extend(chunk.losses[finite_so_far], chunk.images_a_step, 1 / self._steps_a_second)
        self._overflowed = not finite_so_far[-1]

    def _validate(self) -> None:
        if not self.recipe.validation:
            return
        answers = self._examine(self._weights, load_digits("validation"))
        if answers.finite:
            self._accuracies[self.steps] = answers.accuracy
        else:
            self._overflowed = True

    def _change_to(self, rule: Rule) -> None:
        moved = {key: value for key, value in rule.values().items() if value != self.rule.values()[key]}
        self.rules[self.phase] = rule
        # A drag sends many values. Those that fall close together make one mark.
        earlier = Change(self.steps, {})
        if self._changes and self.steps - self._changes[-1].step < self.recipe.total_steps / 20:
            earlier = self._changes.pop()
        self._changes.append(Change(earlier.step, earlier.values | moved))

    def _verdict(self) -> Verdict:
        if self._overflowed:
            return overflowed(self.steps)
        if verdict := wrecked(self._curve.loss, list(self._accuracies.values())):
            return verdict
        if self._stuck:
            return stuck(self.rule, self.steps)
        if not self.over:
            return stopped(self.steps, self.recipe.total_steps)
        return judge_loss(self._curve.loss)
