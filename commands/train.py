"""Train a network on MNIST, and score it on the test images."""

import argparse
from typing import TYPE_CHECKING

from rich.progress import TimeRemainingColumn

from ..errors import validated
from .output import print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ..experiments.training.recipe import Recipe
    from ..experiments.training.run import Trained

SHARED_OPTIONS = (
    "model",
    "activation",
    "init",
    "scaling",
    "batch",
    "shuffle",
    "validation",
    "epochs",
    "steps",
    "seed",
)
HEADERS = ("Optimizer", "Steps", "Last loss", "Test accuracy", "Seconds", "Images a second", "Verdict")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Whatever is left out is as on the MNIST page."
    parser.add_argument("--model", help="lenet5, or an MLP's hidden layers, such as mlp:300,100")
    parser.add_argument("--activation", help="such as relu, tanh or sigmoid")
    parser.add_argument(
        "--init", help="first weights: uniform, glorot, he, zeros, or a number r for U(−r, r)"
    )
    parser.add_argument("--scaling", help="of the pixels: unit, normalised, standardised or raw")
    parser.add_argument(
        "--optimizer",
        action="append",
        help="such as adam, momentum:eta=0.05,schedule=cosine, gd:eta=0.1/0.05/0.01 (an η for each layer) "
        "or 'adam:until=0.2 then momentum'; repeat it for one run each, "
        "all from the same weights and on the same batches",
    )
    parser.add_argument("--batch", help="images a step, or all")
    parser.add_argument("--shuffle", help="always, once, never, or sorted by digit")
    parser.add_argument(
        "--no-validation", dest="validation", action="store_false", help="train on all 60,000 images"
    )
    parser.add_argument("--epochs", help="length of the run, in passes over the training images")
    parser.add_argument("--steps", help="length of the run, in steps")
    parser.add_argument("--seed", help="decides the first weights and the order of the images")
    parser.add_argument(
        "--find-eta", action="store_true", help="print the loss after a short run at each of many step sizes"
    )


def run(options: argparse.Namespace) -> None:
    from ..experiments.training.recipe import Recipe

    shared = {name: getattr(options, name) for name in SHARED_OPTIONS}
    # Every recipe is checked before the first one trains.
    recipes = [validated(Recipe, {**shared, "optimizer": spec}) for spec in options.optimizer or [None]]
    if options.find_eta:
        _find_etas(recipes, options.json)
        return
    runs = [_train_with_bar(recipe) for recipe in recipes]
    if options.json:
        print_json([trained.as_dict() for trained in runs])
    else:
        print_table(HEADERS, map(_row, runs))


def _find_etas(recipes: list["Recipe"], as_json: bool) -> None:
    from ..experiments.training.finder import ETAS, try_etas

    with progress_bar(TimeRemainingColumn()) as bar:
        found = [try_etas(recipe) for recipe in bar.track(recipes, description="Trying step sizes")]
    if as_json:
        print_json([trials._asdict() | {"best": trials.best} for trials in found])
        return
    headers = (
        "η",
        *(f"{trials.optimizer}: validation loss after {trials.steps:,} steps" for trials in found),
    )
    rows = [
        (f"{eta:g}", *(f"{trials.loss[row]:.3g}{' (lowest)' * (eta == trials.best)}" for trials in found))
        for row, eta in enumerate(ETAS)
    ]
    print_table(headers, rows)


def _train_with_bar(recipe: "Recipe") -> "Trained":
    from ..experiments.training.train import follow

    with progress_bar(TimeRemainingColumn()) as bar:
        task = bar.add_task(recipe.optimizer, total=recipe.total_steps)
        return follow(recipe, lambda progress: bar.update(task, completed=progress.steps))


def _row(trained: "Trained") -> tuple[str, ...]:
    return (
        trained.recipe.optimizer,
        f"{trained.steps:,}",
        f"{trained.loss[-1]:.3g}" if trained.steps else "none",
        f"{trained.test.accuracy:.2%}" if trained.test else "none",
        f"{trained.train_seconds:.1f}",
        f"{trained.images_a_second:,.0f}",
        trained.message,
    )
