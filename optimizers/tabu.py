"""Tabu search over continuous weights."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .exploring import Finding, GlobalRule, Sample, Turn, sample_rows, share_of_domain
from .problem import Problem
from .rule import rule
from .tracing import either

MAX_NEIGHBOURS = 24
MAX_TENURE = 40


class Trail(NamedTuple):
    at: Sample
    recent: Array  # the points visited, newest first


@rule("tabu", "Tabu search")
class Tabu(GlobalRule):
    """Move to the best neighbour, even uphill. Recent places are forbidden, so it cannot slide back."""

    formula = (
        r"m \text{ neighbours } w_i + r \, u \, v_i D_i, \; u \sim U(0, 1), \; v_i \sim U(-1, 1)",
        r"\text{forbidden: within } \rho D \text{ of the last } L \text{ points,}",
        r"\text{unless lower than the best so far}",
        r"\text{move to the lowest of the rest; a wall stops them}",
    )
    worked = (r"E: $walker_error \to $trial_error, \quad \text{best so far } $error",)
    cost = "m times E; O(mLn) time"
    convention = "Glover's method, with regions in place of discrete moves. SciPy lacks it."

    neighbours: float = setting(
        8, symbol="m", name="neighbours", kind="whole", low=1, high=MAX_NEIGHBOURS, help="Points tried a step"
    )
    reach: float = share_of_domain(0.3, "r", "reach", "How far a neighbour can be")
    radius: float = share_of_domain(0.04, "ρ", "forbidden radius", "The radius of a forbidden region")
    tenure: float = setting(
        15, symbol="L", name="tenure", kind="whole", low=1, high=MAX_TENURE, advanced=True,
        help="Steps for which a place stays forbidden",
    )  # fmt: skip

    def prepare(self, problem: Problem, start: Sample) -> Trail:
        return Trail(start, start.padded(MAX_TENURE).w)

    def explore(self, problem: Problem, trail: Trail, turn: Turn) -> tuple[Finding, Trail]:
        def neighbour(row: Array) -> Array:
            dice = turn.dice.fork(row)
            offset = self.reach * dice.uniform() * (2 * dice.uniform(len(trail.at.w)) - 1)
            return problem.clip(trail.at.w + offset * problem.extent)

        count = jnp.minimum(self.neighbours, turn.left)
        tried = sample_rows(problem, trail.at.padded(MAX_NEIGHBOURS), 0, count, neighbour)

        recent = jnp.vstack([trail.at.w, trail.recent[:-1]])
        is_near = (((tried.w[:, None] - recent) / problem.extent) ** 2).sum(axis=-1) < self.radius**2
        is_tabu = (is_near & (jnp.arange(MAX_TENURE) < self.tenure)).any(axis=1)
        forbidden = is_tabu & (tried.error >= turn.best.error)
        chosen = Sample(tried.w, jnp.where(forbidden, jnp.inf, tried.error)).lowest()
        # Inside a hole every neighbour is infinitely bad, and any of them may lead out.
        chosen = either(jnp.isfinite(chosen.error) | jnp.isinf(trail.at.error), chosen, trail.at)
        notes = {
            "walker": trail.at.w, "walker_error": trail.at.error, "trial": chosen.w,
            "trial_error": chosen.error, "tried": tried.w, "forbidden": forbidden,
        }  # fmt: skip
        return Finding(tried.lowest(), count, notes), Trail(chosen, recent)
