"""Homotopy: solve an easy problem, and follow its solution as it turns into the hard one."""

from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .exploring import Finding, GlobalRule, Sample, Turn, anywhere, sample_rows
from .problem import Point, Problem
from .rule import rule
from .tracing import either

SAMPLES = 8
DEFORMING = 0.8  # the share of the run over which t rises. The rest settles on E itself


def bowl(problem: Problem, depth: Any, w: Any) -> Any:
    """It is 0 in the middle of the domain, and `depth` in a corner. The last axis of w holds the weights."""
    return depth * (((w - problem.middle) / (problem.extent / 2)) ** 2).mean(axis=-1)


class Follower(NamedTuple):
    at: Point  # with E and its gradient, from which H follows for any t
    eta: Array
    depth: Array


@rule("homotopy", "Homotopy")
class Homotopy(GlobalRule):
    """Settle in a bowl, and follow its minimum as the bowl turns into E. That may not be the lowest."""

    formula = (
        r"H = (1 - t) \, B + t \, E, \quad t: 0 \to 1 \text{ over } 80\% \text{ of the run}",
        r"B = b \, s \operatorname{mean}_i (2 (w_i - \text{middle}_i) / D_i)^2",
        rf"s = \text{{the range of }} E \text{{ over {SAMPLES} random points}}",
        r"\Delta w_i = -\eta \, D_i^2 \, \partial_i H / (b s) \text{ up to a wall, from } \eta = n / 32",
        r"\text{if } H \text{ rises: undo and halve } \eta \text{; else } \eta \leftarrow 1.2 \eta",
    )
    worked = (
        r"H = (1 - $t) \cdot $bowl + $t \cdot $walker_error",
        r"\eta = $rate: \; H = $height \to $trial_height",
    )
    cost = "One E and one gradient; O(n) time and memory"
    convention = "The convex homotopy, followed by gradient steps and not by a predictor and a corrector."

    steepness: float = setting(
        1, symbol="b", name="bowl depth", low=1e-3, high=1e3, log=True,
        help="The bowl's depth, as a multiple of the range of E",
    )  # fmt: skip

    def prepare(self, problem: Problem, start: Sample) -> Follower:
        zero = jnp.zeros_like(start.error)
        return Follower(Point(*start, jnp.zeros_like(start.w)), zero + len(start.w) / 32, zero)

    def explore(self, problem: Problem, follower: Follower, turn: Turn) -> tuple[Finding, Follower]:
        here, eta, depth = follower
        is_first = turn.step == 0
        t = jnp.where(is_first, 0, jnp.minimum(turn.progress / DEFORMING, 1))

        count = is_first * jnp.clip(turn.left - 2, 0, SAMPLES)
        samples = sample_rows(
            problem, turn.best.padded(SAMPLES), 0, count, lambda row: anywhere(problem, turn.dice.fork(row))
        )
        depth = jnp.where(is_first, self.steepness * _range_of(samples.error), depth)

        def height(point: Point) -> Array:
            blend = (1 - t) * bowl(problem, depth, point.w) + t * point.error
            return jnp.where(jnp.isfinite(point.error), blend, jnp.inf)

        bowl_slope = 8 * depth * (here.w - problem.middle) / problem.extent**2 / len(here.w)
        slope = (1 - t) * bowl_slope + t * jnp.where(here.defined, here.gradient, 0)
        trial = problem.at(problem.clip(here.w - eta * problem.extent**2 * slope / depth))
        falls = height(trial) <= height(here)

        found = Sample(trial.w, jnp.where(jnp.isfinite(trial.error), trial.error, jnp.inf))
        notes = {
            "walker": here.w, "walker_error": here.error, "trial": trial.w, "accepted": falls, "t": t,
            "depth": depth, "bowl": bowl(problem, depth, here.w), "rate": eta, "height": height(here),
            "trial_height": height(trial),
        }  # fmt: skip
        lowest = either(samples.error.min() < found.error, samples.lowest(), found)
        # A walker at rest never fails, and its η would grow until it overflowed.
        eta = jnp.where(falls, jnp.where((trial.w == here.w).all(), eta, 1.2 * eta), eta / 2)
        return Finding(lowest, count + 2, notes), Follower(either(falls, trial, here), eta, depth)


def _range_of(errors: Array) -> Array:
    spread = jnp.where(jnp.isfinite(errors), errors, -jnp.inf).max() - errors.min()
    return jnp.where(spread > 0, spread, 1)
