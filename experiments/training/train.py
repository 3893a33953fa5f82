"""Train a network on MNIST."""

from collections.abc import Callable
from typing import TypedDict, Unpack

from ...errors import validated
from .finder import EtaTrials, try_etas
from .recipe import Recipe
from .run import Progress, Trained, Training


class Options(TypedDict, total=False):
    """The rest of a `Recipe`. Whatever is left out is as on the MNIST page."""

    activation: str
    init: str | float
    scaling: str
    batch: int | str
    shuffle: str
    validation: bool
    epochs: float
    steps: int
    seed: int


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
    watch: Callable[[Progress], None] | None = None,
    **options: Unpack[Options],
) -> Trained:
    """Train a model such as `"mlp:300,100"` or `"lenet5"` with an optimizer such as `"momentum:eta=0.05"`.

    Runs with one seed start from the same weights and see the same batches. `watch` is called with the
    progress many times a second. Bad input raises `InputError`.
    """
    return follow(validated(Recipe, {"model": model, "optimizer": optimizer, **options}), watch)


def find_eta(model: str | None = None, optimizer: str | None = None, **options: Unpack[Options]) -> EtaTrials:
    """The loss after a short run at each of many step sizes. `steps` sets how short."""
    return try_etas(validated(Recipe, {"model": model, "optimizer": optimizer, **options}))
