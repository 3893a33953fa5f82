"""What the MNIST page asks of the server."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..errors import validated
from ..experiments.training_curve import smoothed
from ..experiments.training_method import rules_of
from ..experiments.training_recipe import MAX_SEED, Recipe
from ..experiments.training_run import Trained, Training
from ..experiments.training_score import Answers
from ..experiments.training_verdict import wrecked
from ..networks import ACTIVATIONS, CLASSES, Layer, Part, load_digits
from ..optimizers import PerWeightRule
from ..optimizers.schedules import SCHEDULE_FORMULAS
from .describe import describe_rule, typeset
from .trainer import Job, Trainer

# Lower than the command line's, so that one step stays brief and the server under 1 GB.
MAX_PAGE_WEIGHTS = 3_000_000
MAX_PAGE_BATCH_VALUES = 16_000_000

MISTAKES_SHOWN = 15
UNITS_SHOWN = 20
EXAMPLES_A_DIGIT = 3

trainer = Trainer()


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: str = Field(min_length=16, max_length=64)
    action: Literal["watch", "start", "pause", "resume", "stop", "steer"] = "watch"
    recipe: dict[str, Any] = {}  # for start
    values: dict[str, object] = {}  # for steer


def warm_up() -> None:
    """Load the images and compile the default recipe, so that Start answers at once."""
    Training(Recipe())


def shut_down() -> None:
    trainer.shut_down()


def choices(request: dict[str, Any]) -> dict[str, Any]:
    """What the form offers, and what it opens with."""
    return {
        "rules": [_describe(kind) for kind in rules_of(PerWeightRule).values()],
        "activations": {name: activation.title for name, activation in ACTIVATIONS.items()},
        "schedules": {name: typeset(line) for name, line in SCHEDULE_FORMULAS.items() if name != "constant"},
        "images": {part: len(load_digits(part).labels) for part in get_args(Part)},
        "largest_seed": MAX_SEED,
        "form": _form(Recipe(), Recipe().rule),
        "examples": _examples(),
    }


def _describe(kind: type[PerWeightRule]) -> dict[str, Any]:
    described = describe_rule(kind)
    return {**described, "settings": [one for one in described["settings"] if not one["races_only"]]}


def plan(request: dict[str, Any]) -> dict[str, Any]:
    """Check a recipe as it is typed."""
    recipe = _page_recipe(request)
    network = recipe.network
    return {"widths": network.widths, "weights": network.weight_count, "steps": recipe.total_steps}


def control(request: dict[str, Any]) -> dict[str, Any]:
    """Act on the browser's run, and say how it stands. `run` is null if there is none."""
    asked = validated(Request, request)
    if asked.action == "start":
        trainer.start(asked.token, _page_recipe(asked.recipe))
    acts: dict[str, Callable[[Job], None]] = {
        "pause": Job.pause,
        "resume": Job.resume,
        "stop": Job.stop,
        "steer": lambda job: job.steer(asked.values),
    }
    job = trainer.visit(asked.token, acts.get(asked.action))
    return {"run": _report(job) if job else None}


def _page_recipe(values: dict[str, Any]) -> Recipe:
    recipe = validated(Recipe, values)
    recipe.require_within(MAX_PAGE_WEIGHTS, ", or use the command line")
    return recipe


@cache
def _examples() -> np.ndarray:
    """A few training images, in rows that each go from 0 to 9."""
    images, labels = map(np.asarray, load_digits("training"))
    return images[
        np.transpose([np.flatnonzero(labels == digit)[:EXAMPLES_A_DIGIT] for digit in range(CLASSES)])
    ]


def _form(recipe: Recipe, rule: PerWeightRule) -> dict[str, Any]:
    return {
        **recipe.model_dump(include={"activation", "batch", "seed"}),
        "layers": ", ".join(map(str, recipe.network.hidden)),
        "rule": rule.name,
        "values": rule.values(),
        "epochs": recipe.total_epochs,
    }


def _report(job: Job) -> dict[str, Any]:
    # The state is read first: once it says finished, `latest` holds the results.
    state, run = job.state, job.latest
    report = {
        "state": state,
        "form": _form(run.recipe, job.rule),
        "steps": run.steps,
        "total_steps": run.recipe.total_steps,
        "epochs": run.epochs,
        "eta": run.eta,
        "images_a_second": run.images_a_second,
        "train_seconds": run.train_seconds,
        "loss_steps": run.loss_steps,
        "loss": run.loss,
        "smoothed": smoothed(run.loss),
        "validation_steps": run.validation_steps,
        "validation_accuracy": run.validation_accuracy,
        "changes": [change._asdict() for change in run.changes],
    }
    if isinstance(run, Trained):
        report |= {"status": run.status, "message": run.message}
        if run.test and run.weights:
            report |= {"test": _test_results(run.test), "units": _unit_pictures(run.weights[0])}
    elif state == "running" and (verdict := wrecked(run.loss, run.validation_accuracy)):
        report |= {"status": verdict.status, "message": verdict.message}
    return report


def _test_results(test: Answers) -> dict[str, Any]:
    worst = test.worst_mistakes(MISTAKES_SHOWN)
    return {
        "accuracy": test.accuracy,
        "wrong": (test.guesses != test.labels).sum(),
        "confusion": test.confusion,
        "mistakes": {
            "images": np.asarray(load_digits("test").images)[worst],
            "labels": test.labels[worst],
            "guesses": test.guesses[worst],
            "confidence": test.confidence[worst],
        },
    }


def _unit_pictures(layer: Layer) -> dict[str, Any]:
    """The units with the largest weights, in their own order, each scaled to fill −1 to 1."""
    w = np.asarray(layer.w)
    strongest = np.sort(np.argsort(-np.abs(w).sum(axis=1, dtype=float))[:UNITS_SHOWN])
    return {
        "count": len(w),
        "numbers": strongest,
        "pictures": w[strongest] / np.abs(w[strongest]).max(axis=1, keepdims=True),
    }
