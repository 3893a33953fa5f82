"""A training run that advances a chunk at a time, so that it can be watched, steered and stopped."""

import math
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import jax
import numpy as np

from ..networks import TRAINING_IMAGES, Weights, load_digits
from ..optimizers import PerWeightRule
from ..settings import Value
from .training_batches import Batches
from .training_curve import Curve
from .training_recipe import Recipe
from .training_score import Answers, compile_examiner
from .training_steps import chunk_capacity, compile_program
from .training_verdict import judge_loss, overflowed, stopped, wrecked
from .verdict import Verdict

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
    validation_accuracy: tuple[float, ...]
    validation_steps: tuple[int, ...]
    changes: tuple[Change, ...]
    train_seconds: float
    compile_seconds: float

    @property
    def epochs(self) -> float:
        return self.steps * self.recipe.batch / TRAINING_IMAGES

    @property
    def images_a_second(self) -> float:
        return self.steps * self.recipe.batch / self.train_seconds if self.steps else 0.0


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
            **self.recipe.model_dump(include={"optimizer", "model", "activation", "batch", "seed"}),
            "settings": self.recipe.rule.values(),
            "status": self.status,
            "message": self.message,
            "steps": self.steps,
            "epochs": self.epochs,
            "loss": self.loss.tolist(),
            "loss_steps": self.loss_steps.tolist(),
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
        self.rule = recipe.rule
        self._digits = load_digits("training")

        compiling = perf_counter()
        self._program = compile_program(recipe.network, self.rule.name, recipe.batch)
        self._examine = compile_examiner(recipe.network)
        self._compile_seconds = perf_counter() - compiling

        # Two streams, so that every network sees the same batches for a seed.
        for_weights, for_batches = np.random.default_rng(recipe.seed).spawn(2)
        weights = recipe.network.initial_weights(for_weights)
        self._state = self._program.first_state(self.rule, weights, recipe.total_steps)
        self._batches = Batches(TRAINING_IMAGES, recipe.batch, for_batches)
        self._curve = Curve(recipe.total_steps)
        self._accuracies: dict[int, float] = {}
        self._changes: list[Change] = []
        self._train_seconds = 0.0
        self._steps_a_second = 0.0
        self._overflowed = False

    @property
    def steps(self) -> int:
        return self._curve.steps

    @property
    def over(self) -> bool:
        return self._overflowed or self.steps == self.recipe.total_steps

    @jax.enable_x64(False)
    def advance(self, rule: PerWeightRule | None = None, at_most: int | None = None) -> None:
        """Take a chunk of steps, by default as many as fit in a blink. `rule` may bring new settings."""
        if rule and rule != self.rule:
            self._change_to(rule)
        next_check = min(
            self.steps - self.steps % self._check_stride + self._check_stride, self.recipe.total_steps
        )
        wanted = at_most or math.ceil(self._steps_a_second * CHUNK_SECONDS) or 1
        self._take(min(wanted, next_check - self.steps, chunk_capacity(self.recipe.batch)))
        if self.steps == next_check:
            self._validate()

    def progress(self) -> Progress:
        return Progress(
            recipe=self.recipe,
            steps=self.steps,
            eta=float(self._state.eta),
            loss=self._curve.loss,
            loss_steps=self._curve.report_steps,
            validation_accuracy=tuple(self._accuracies.values()),
            validation_steps=tuple(self._accuracies),
            changes=tuple(self._changes),
            train_seconds=self._train_seconds,
            compile_seconds=self._compile_seconds,
        )

    @jax.enable_x64(False)
    def finish(self) -> Trained:
        """Score the run. This is the only use of the test images."""
        if not self._overflowed and self.steps not in self._accuracies:
            self._validate()
        weights = None if self._overflowed else self._state.weights
        test = self._examine(weights, load_digits("test")) if weights else None
        verdict = self._verdict()
        return Trained(
            **vars(self.progress()),
            status=verdict.status,
            message=verdict.message,
            total_seconds=perf_counter() - self._began,
            weights=weights,
            test=test,
        )

    @property
    def _check_stride(self) -> int:
        """Validate about once an epoch, but 20 to 200 times in a run."""
        total = self.recipe.total_steps
        return math.ceil(max(min(self.recipe.steps_an_epoch, total / 20), total / 200))

    def _take(self, count: int) -> None:
        began = perf_counter()
        batches = np.zeros((chunk_capacity(self.recipe.batch), self.recipe.batch), np.int32)
        batches[:count] = self._batches.deal(count)
        self._state, all_losses = self._program.take_steps(
            self.rule, self._state, self._digits, batches, count
        )
        losses = np.asarray(all_losses)[:count]
        seconds = perf_counter() - began
        self._train_seconds += seconds
        self._steps_a_second = count / seconds

        finite_so_far = np.logical_and.accumulate(np.isfinite(losses))
        self._curve.extend(losses[finite_so_far])
        self._overflowed = not finite_so_far[-1]

    def _validate(self) -> None:
        answers = self._examine(self._state.weights, load_digits("validation"))
        if answers.finite:
            self._accuracies[self.steps] = answers.accuracy
        else:
            self._overflowed = True

    def _change_to(self, rule: PerWeightRule) -> None:
        moved = {key: value for key, value in rule.values().items() if value != self.rule.values()[key]}
        self.rule = rule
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
        if not self.over:
            return stopped(self.steps, self.recipe.total_steps)
        return judge_loss(self._curve.loss)
