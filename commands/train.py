"""Train a network on MNIST, and score it on the test images."""

import argparse
from typing import TYPE_CHECKING

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..errors import validated
from .output import print_json, print_table

if TYPE_CHECKING:
    from ..experiments.training_recipe import Recipe
    from ..experiments.training_run import Trained

SHARED_OPTIONS = ("model", "activation", "batch", "epochs", "steps", "seed")
HEADERS = ("Optimizer", "Steps", "Last loss", "Test accuracy", "Seconds", "Images a second", "Verdict")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever is left out is as on the MNIST page."
    parser.add_argument("--model", help="the hidden layers, such as mlp:300,100")
    parser.add_argument("--activation", help="such as relu, tanh or sigmoid")
    parser.add_argument(
        "--optimizer",
        action="append",
        help="such as adam or momentum:eta=0.05,schedule=cosine; repeat it for one run each, "
        "all from the same weights and on the same batches",
    )
    parser.add_argument("--batch", help="images a step")
    parser.add_argument("--epochs", help="length of the run, in passes over the training images")
    parser.add_argument("--steps", help="length of the run, in steps")
    parser.add_argument("--seed", help="decides the first weights and the order of the images")


def run(options: argparse.Namespace) -> None:
    from ..experiments.training_recipe import Recipe

    shared = {name: getattr(options, name) for name in SHARED_OPTIONS}
    # Every recipe is checked before the first one trains.
    recipes = [validated(Recipe, {**shared, "optimizer": spec}) for spec in options.optimizer or [None]]
    runs = [_train_with_bar(recipe) for recipe in recipes]
    if options.json:
        print_json([trained.as_dict() for trained in runs])
    else:
        print_table(HEADERS, map(_row, runs))


def _train_with_bar(recipe: "Recipe") -> "Trained":
    from ..experiments.training import follow

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(recipe.optimizer, total=recipe.total_steps)
        return follow(recipe, lambda progress: bar.update(task, completed=progress.steps))


def _row(trained: "Trained") -> tuple[str, ...]:
    return (
        trained.recipe.optimizer,
        f"{trained.steps:,}",
        f"{trained.loss[-1]:.3g}",
        f"{trained.test.accuracy:.2%}" if trained.test else "none",
        f"{trained.train_seconds:.1f}",
        f"{trained.images_a_second:,.0f}",
        trained.message,
    )
