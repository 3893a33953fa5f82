"""Nelder and Mead's simplex of n + 1 corners, alone or as one of several."""

from enum import IntEnum
from typing import ClassVar

import jax.numpy as jnp
from jax import Array, lax

from ..settings import setting
from .exploring import Finding, GlobalRule, Sample, Turn, anywhere, sample, sample_rows, share_of_domain
from .problem import Problem
from .rule import rule
from .tracing import either

MAX_SIMPLICES = 16
COLLAPSED = 1e-9  # as a share of the domain's extent


class SimplexMove(IntEnum):
    BUILD = 0
    REFLECT = 1
    EXPAND = 2
    CONTRACT_OUTSIDE = 3
    CONTRACT_INSIDE = 4
    SHRINK = 5


@rule("nelder-mead", "Nelder–Mead")
class NelderMead(GlobalRule):
    """Tumble a simplex downhill by moving its worst corner. It needs no gradient, but its search is local."""

    formula: ClassVar[tuple[str, ...]] = (
        r"w(a) = c + a \, (c - w_{\text{worst}}), \quad c = \text{the other corners' mean}",
        r"\text{reflect: try } w(1) \text{; if it is the best, expand: try } w(2)",
        r"\text{if still the worst, contract: try } w(\pm 1/2) \text{ on the lower side}",
        r"\text{if that fails, shrink halfway to the best corner}",
    )
    worked = (r"E \text{ at the corners: } $corner_errors \to $new_errors",)
    cost = "One or two E, and n more to shrink; O(n²) time and memory"
    convention = "SciPy's moves. It stops only once the simplex is tiny, whatever E is at its corners."
    dead_end = "the simplex has collapsed"
    stays_inside = False

    size: float = share_of_domain(0.1, "s", "first size", "The sides of a new simplex")

    @property
    def is_random(self) -> bool:
        return False

    def prepare(self, problem: Problem, start: Sample) -> Sample:
        return start.padded(len(start.w) + 1).with_row(0, start)

    def explore(self, problem: Problem, simplex: Sample, turn: Turn) -> tuple[Finding, Sample]:
        finding, moved = lax.cond(
            turn.step == 0, lambda: self.build(problem, simplex, known=1), lambda: self.move(problem, simplex)
        )
        return finding._replace(stuck=_is_within(COLLAPSED, simplex, problem)), moved

    def measure(self, problem: Problem, w: Array) -> Sample:
        return sample(problem, self.allowed(problem, w))

    def allowed(self, problem: Problem, w: Array) -> Array:
        return problem.clip(w) if self.stays_inside else w

    def build(self, problem: Problem, simplex: Sample, known: int | Array) -> tuple[Finding, Sample]:
        """From the first corner, go along each axis towards the middle of the domain."""
        first, n = simplex.w[0], len(simplex.w) - 1
        sides = self.size * problem.extent * jnp.where(first > problem.middle, -1, 1)

        def corner(i: Array) -> Array:
            return self.allowed(problem, first + sides * (jnp.arange(n) == i - 1))

        built = sample_rows(problem, simplex, known, n + 1, corner)
        return _finding(built, built, SimplexMove.BUILD, n + 1 - known, jnp.full((2, n), jnp.nan)), built

    def move(self, problem: Problem, simplex: Sample) -> tuple[Finding, Sample]:
        n = len(simplex.w) - 1
        # Among equal corners the first is the best and the last the worst, so the two always differ.
        best_row, worst_row = simplex.error.argmin(), n - simplex.error[::-1].argmax()
        best, worst, others = simplex.row(best_row), simplex.row(worst_row), jnp.arange(n + 1) != worst_row
        centre = jnp.where(others[:, None], simplex.w, 0).sum(axis=0) / n

        def trial(a: float | Array) -> Sample:
            return self.measure(problem, centre + a * (centre - worst.w))

        reflected = trial(1)
        expands = reflected.error < best.error
        contracts = reflected.error >= jnp.where(others, simplex.error, -jnp.inf).max()
        outside = reflected.error < worst.error
        a = jnp.where(expands, 2, jnp.where(outside, 0.5, -0.5))
        second = lax.cond(expands | contracts, lambda: trial(a), lambda: reflected.padded(1).row(0))
        improves = jnp.where(
            contracts & outside,
            second.error <= reflected.error,
            second.error < jnp.minimum(reflected.error, worst.error),
        )
        shrinks = contracts & ~improves

        replaced = simplex.with_row(worst_row, either(improves, second, reflected))
        best_first = simplex.with_row(best_row, simplex.row(0)).with_row(0, best)
        moved = sample_rows(
            problem, either(shrinks, best_first, replaced), 1, shrinks * (n + 1),
            lambda i: (best_first.row(i).w + best.w) / 2,
        )  # fmt: skip

        contraction = jnp.where(outside, SimplexMove.CONTRACT_OUTSIDE, SimplexMove.CONTRACT_INSIDE)
        kind = jnp.where(improves, jnp.where(expands, SimplexMove.EXPAND, contraction), SimplexMove.REFLECT)
        kind = jnp.where(shrinks, SimplexMove.SHRINK, kind)
        cost = 1 + (expands | contracts) + n * shrinks
        return _finding(simplex, moved, kind, cost, jnp.stack([reflected.w, second.w])), moved


@rule("multi-simplex", "Multiple simplices")
class MultiSimplex(NelderMead):
    """Several simplices take turns, and one that has collapsed into a minimum starts again elsewhere."""

    formula = (
        r"k \text{ simplices move in turn, and a wall stops a corner}",
        *NelderMead.formula,
        r"\text{one smaller than } \epsilon \text{ starts again at a random point}",
    )
    convention = "Nelder–Mead with random restarts. The first simplex begins at the start."
    stays_inside = True

    simplices: float = setting(
        5, symbol="k", name="simplices", kind="whole", low=1, high=MAX_SIMPLICES, help="How many take turns"
    )
    collapsed: float = share_of_domain(
        1e-4, "ε", "collapsed size", "The size at which a simplex starts again", advanced=True
    )

    @property
    def is_random(self) -> bool:
        return True

    def prepare(self, problem: Problem, start: Sample) -> Sample:
        first = super().prepare(problem, start)
        return first.padded(MAX_SIMPLICES).with_row(0, first)

    def explore(self, problem: Problem, simplices: Sample, turn: Turn) -> tuple[Finding, Sample]:
        index = turn.step % jnp.asarray(self.simplices, int)
        simplex, is_first = simplices.row(index), turn.step == 0
        elsewhere = simplex.with_row(0, Sample(anywhere(problem, turn.dice), simplex.error[0]))
        finding, moved = lax.cond(
            (turn.step < self.simplices) | _is_within(self.collapsed, simplex, problem),
            lambda: self.build(problem, either(is_first, simplex, elsewhere), known=is_first.astype(int)),
            lambda: self.move(problem, simplex),
        )
        return finding, simplices.with_row(index, moved)


def _is_within(share: float, simplex: Sample, problem: Problem) -> Array:
    rounding = 4 * jnp.finfo(simplex.w.dtype).eps * jnp.abs(simplex.w[0])
    return (jnp.abs(simplex.w - simplex.w[0]) <= share * problem.extent + rounding).all()


def _finding(before: Sample, after: Sample, kind: int | Array, cost: int | Array, tried: Array) -> Finding:
    notes = {
        "corners": before.w, "corner_errors": before.error, "new_corners": after.w, "new_errors": after.error,
        "move": jnp.asarray(kind, int), "tried": tried,
    }  # fmt: skip
    return Finding(after.lowest(), jnp.asarray(cost, int), notes)
