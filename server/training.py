"""What the MNIST page asks of the server."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, Literal, get_args

import jax
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError, validated
from ..experiments.training.batches import SHUFFLES
from ..experiments.training.finder import ETAS, FEWEST_STEPS, TRIAL_IMAGES, loss_after_trial, trial_steps
from ..experiments.training.layers import look_inside
from ..experiments.training.method import MAX_PHASES, rules_of, searches_lines
from ..experiments.training.recipe import MAX_SEED, Recipe
from ..experiments.training.run import Training
from ..networks import ACTIVATIONS, CLASSES, Part, load_digits
from ..networks.initialisation import INITIALISATIONS, LARGEST_REACH
from ..networks.models import PIXEL_SCALINGS
from ..optimizers import GradientRule, Rule
from .describe import describe_rule, describe_schedules
from .trainer import Trainer
from .training_job import Job, load_images
from .training_reports import form_of, racer_of, report
from .training_room import MAX_RUNS, require_room
from .turns import in_background

MAX_PAGE_WEIGHTS = 3_000_000  # lower than the command line's, so that a step stays brief and the server small
EXAMPLES_A_DIGIT = 3

trainer = Trainer()
_one_trial = Lock()  # each η trial holds a network of its own


class Race(BaseModel):
    model_config = ConfigDict(extra="forbid")

    recipe: dict[str, Any] = {}  # what the racers share
    optimizers: list[str | None] = Field([None], min_length=1, max_length=MAX_RUNS)

    def recipe_for(self, optimizer: str | None) -> Recipe:
        """A line search takes the whole set, whatever the others' batch."""
        whole_set = {"batch": "all"} if optimizer and searches_lines(optimizer) else {}
        recipe = validated(Recipe, {**self.recipe, "optimizer": optimizer, **whole_set})
        recipe.require_within(MAX_PAGE_WEIGHTS, ", or use the command line")
        return recipe


class Request(Race):
    token: str = Field(min_length=16, max_length=64)
    action: Literal["watch", "start", "pause", "resume", "stop", "steer", "remove", "clear", "layers"] = (
        "watch"
    )
    run: str = Field("", max_length=64)  # for steer, remove and layers
    phases: list[dict[str, object]] = Field([], max_length=MAX_PHASES)  # each rule's settings, for steer
    known: list[str] = Field(
        [], max_length=MAX_RUNS
    )  # ended runs that the page has, which are not sent again


class Trial(Race):
    eta: float


def warm_up() -> None:
    """Load the images and compile the default recipe, so that Start answers at once."""
    load_images()
    Training(Recipe())


def shut_down() -> None:
    trainer.shut_down()


def choices(request: dict[str, Any]) -> dict[str, Any]:
    """What the form offers, and what it opens with."""
    load_images()
    default, device = Recipe(), jax.devices()[0]
    return {
        "rules": [_describe(kind) for kind in rules_of(GradientRule).values()],
        "menus": {
            "kind": {"mlp": "MLP", "lenet5": "LeNet-5"},
            "activation": {name: activation.title for name, activation in ACTIVATIONS.items()},
            "init": {name: init.title for name, init in INITIALISATIONS.items()},
            "scaling": PIXEL_SCALINGS,
            "shuffle": SHUFFLES,
        },
        "schedules": describe_schedules(),
        "images": {part: len(load_digits(part).labels) for part in get_args(Part)},
        "most": {"seed": MAX_SEED, "racers": MAX_RUNS, "phases": MAX_PHASES, "reach": LARGEST_REACH},
        "form": form_of(default),
        "racer": racer_of(default.phases, [default.rule]),
        "etas": ETAS,
        "device": "CPU" if device.platform == "cpu" else device.device_kind,
        "examples": _examples(),
    }


