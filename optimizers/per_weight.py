"""Rules that treat each weight on its own, and so serve a surface and a network's layers alike."""

from dataclasses import replace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from .problem import Point, Problem
from .rule import Clock, Step
from .schedules import Scheduled, Trend
from .tracing import either


class Move(NamedTuple):
    """The step Δw, and what explains it."""

    delta: Array
    arrows: dict[str, Array] = {}  # parts that add up to Δw
    notes: dict[str, Any] = {}


class PerWeightRule(Scheduled):
    """Subclasses write `update` as arithmetic on one array of any shape."""

    cost = "One gradient; O(n) time and memory"

    def fresh(self, w: Array) -> Any:
        """The memory for these weights before the first step."""
        return jnp.zeros_like(w)

    def probe(self, w: Array, memory: Any) -> Array:
        """Where the gradient is taken."""
        return w

    def update(self, w: Array, g: Array, memory: Any) -> tuple[Move, Any]:
        raise NotImplementedError

    def begin(self, problem: Problem, start: Point) -> Any:
        return self.fresh(start.w), Trend.unknown()

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        own, trend = memory
        eta, trend = self.eta_now(clock, here.error, trend)
        probe = self.probe(here.w, own)
        g = here.gradient if probe is here.w else jax.grad(problem.error)(probe)
        move, own = replace(self, eta=eta).update(here.w, g, own)  # type: ignore[arg-type]
        there = problem.at(here.w + move.delta)
        # An η that grew on a plateau would otherwise fling the run far beyond the hollow that it finds.
        undone = self.follows("adaptive") & ~(there.error <= here.error)
        step = Step(
            either(undone, here, there),
            evaluations=1 + self.follows("adaptive"),
            arrows={name: jnp.where(undone, 0, arrow) for name, arrow in move.arrows.items()},
            notes={"eta": eta, "g": g, "undone": undone, **move.notes},
            stuck=(g == 0).all() & (move.delta == 0).all(),
        )
        return step, either(undone, (self.fresh(here.w), trend.after_a_rise()), (own, trend))
