"""Train a network on MNIST."""

from collections.abc import Callable

from ..errors import validated
from .training_recipe import Recipe
from .training_run import Progress, Trained, Training


def follow(recipe: Recipe, watch: Callable[[Progress], None] | None = None) -> Trained:
    training = Training(recipe)
    while not training.over:
        training.advance()
        if watch:
            watch(training.progress())
    return training.finish()


def train(
    model: str | None = None,
    optimizer: str | None = None,
    *,
    activation: str | None = None,
    batch: int | None = None,
    epochs: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    watch: Callable[[Progress], None] | None = None,
) -> Trained:
    """Train a model such as `"mlp:300,100"` with an optimizer such as `"momentum:eta=0.05"`.

    Whatever is left out is as on the MNIST page. `watch` is called with the progress many times a second.
    Bad input raises `InputError`.
    """
    given = {
        "model": model,
        "optimizer": optimizer,
        "activation": activation,
        "batch": batch,
        "epochs": epochs,
        "steps": steps,
        "seed": seed,
    }
    return follow(validated(Recipe, given), watch)
