"""Rules that choose a direction, and leave the length of the step to a line search."""

from typing import Any, ClassVar, NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import adjustable, choice, setting
from .line_search import EXACT, search_line
from .linear import dot
from .problem import Point, Problem
from .rule import Clock, GradientRule, Step, rule
from .tracing import either

FAMILY = "Line searches and conjugate gradients"
SEARCHES = ("wolfe", "exact")
FIRST_REACH = 0.01  # the first trial of a run, as a share of the domain's extent

SEARCH_FORMULA = r"\Delta w = \alpha \, d, \quad \alpha \text{ from a line search}"
RESTART_FORMULA = r"d = -g \text{ afresh if } d \text{ does not lead downhill}"
SEARCH_WORKED = r"\Delta w = $alpha \cdot $direction = $delta"


def slope_left(default: float) -> Any:
    return setting(
        default, symbol="c₂", name="slope left", low=1e-9, high=0.99, slider=(1e-3, 0.99), log=True,
        only_with=("search", ("wolfe",)), advanced=True,
        help="The search ends once the slope along the line has shrunk to this share",
    )  # fmt: skip


class LastSearch(NamedTuple):
    """What the next search takes its first guess from."""

    fall: Array  # −gᵀΔw
    length: Array
    failed: Array


@adjustable
class Searching(GradientRule):
    """Subclasses write `direction`, and `remember` what it needs. A fresh memory must give d = −g."""

    family = FAMILY
    start_cost = 2
    dead_end = "the line search finds no lower point"
    knows_length: ClassVar[bool] = False  # whether α = 1 is the natural first trial

    search: float = choice(
        "wolfe", SEARCHES, name="line search",
        help="Stop at a good enough point (strong Wolfe), or at the exact minimum along the line",
    )  # fmt: skip
    c2: float = slope_left(0.1)

    def fresh(self, w: Array) -> Any:
        return ()

    def direction(self, g: Array, memory: Any) -> Array:
        raise NotImplementedError

    def restart_is_due(self, memory: Any) -> Array:
        raise NotImplementedError

    def remember(self, memory: Any, here: Point, d: Array, there: Point) -> Any:
        return memory

    def explain(self, step: Step, g: Array, memory: Any) -> Step:
        """The step, with whatever else shows how its direction came about."""
        return step

    def begin(self, problem: Problem, start: Point) -> Any:
        zero = jnp.zeros_like(start.error)
        return self.fresh(start.w), LastSearch(zero, zero, failed=jnp.array(True))

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        (own, last), g = memory, here.gradient
        d = self.direction(g, own)
        restart = self.restart_is_due(own) | last.failed | ~(dot(g, d) < 0)
        d, own = either(restart, (-g, self.fresh(g)), (d, own))

        guess = jnp.where(self.knows_length & ~restart, 1, _first_guess(problem, g, d, last))
        c2 = jnp.where(self.search == SEARCHES.index("exact"), EXACT, self.c2)
        there, alpha, tried, trials = search_line(problem, here, d, guess, c2)

        delta = there.w - here.w
        failed = (delta == 0).all()
        fall, length = either(failed, last[:2], (-alpha * dot(g, d), jnp.abs(delta).max()))
        notes = {"direction": d, "alpha": alpha, "tried": tried, "restarted": restart & (clock.step > 0)}
        step = Step(there, evaluations=2 * trials, notes=notes, stuck=failed & restart)
        return self.explain(step, g, own), (
            self.remember(own, here, d, there),
            LastSearch(fall, length, failed),
        )


def _first_guess(problem: Problem, g: Array, d: Array, last: LastSearch) -> Array:
    """The α at which E would fall as much as last time. A longer step than the last could leap a valley."""
    alpha = jnp.minimum(last.fall / -dot(g, d), last.length / jnp.abs(d).max())
    return jnp.where(alpha > 0, alpha, FIRST_REACH * (problem.extent / jnp.abs(d)).min())


@rule("steepest", "Steepest descent")
class SteepestDescent(Searching):
    """Go straight downhill until E stops falling, then turn: after an exact search, by a right angle."""

    formula = (r"d = -g", SEARCH_FORMULA)
    worked = (SEARCH_WORKED,)
    cost = "One line search; O(n) time and memory"
    convention = "Cauchy's method. SciPy and PyTorch lack it; in optax it is SGD with a zoom line search."

    def direction(self, g: Array, memory: tuple[()]) -> Array:
        return -g

    def restart_is_due(self, memory: tuple[()]) -> Array:
        return jnp.array(True)

    def explain(self, step: Step, g: Array, memory: tuple[()]) -> Step:
        return step.noting(restarted=False)
