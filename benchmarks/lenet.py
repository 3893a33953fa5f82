"""LeNet-5's steps a second, and seconds to a good accuracy, beside PyTorch: `python -m benchmarks.lenet`.

It needs PyTorch (`pip install torch`), and a C++ compiler for `torch.compile`. Both use a GPU if JAX does.
"""

import sys
from collections.abc import Iterator
from statistics import median
from time import perf_counter

import jax

from benchmarks import lenet_peer
from benchmarks.training import ETA, GAMMA, ROUNDS, peak_flops, rate, stepper
from benchmarks.training_peer import Peer
from errorscape.commands.output import print_table
from errorscape.experiments.training.recipe import MAX_STEPS, Recipe
from errorscape.experiments.training.run import Training
from errorscape.networks import load_digits
from errorscape.networks.lenet5 import SHAPES

BATCHES = (1, 32, 64)
PLACES = (28 * 28, 10 * 10, 1, 1, 1)  # at which each layer's weights are applied to one image
CHECKS = 20  # of the validation accuracy, in a run
GOALS = {
    0.98: Recipe(model="mlp:512,256", optimizer="momentum:eta=0.15,schedule=cosine", batch=128, steps=1600),
    0.99: Recipe(model="lenet5", optimizer="momentum:eta=0.06,schedule=cosine", batch=64, steps=5000),
}
SPEED_HEADERS = (
    "Batch", "Steps/s", "PyTorch as usual", "Ratio", "At its best", "Ratio", "Setting", "Share of limit"
)  # fmt: skip
GOAL_HEADERS = ("Model", "Goal", "Seconds", "At step", "PyTorch", "At step", "Ratio")


def flops_an_image() -> int:
    """Of plain convolutions: three products a layer, but two in the first, whose inputs need no gradient."""
    first, *others = (units * inputs * places for (units, inputs), places in zip(SHAPES, PLACES, strict=True))
    return 2 * (2 * first + 3 * sum(others))


def compare_speed(batch: int, peer: Peer) -> tuple[object, ...]:
    print(f"Timing batch {batch}", file=sys.stderr)
    recipe = Recipe(
        model="lenet5", optimizer=f"momentum:eta={ETA},gamma={GAMMA}", batch=batch, steps=MAX_STEPS
    )
    contenders = {"ours": stepper(recipe), **dict(lenet_peer.settings(peer, batch, ETA, GAMMA))}
    for take_steps in contenders.values():
        take_steps()

    # Turns alternate, so that a busy moment falls on every contender alike.
    rounds = [{name: rate(work, 0.4) for name, work in contenders.items()} for _ in range(ROUNDS)]
    rates = {name: median(turn[name] for turn in rounds) for name in contenders}
    ours, best = rates.pop("ours"), max(rates, key=rates.__getitem__)
    peers = [
        text
        for name in (lenet_peer.USUAL, best)
        for text in (f"{rates[name]:,.0f}", f"{ours / rates[name]:.2f}×")
    ]
    return batch, f"{ours:,.0f}", *peers, best, f"{ours * batch * flops_an_image() / peak_flops():.1%}"


def our_checks(recipe: Recipe) -> Iterator[tuple[int, float]]:
    training = Training(recipe)
    while not training.over:
        training.advance()
        progress = training.progress()
        if progress.validation_steps[-1:] == (training.steps,):
            yield training.steps, progress.validation_accuracy[-1]


def time_to_reach(goal: float, checks: Iterator[tuple[int, float]]) -> tuple[float, int | None]:
    """Seconds until a check meets the goal, and its step. With no step, the whole run missed it."""
    began = perf_counter()
    step = next((step for step, accuracy in checks if accuracy >= goal), None)
    return perf_counter() - began, step


def compare_goal(goal: float, recipe: Recipe, training: Peer, validation: Peer) -> tuple[object, ...]:
    print(f"Training {recipe.model} to {goal:.0%}", file=sys.stderr)
    their_checks = lenet_peer.checks(recipe, training, validation, recipe.total_steps // CHECKS)
    ours, theirs = time_to_reach(goal, our_checks(recipe)), time_to_reach(goal, their_checks)
    cells = [text for seconds, step in (ours, theirs) for text in (f"{seconds:.1f}", step or "missed")]
    return recipe.model, f"{goal:.0%}", *cells, f"{theirs[0] / ours[0]:.2f}×" if ours[1] and theirs[1] else ""


def main() -> None:
    device = "cuda" if jax.default_backend() == "gpu" else "cpu"
    training, validation = Peer(load_digits("training"), device), Peer(load_digits("validation"), device)
    # These come first, while nothing has been compiled.
    print_table(GOAL_HEADERS, [compare_goal(*goal, training, validation) for goal in GOALS.items()])
    print("Accuracy is on the validation images. The seconds include compilation and those checks.\n")
    print_table(SPEED_HEADERS, [compare_speed(batch, training) for batch in BATCHES])
    print(f"JAX {jax.__version__}, PyTorch {training.version}, on {jax.devices()[0].device_kind}.")
    print(f"Momentum, float32; median of {ROUNDS} rounds.")
    print("The limit is the arithmetic of plain convolutions, at the speed of a large matrix product.")


if __name__ == "__main__":
    main()
