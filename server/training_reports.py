"""A run as the MNIST page shows it."""

from typing import Any

import numpy as np

from ..experiments.training.curve import smoothed
from ..experiments.training.method import Phase, phase_ends
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Trained
from ..experiments.training.score import Answers
from ..experiments.training.verdict import wrecked
from ..networks import PIXELS, SIDE, Layer, load_digits
from ..networks.convolution import KERNEL
from ..optimizers import Rule
from .training_job import Job

MISTAKES_SHOWN = 15
UNITS_SHOWN = 20


def form_of(recipe: Recipe) -> dict[str, Any]:
    """The choices that the racers share."""
    is_mlp = recipe.model.strip().lower() != "lenet5"
    return {
        **recipe.model_dump(include={"activation", "init", "scaling", "shuffle", "batch", "seed"}),
        "kind": "mlp" if is_mlp else "lenet5",
        "layers": ", ".join(map(str, (recipe if is_mlp else Recipe()).network.hidden)),
        "epochs": recipe.total_epochs,
    }


def racer_of(phases: tuple[Phase, ...], rules: list[Rule]) -> list[dict[str, Any]]:
    return [
        {
            "rule": rule.name,
            "values": rule.values(),
            "until": phase.until,
            "factors": None if set(phase.layer_factors) == {1} else phase.layer_factors,
        }
        for phase, rule in zip(phases, rules, strict=True)
    ]


def queue_message(place: int) -> str:
    return f"Waiting for room on the server: number {place} in the queue"


def report(job: Job, place_in_queue: int | None = None) -> dict[str, Any]:
    # The state is read first: once it says finished, `latest` holds the results.
    state, run = job.state, job.whole()
    recipe = run.recipe
    said = {
        "id": job.id,
        "place": job.place,
        "race": job.race,
        "title": job.title,
        "state": state,
        "form": form_of(recipe),
        "racer": racer_of(recipe.phases, job.rules),
        "steps": run.steps,
        "total_steps": recipe.total_steps,
        "switches": phase_ends(recipe.phases, recipe.total_steps)[:-1],
        "epochs": run.epochs,
        "eta": run.eta,
        "images_a_second": run.images_a_second,
        "train_seconds": run.train_seconds,
        "spent": {"steps": run.loss_steps, "images": run.loss_images, "seconds": run.loss_seconds},
        "loss": run.loss,
        "smoothed": smoothed(run.loss) if recipe.batch < recipe.images else run.loss,
        "validation_steps": run.validation_steps,
        "validation_accuracy": run.validation_accuracy,
        "changes": [change._asdict() for change in run.changes],
    }
    if isinstance(run, Trained):
        said |= {"status": run.status, "message": run.message}
        if run.test and run.weights:
            said |= {"test": _test_results(run.test), "units": _unit_pictures(run.weights[0])}
    elif state == "running" and place_in_queue:
        said |= {"place_in_queue": place_in_queue, "message": queue_message(place_in_queue)}
    elif state == "running" and (verdict := wrecked(run.loss, run.validation_accuracy)):
        said |= {"status": verdict.status, "message": verdict.message}
    return said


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
    largest = np.abs(w[strongest]).max(axis=1, keepdims=True)
    return {
        "count": len(w),
        "side": SIDE if w.shape[1] == PIXELS else KERNEL,
        "numbers": strongest,
        "pictures": w[strongest] / np.where(largest > 0, largest, 1),
    }
