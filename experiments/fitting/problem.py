"""Hand a small network to the optimizers."""

import math
from typing import Any

import jax.numpy as jnp
from jax import Array
from jax.tree_util import Partial

from ...errors import InputError
from ...networks.objective import Blocks, Objective, hessian_rows
from ...optimizers import GlobalRule, GradientRule, Problem, Rule, find_rule
from ...settings import split_spec

# The explorer's defaults suit its surfaces. These suit a small network with scaled inputs.
SUGGESTED: dict[str, dict[str, float]] = {
    "gd": {"eta": 0.1},
    "momentum": {"eta": 0.1},
    "nag": {"eta": 0.1},
    "rprop": {"eta": 0.01},
    "irprop": {"eta": 0.01},
    "quickprop": {"eta": 0.1},
    "adagrad": {"eta": 0.2},
    "rmsprop": {"eta": 0.01},
    "adam": {"eta": 0.03},
    "adamw": {"eta": 0.03},
    "nadam": {"eta": 0.03},
    "newton": {"damping": 1},
    "diagonal-newton": {"damping": 3},
    "lm": {"mu": 1},
}


def rule_for_networks(spec: str) -> Rule:
    name, settings = split_spec(spec)
    return find_rule(name)().adjusted(SUGGESTED.get(name, {})).adjusted(settings)


def with_polish(rule: Rule) -> list[Rule]:
    """The rule, and the one that finishes its search if it names one."""
    polish = rule.polish_name if isinstance(rule, GlobalRule) else None
    return [rule, rule_for_networks(polish)] if polish else [rule]


def require_suitable(rule: Rule, loss: str) -> None:
    if isinstance(rule, GradientRule) and rule.starts > 1:
        raise InputError("A network's run has one start. Leave out starts, and try other seeds.")
    if isinstance(rule, GradientRule) and rule.batch:
        raise InputError("A small network trains on the full batch. Leave out batch.")
    if (last := with_polish(rule)[-1]).needs_residuals and loss != "squared":
        raise InputError(
            f"{last.title} needs a sum of squares, which cross-entropy is not, and all the runs of a race "
            "share one loss. Set the loss to squared, or choose BFGS."
        )


def problem_of(objective: Objective, blocks: Blocks, box: Array) -> Problem:
    """Its domain, which the global methods search, is −box to box for every weight."""
    residuals = Partial(objective.residuals, blocks) if objective.loss == "squared" else None

    class NetworkProblem(Problem):
        """The same derivatives as any problem's, worked out in less memory."""

        def hessian(self, w: Array) -> Array:
            return hessian_rows(self.error, w, keep=lambda row, i: row)

        def hessian_diagonal(self, w: Array) -> Array:
            return hessian_rows(self.error, w, keep=lambda row, i: row[i])

        def normal_matrix(self, w: Array) -> Array:
            is_shaken = self.residuals is not residuals  # by noise, which the objective knows nothing of
            return super().normal_matrix(w) if is_shaken else objective.normal_matrix(blocks, w)

    corner: Any = jnp.full(objective.network.weight_count, box)
    return NetworkProblem(
        Partial(objective.error, blocks), residuals, -corner, corner, goal=corner * math.nan
    )
