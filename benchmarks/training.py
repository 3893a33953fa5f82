"""MLP steps a second, beside PyTorch at its best setting: `python -m benchmarks.training`.

It needs PyTorch (`pip install torch`), and a C++ compiler for `torch.compile`.
"""

import sys
from collections.abc import Callable
from itertools import pairwise, product
from statistics import median
from time import perf_counter, sleep
from typing import NamedTuple

import jax
import jax.numpy as jnp

from errorscape.commands.output import print_table
from errorscape.experiments.training.recipe import MAX_STEPS, Recipe
from errorscape.experiments.training.run import Training
from errorscape.networks import load_digits

from .training_peer import Peer

MODELS = ("mlp:128", "mlp:300,100", "mlp:512,256")
BATCHES = (1, 64, 256)
ETA, GAMMA = 0.001, 0.9
ROUNDS = 5
HEADERS = (
    "Model", "Batch", "Steps/s", "PyTorch", "Its best setting", "Ratio", "Share of limit", "Ratio at limit"
)  # fmt: skip


def rate(work: Callable[[], int], seconds: float) -> float:
    """Units of work a second. `work` does a few, and says how many."""
    sleep(0.03)  # the other library's threads spin for a moment after their last job
    done, began = 0, perf_counter()
    while perf_counter() - began < seconds:
        done += work()
    return done / (perf_counter() - began)


def peak_flops() -> float:
    """The arithmetic limit: the best that a large float32 matrix product reaches on these cores."""
    side = 2048
    matrix, multiply = jnp.ones((side, side)), jax.jit(jnp.matmul)

    def one_product() -> int:
        multiply(matrix, matrix).block_until_ready()
        return 2 * side**3

    return max(rate(one_product, 0.2) for _ in range(3))


def flops_a_step(widths: tuple[int, ...], batch: int) -> int:
    """Three matrix products a layer, but two in the first, whose inputs need no gradient."""
    first, *others = (inputs * units for inputs, units in pairwise(widths))
    return 2 * batch * (2 * first + 3 * sum(others))


def stepper(recipe: Recipe) -> Callable[[], int]:
    training = Training(recipe)

    def take_steps() -> int:
        before = training.steps
        training.advance()
        return training.steps - before

    return take_steps


class Comparison(NamedTuple):
    recipe: Recipe
    ours: float  # steps a second
    theirs: float
    their_setting: str
    peak: float  # FLOP/s just after the rounds

    def row(self, peak: float) -> tuple[object, ...]:
        recipe, ours, theirs, setting, _ = self
        limit = peak / flops_a_step(recipe.network.widths, recipe.batch)
        ratios = f"{ours / theirs:.2f}×", f"{ours / limit:.0%}", f"{limit / theirs:.1f}×"
        return recipe.model, recipe.batch, f"{ours:,.0f}", f"{theirs:,.0f}", setting, *ratios


def compare(model: str, batch: int, peer: Peer) -> Comparison:
    print(f"Timing {model} at batch {batch}", file=sys.stderr)
    recipe = Recipe(model=model, optimizer=f"momentum:eta={ETA},gamma={GAMMA}", batch=batch, steps=MAX_STEPS)
    settings = dict(peer.settings(recipe.network.widths, batch, ETA, GAMMA))
    contenders = {"ours": stepper(recipe), **settings}
    for take_steps in contenders.values():
        take_steps()

    # Turns alternate, so that a busy moment falls on every contender alike.
    rounds = [{name: rate(work, 0.15) for name, work in contenders.items()} for _ in range(ROUNDS)]
    rates = {name: median(turn[name] for turn in rounds) for name in contenders}
    best = max(settings, key=rates.__getitem__)
    return Comparison(recipe, rates["ours"], rates[best], best, peak_flops())


def main() -> None:
    peer = Peer(load_digits("training"))
    comparisons = [compare(model, batch, peer) for model, batch in product(MODELS, BATCHES)]
    peak = max(comparison.peak for comparison in comparisons)
    print_table(HEADERS, [comparison.row(peak) for comparison in comparisons])
    print(f"JAX {jax.__version__}, PyTorch {peer.version}; momentum, float32; median of {ROUNDS} rounds.")
    print(f"The limit is a step's matrix products alone, at the {peak / 1e9:.0f} GFLOP/s of a large one.")


if __name__ == "__main__":
    main()
