"""Say how a training run ended, from its loss and validation accuracy. docs/training.md lists the tests."""

import math
from collections.abc import Sequence

import numpy as np

from ...networks import CLASSES
from ...optimizers import Rule
from ...wording import counted
from ..judging.verdict import Verdict

GUESSING_LOSS = math.log(CLASSES)  # of a network that gives every digit the same chance
GUESSING_ACCURACY = 2 / CLASSES


def overflowed(steps: int) -> Verdict:
    return Verdict(
        "diverged", f"Diverged: the numbers blew up after {counted(steps, 'step')}. Try a smaller η"
    )


def stopped(steps: int, total_steps: int) -> Verdict:
    return Verdict("stopped", f"Stopped after {steps:,} of {counted(total_steps, 'step')}")


def stuck(rule: Rule, steps: int) -> Verdict:
    return Verdict("stalled", f"Stalled after {counted(steps, 'step')}: {rule.dead_end}")


def wrecked(loss: np.ndarray, validation_accuracy: Sequence[float]) -> Verdict | None:
    """A blow-up need not overflow: it can leave a network of dead units, whose loss is finite again."""
    if not validation_accuracy or validation_accuracy[-1] >= GUESSING_ACCURACY:
        return None
    if loss.max(initial=0) <= 2 * GUESSING_LOSS:
        return None
    peak = f"the loss blew up to {loss.max():.3g}"
    return Verdict("diverged", f"Diverged: {peak}, and the network only guesses. Try a smaller η")


def judge_loss(loss: np.ndarray) -> Verdict:
    """The verdict on a run that took all its steps without being wrecked."""
    level = loss[-math.ceil(len(loss) / 20) :].mean()
    if level > 2 * GUESSING_LOSS:
        advice = "Try a smaller η or a larger batch"
        return Verdict("oscillating", f"Oscillating: the loss has risen to about {level:.3g}. {advice}")
    if level < GUESSING_LOSS / 500:
        return Verdict("converged", f"Converged: the training loss is down to {level:.2g}")
    if _may_still_fall(loss):
        return Verdict("moving", f"Still learning: the training loss has reached {level:.2g}")
    if level > 0.9 * GUESSING_LOSS:
        advice = "Try another η, or fewer layers"
        return Verdict("stalled", f"Stalled: a loss of {level:.2g} is no better than guessing. {advice}")
    return Verdict("levelled", f"Levelled off: the training loss has stopped falling, near {level:.2g}")


def _may_still_fall(loss: np.ndarray) -> bool:
    """Could the last third be 5% below the middle third, given the noise from batch to batch?"""
    if len(loss) < 30:
        return True
    _, earlier, later = np.array_split(loss, 3)
    noise = math.sqrt(earlier.var() / len(earlier) + later.var() / len(later))
    return bool(earlier.mean() - later.mean() + 2 * noise > 0.05 * earlier.mean())
