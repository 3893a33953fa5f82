"""Say how a run on a small network ended. docs/small-networks.md lists the tests."""

import numpy as np
from jax.typing import ArrayLike

from ...optimizers import Rule, Stop
from ...wording import counted
from ..judging.verdict import Verdict

ADVICE = {"eta": "Try a smaller η", "damping": "Try more damping"}  # by the setting that it needs


def judge_fit(rule: Rule, stop: int, loss: np.ndarray, gradient: ArrayLike | None) -> Verdict:
    """A global search has no gradient."""
    first, last, after = loss[0], loss[-1], f"after {counted(len(loss) - 1, 'step')}"
    advice = next((text for key, text in ADVICE.items() if key in rule.settings()), "Try another method")
    if stop == Stop.ARRIVED:
        return Verdict("converged", f"On target {after}")
    if stop == Stop.NOT_FINITE:
        return Verdict("diverged", f"Diverged: the numbers blew up {after}. {advice}")
    if last > 1e3 * first:
        return Verdict("diverged", f"Diverged: E has grown to {last:.3g}. {advice}")
    if last <= 1e-8 * first:
        return Verdict("converged", f"Converged: E is down to {last:.2g} {after}")
    if gradient is not None and np.abs(np.asarray(gradient)).max() <= 1e-7 * first:
        return Verdict("levelled", f"Levelled off: the gradient has vanished {after}")
    if stop == Stop.STUCK:
        return Verdict("stalled", f"Stalled {after}: {rule.dead_end}")

    _, _, earlier, later = np.array_split(loss, 4)
    if last <= first and (len(loss) < 12 or later.mean() < 0.99 * earlier.mean()):
        return Verdict("moving", f"Still learning {after}")
    if last > first or np.diff(later).max() > 0.05 * later.mean():
        return Verdict("oscillating", f"Oscillating: E does not settle. {advice}")
    return Verdict("levelled", "Levelled off: E has nearly stopped falling")
