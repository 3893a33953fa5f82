"""What a rule would need to train a network, worked out before anything is allocated."""

from functools import lru_cache

import jax
import numpy as np

from ...errors import InputError
from ...optimizers import RULES, GlobalRule, PerWeightRule, Rule
from ...optimizers.newton import DiagonalNewton, Newton
from ...optimizers.quasi_newton import VariableMetric
from ...optimizers.searching import Searching
from ...wording import bytes_text

BYTES_A_NUMBER = 4
MAX_RULE_BYTES = 1e9
WAY_OUT = "Choose L-BFGS, conjugate gradients, or a rule such as Adam."


@lru_cache(maxsize=256)
def working_bytes(rule_name: str, weights: int) -> int:
    """The weights, their gradient and the rule's memory, with the copies that a step makes of them."""
    rule, w = RULES[rule_name](), jax.ShapeDtypeStruct((weights,), np.float32)
    assert isinstance(rule, PerWeightRule | Searching)
    remembered = sum(leaf.size for leaf in jax.tree.leaves(jax.eval_shape(rule.fresh, w)))
    numbers = 3 * remembered + 10 * weights if isinstance(rule, Searching) else remembered + 3 * weights
    return int(BYTES_A_NUMBER * numbers)


def require_fit(rule: Rule, weights: int, most_bytes: float = MAX_RULE_BYTES) -> None:
    matrix = f"{rule.title}'s matrix would take {bytes_text(BYTES_A_NUMBER * weights**2)}"
    matrix += f", with a row and a column for each of the {weights:,} weights"
    has_hessian = isinstance(rule, Newton) and not isinstance(rule, DiagonalNewton)
    holds_matrix = has_hessian or rule.needs_residuals or isinstance(rule, VariableMetric)
    if isinstance(rule, PerWeightRule | Searching):
        if (needed := working_bytes(rule.name, weights)) <= most_bytes:
            return
        if holds_matrix:
            raise InputError(f"{matrix}. {WAY_OUT}")
        raise InputError(
            f"{rule.title} would take {bytes_text(needed)} for this network, and the limit is "
            f"{bytes_text(most_bytes)}. Make its layers narrower, or choose conjugate gradients."
        )
    if isinstance(rule, GlobalRule):
        raise InputError(
            f"{rule.title} searches by trial. It would need over {weights:,} passes through the images, one "
            f"for each weight, to learn what one gradient tells. {WAY_OUT}"
        )
    if holds_matrix:
        raise InputError(f"{matrix}. {WAY_OUT}")
    raise InputError(
        f"{rule.title} would need {weights:,} passes through the images at every step, one for each weight. "
        f"{WAY_OUT}"
    )