def plan(request: dict[str, Any]) -> dict[str, Any]:
    """Check a race as it is typed. A fault in the shared choices is refused, and a racer's is listed."""
    race = validated(Race, request)
    shared = race.recipe_for("gd")
    refusals: list[str | None] = []
    recipes: list[Recipe] = []
    for optimizer in race.optimizers:
        try:
            recipes.append(race.recipe_for(optimizer))
            require_room(recipes)
            refusals.append(None)
        except InputError as refusal:
            refusals.append(str(refusal))
    network = shared.network
    sizes = {"widths": network.widths, "weights": network.weight_count, "steps": shared.total_steps}
    return sizes | {"refusals": refusals}


def control(request: dict[str, Any]) -> dict[str, Any]:
    """Act on the browser's runs, and say how they stand."""
    asked = validated(Request, request)

    def steer(job: Job) -> None:
        for phase, values in enumerate(asked.phases if job.id == asked.run else []):
            job.steer(values, phase)

    if asked.action == "layers":
        return _layers(asked)
    if asked.action == "start":
        trainer.race(asked.token, [asked.recipe_for(optimizer) for optimizer in asked.optimizers])
    elif asked.action in ("remove", "clear"):
        trainer.remove(asked.token, lambda job: job.id == asked.run if asked.run else not job.live)
    elif asked.action in ("pause", "stop"):
        # All halt together, before any is waited for or scored.
        trainer.visit(asked.token, lambda job: setattr(job, "paused", True))
    if asked.action == "stop":
        trainer.remove(asked.token, lambda job: job.live and not job.has_begun)
    acts: dict[str, Callable[[Job], None]] = {
        "pause": Job.pause,
        "resume": Job.resume,
        "stop": Job.stop,
        "steer": steer,
    }
    trainer.visit(asked.token, acts.get(asked.action))
    jobs, place = trainer.jobs(asked.token), trainer.place_in_queue(asked.token)
    return {"runs": [{"id": job.id} if job.id in asked.known else report(job, place) for job in jobs]}


def try_eta(request: dict[str, Any]) -> dict[str, Any]:
    """One point of the η finder. The page asks for one after another, so leaving it ends the work."""
    trial = validated(Trial, request)
    recipe = trial.recipe_for(trial.optimizers[0]).model_copy(update={"steps": None})
    if recipe.batch > (largest := TRIAL_IMAGES // FEWEST_STEPS) and hasattr(recipe.rule, "eta"):
        raise InputError(
            f"On this page the η finder takes batches of up to {largest:,}. "
            "Choose a smaller one, or use errorscape train --find-eta."
        )
    with _one_trial, in_background():
        return {"loss": loss_after_trial(recipe, trial.eta), "steps": trial_steps(recipe)}


def _layers(asked: Request) -> dict[str, Any]:
    """A run's layers at its first weights and at its latest."""
    run = next((job.whole() for job in trainer.jobs(asked.token) if job.id == asked.run), None)
    if not run:
        raise InputError("The server no longer has this run. Press Start for a new one.")
    if not run.snapshots:
        raise InputError("This run has not begun.")
    with in_background():
        first, latest = (look_inside(run.recipe.network, run.snapshots[end].weights) for end in (0, -1))
    return {"step": run.snapshots[-1].step, "first": first.as_dict(), "latest": latest.as_dict()}


def _describe(kind: type[Rule]) -> dict[str, Any]:
    """Only the settings that training honours. The schedule matters as much as η here, so it is in view."""
    about = describe_rule(kind)
    settings = [
        setting | {"advanced": setting["advanced"] and setting["key"] != "schedule"}
        for setting in about["settings"]
        if not setting["races_only"]
    ]
    return about | {"settings": settings, "whole_set": searches_lines(kind.name)}


@cache
def _examples() -> np.ndarray:
    """A few training images, in rows that each go from 0 to 9."""
    images, labels = map(np.asarray, load_digits("training"))
    return images[
        np.transpose([np.flatnonzero(labels == digit)[:EXAMPLES_A_DIGIT] for digit in range(CLASSES)])
    ]
