"""A browser's finished runs, as the page Trained network lists them and gets its first."""

from statistics import mean
from typing import Any

from pydantic import BaseModel, ConfigDict

from ..errors import InputError, validated
from ..experiments.training.recipe import Recipe
from ..experiments.training.run import Trained
from ..wording import counted
from .training import trainer
from .training_job import Job
from .training_reports import queue_message
from .uploads import Token

# Two, from different first weights, so that there is a line between runs to look at.
FIRST_RUNS = [Recipe(model="mlp:256", epochs=4, seed=seed) for seed in (0, 1)]


class Visit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: Token
    train: bool = False


def finished(token: str) -> dict[Job, Trained]:
    """Without their weights."""
    return {job: job.latest for job in trainer.jobs(token) if isinstance(job.latest, Trained)}


def finished_run(token: str, run_id: str) -> Trained:
    for job in trainer.jobs(token):
        if job.id == run_id and isinstance(run := job.whole(), Trained):
            return run
    raise InputError("The server no longer has this run. Train it again, or open its saved file.")


def with_weights(token: str, run_id: str) -> Trained:
    if not (run := finished_run(token, run_id)).weights:
        raise InputError("This run's numbers blew up, so it left no network. Train with a smaller η.")
    return run


def visit(request: dict[str, Any]) -> dict[str, Any]:
    """The runs that left a network, and how much of any training under way is done."""
    asked = validated(Visit, request)
    if asked.train:
        _train_first_runs(asked.token)
    running = [job.latest for job in trainer.jobs(asked.token) if job.state == "running"]
    usable = {job: run for job, run in finished(asked.token).items() if run.test}
    place = trainer.place_in_queue(asked.token)
    return {
        "runs": [_describe(job, usable) for job in usable],
        "training": mean(run.steps / run.recipe.total_steps for run in running) if running else None,
        "waiting": place and queue_message(place),
    }


def _train_first_runs(token: str) -> None:
    states = {job.state for job in trainer.jobs(token)}
    # A new race would take the place of the runs under way.
    if "paused" in states:
        raise InputError("A run of yours is paused on the MNIST page. Resume or stop it there.")
    if "running" not in states:
        trainer.race(token, FIRST_RUNS)


def _describe(job: Job, runs: dict[Job, Trained]) -> dict[str, Any]:
    run = runs[job]
    recipe = run.recipe
    facts = [
        recipe.model,
        f"seed {recipe.seed}",
        counted(run.steps, "step"),
        f"{run.test_accuracy:.2%} on test images",
    ]
    return {
        "id": job.id,
        "place": job.place,
        "title": job.label,
        "about": " · ".join(facts),
        "weights": recipe.network.weight_count,
        "peers": [
            other.id for other in runs if other != job and runs[other].recipe.network == recipe.network
        ],
    }
