"""Conjugate gradients: keep a share β of the last direction, so that one search does not undo another."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import adjustable, switch
from .linear import dot
from .problem import Point
from .rule import Step, rule
from .searching import RESTART_FORMULA, SEARCH_FORMULA, SEARCH_WORKED, Searching, slope_left


class Previous(NamedTuple):
    g: Array
    d: Array
    steps: Array  # since the last restart


def _formula(beta: str) -> tuple[str, ...]:
    return (
        rf"d = -g + \beta \, d', \quad \beta = {beta}",
        SEARCH_FORMULA,
        RESTART_FORMULA,
        r"\text{and, with restarts on, every } n \text{ steps}",
    )


@adjustable
class ConjugateGradient(Searching):
    """Subclasses write `beta`. A prime marks the previous step, and y = g − g′."""

    worked = (r"d = -$gradient + $beta \cdot $last_direction", SEARCH_WORKED)
    cost = "One line search; O(n) time and memory"
    finishes_fast = True

    c2: float = slope_left(0.01)
    restart: float = switch(True, name="restarts", help="Start again from −g every n steps, for n weights")

    def beta(self, g: Array, last: Previous) -> Array:
        raise NotImplementedError

    def fresh(self, w: Array) -> Previous:
        return Previous(jnp.zeros_like(w), jnp.zeros_like(w), jnp.zeros((), int))

    def direction(self, g: Array, last: Previous) -> Array:
        return -g + self.beta(g, last) * last.d

    def restart_is_due(self, last: Previous) -> Array:
        return (self.restart == 1) & (last.steps >= len(last.g))

    def remember(self, last: Previous, here: Point, d: Array, there: Point) -> Previous:
        return Previous(here.gradient, d, last.steps + 1)

    def explain(self, step: Step, g: Array, last: Previous) -> Step:
        alpha, beta = step.notes["alpha"], jnp.where(last.steps > 0, self.beta(g, last), 0)
        arrows = {"pull": -alpha * g, "coast": alpha * beta * last.d}
        return step._replace(arrows=arrows).noting(beta=beta, last_direction=last.d)


@rule("cg-fr", "CG Fletcher–Reeves")
class FletcherReeves(ConjugateGradient):
    """Mix in the last direction so as not to undo its work: a quadratic in n weights takes n searches."""

    formula = _formula(r"\frac{g^\top g}{{g'}^\top g'}")
    convention = "SciPy's CG is Polak–Ribière. Neither PyTorch nor optax has conjugate gradients."

    def beta(self, g: Array, last: Previous) -> Array:
        return dot(g, g) / dot(last.g, last.g)


@rule("cg-pr", "CG Polak–Ribière")
class PolakRibiere(ConjugateGradient):
    """Conjugate gradients whose β falls to zero when the gradient barely changes, so a jam clears itself."""

    formula = _formula(r"\frac{g^\top (g - g')}{{g'}^\top g'}")
    convention = "β may be negative. SciPy's CG raises a negative β to 0, and has no restart every n steps."

    def beta(self, g: Array, last: Previous) -> Array:
        return dot(g, g - last.g) / dot(last.g, last.g)


@rule("cg-hs", "CG Hestenes–Stiefel")
class HestenesStiefel(ConjugateGradient):
    """Conjugate gradients whose β keeps successive directions conjugate even after an inexact search."""

    formula = _formula(r"\frac{g^\top (g - g')}{{d'}^\top (g - g')}")
    convention = "With exact searches it equals Polak–Ribière. SciPy, PyTorch and optax lack it."

    def beta(self, g: Array, last: Previous) -> Array:
        return dot(g, g - last.g) / dot(last.d, g - last.g)


@rule("cg-dy", "CG Dai–Yuan")
class DaiYuan(ConjugateGradient):
    """Conjugate gradients whose next direction leads downhill after any Wolfe search, however loose."""

    formula = _formula(r"\frac{g^\top g}{{d'}^\top (g - g')}")
    convention = "With exact searches it equals Fletcher–Reeves. SciPy, PyTorch and optax lack it."

    def beta(self, g: Array, last: Previous) -> Array:
        return dot(g, g) / dot(last.d, g - last.g)
