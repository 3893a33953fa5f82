"""Why RPROP fails on small batches: watch its signs, its step sizes and its weights as it starts."""

import math
from collections.abc import Iterator

import jax
import numpy as np
from jax import Array
from jax.flatten_util import ravel_pytree

from ...networks import Digits, cross_entropy, load_digits, to_inputs
from ...networks.lenet5 import LeNet5
from ...optimizers.rprop import Rprop
from .files import Signs
from .rows import USUAL_BATCH
from .table import number_text

RULE = Rprop()
BATCHES = (USUAL_BATCH, 1024)
LOOKS = (10, 40, 200)  # the steps that are reported
JURY = 8192  # images whose gradient stands for that of the whole set

# A step size holds its level if a^(1 − f) b^f = 1, where f is the share of steps at which its sign flips.
BREAK_EVEN = math.log(RULE.a) / math.log(RULE.a / RULE.b)

HEADERS = ("Batch", "Step", "Signs uphill", "Signs flipped", "Median step", "Largest weight")


@jax.enable_x64(False)
def watch_signs(steps: int) -> list[Signs]:
    """Train with RPROP at each batch size, from the same weights, for at most this many steps."""
    network, digits, random = LeNet5(), load_digits("training"), np.random.default_rng(0)
    start, unflatten = ravel_pytree(network.initial_weights(random))
    looks = [step for step in LOOKS if step <= steps]

    def error(w: Array, digits: Digits, piece: Array) -> Array:
        scores = network.scores(unflatten(w), to_inputs(digits.images[piece]))
        return cross_entropy(scores, digits.labels[piece])

    piece_gradient, update = jax.jit(jax.grad(error)), jax.jit(RULE.update)

    def gradient(w: Array, images: int) -> np.ndarray:
        # Pieces of one size share one compilation.
        pieces = random.choice(len(digits.labels), (images // USUAL_BATCH, USUAL_BATCH), replace=False)
        return np.mean([piece_gradient(w, digits, piece) for piece in pieces], axis=0)

    def train(batch: int) -> Iterator[Signs]:
        w, memory, factors = start, RULE.fresh(start), []
        for step in range(1, max(looks, default=0) + 1):
            g = gradient(w, batch)
            move, memory = update(w, g, memory)
            factors.append(_count_signs(np.asarray(move.notes["factor"]) - 1))
            if step in looks:
                yield Signs(
                    batch=batch,
                    step=step,
                    uphill=_negative_share(_count_signs(np.sign(g) * gradient(w, JURY))),
                    flipped=_negative_share(np.sum(factors, axis=0)),
                    median_step=np.median(np.asarray(move.notes["sizes"])[g != 0]),
                    largest_weight=np.abs(w).max(),
                )
            w += move.delta

    return [look for batch in BATCHES for look in train(batch)]


def _count_signs(values: np.ndarray) -> np.ndarray:
    """The negative and the positive ones. A weight with no gradient, such as a dead unit's, is neither."""
    return np.array([(values < 0).sum(), (values > 0).sum()])


def _negative_share(counts: np.ndarray) -> float:
    return float(counts[0] / counts.sum())


def signs_table(looks: list[Signs]) -> list[tuple[str, ...]]:
    return [
        (
            f"{look.batch:,}",
            f"{look.step}",
            f"{look.uphill:.0%}",
            f"{look.flipped:.0%}",
            number_text(look.median_step),
            number_text(look.largest_weight),
        )
        for look in looks
    ]


def explain_signs(looks: list[Signs]) -> list[str]:
    small, large = ([look for look in looks if look.batch == batch] for batch in BATCHES)
    first, last = small[0], small[-1]
    return [
        f"RPROP trusts each gradient's sign, and a small batch often has it wrong. At step {first.step}, "
        f"{first.uphill:.0%} of signs point uphill on the data as a whole at batch {first.batch}, and "
        f"{large[0].uphill:.0%} at batch {large[0].batch:,}.",
        f"A step is multiplied by {RULE.a:g} while its sign holds and by {RULE.b:g} when it flips, so it "
        f"dwindles if over {BREAK_EVEN:.0%} flip. By step {last.step}, {last.flipped:.0%} have flipped, "
        f"and the median step has gone from {RULE.eta:g} to {number_text(last.median_step)}. "
        f"Its floor is {number_text(RULE.eta_min)}.",
        f"The few steps whose sign holds grow towards {RULE.eta_max:g}, and the largest weight is by then "
        f"{number_text(last.largest_weight)}. Huge weights make wrong answers sure, and the loss large.",
    ]
