"""Many runs of a per-weight rule side by side, one in each lane of the processor's vector instructions.

x and y are separate rows, short enough to stay in the fastest cache. The lanes cruise with the rule alone,
and pause for the costly stopping test only when one of them takes a tiny step or breaks down.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.tree_util import Partial

from .arrival import NEAR, has_arrived, is_within
from .ends import End, Pair, Peaks, error_and_gradient, hessian, leg_by_leg, squared_stride
from .entrywise import entrywise
from .per_weight import PerWeightRule
from .problem import Point, Problem
from .rule import Rule
from .stepping import Stop
from .streamlining import streamlined
from .tracing import either

LANES = 64


class Lanes(NamedTuple):
    """The point after `step` steps, and the move from it."""

    step: Array
    w: Pair
    error: Array
    gradient: Pair
    delta: Pair
    memory: Pair
    peaks: Peaks


def fits_lanes(rule: Rule) -> bool:
    """Whether the rule's step is its `update` and nothing else."""
    return isinstance(rule, PerWeightRule) and rule.follows("constant") and not rule.is_random


def follow_lanes(rule: Any, problem: Problem, start: Pair, legs: Array) -> tuple[End, Peaks]:
    """Run until every lane has stopped. One that stops early runs on unheeded, which costs nothing."""
    problem = problem._replace(error=Partial(streamlined(problem.error)))

    def take_step(last: Lanes) -> Lanes:
        w = jax.tree.map(jnp.add, last.w, last.delta)
        error, gradient = error_and_gradient(problem, w)
        delta, memory = _move(rule, problem, w, gradient, last.memory)
        peaks = last.peaks.raised(error, last.delta, problem)
        return Lanes(last.step + 1, w, error, gradient, delta, memory, peaks)

    def go_on(state: tuple[Lanes, End], until: Array) -> tuple[tuple[Lanes, End], Peaks]:
        def goes_on(state: tuple[Lanes, End]) -> Array:
            return (state[0].step < until) & (state[1].stop == Stop.OUT_OF_STEPS).any()

        def cruise_and_test(state: tuple[Lanes, End]) -> tuple[Lanes, End]:
            last, end = state
            running = end.stop == Stop.OUT_OF_STEPS

            def is_calm(lanes: Lanes) -> Array:
                may_stop = (running & _may_stop(problem, lanes)).any()
                return (lanes.step == last.step) | ((lanes.step < until) & ~may_stop)

            lanes = lax.while_loop(is_calm, take_step, last)
            here = End(lanes.step, _stop(rule, problem, lanes), lanes.step, lanes.w, lanes.error)
            return lanes, either(running, here, end)

        state = lax.while_loop(goes_on, cruise_and_test, (state[0]._replace(peaks=no_peaks), state[1]))
        return state, state[0].peaks

    zero = jnp.zeros(LANES)
    no_peaks, still = Peaks.none(zero), (zero, zero)
    before = Lanes(jnp.array(-1.0), start, zero, still, still, tuple(map(rule.fresh, start)), no_peaks)
    (_, end), peaks = leg_by_leg(go_on, (before, End(zero, zero, zero, start, zero)), legs)
    return end, peaks


def _move(rule: PerWeightRule, problem: Problem, w: Pair, gradient: Pair, memory: Pair) -> tuple[Pair, Pair]:
    probe = rule.probe(w[0], memory[0]), rule.probe(w[1], memory[1])
    g = gradient if probe[0] is w[0] else error_and_gradient(problem, probe)[1]
    (x_move, x_memory), (y_move, y_memory) = map(rule.update, w, g, memory)
    return (x_move.delta, y_move.delta), (x_memory, y_memory)


def _may_stop(problem: Problem, lanes: Lanes) -> Array:
    """A cheap test that passes wherever the real one does, and seldom elsewhere."""
    is_defined = jnp.isfinite(lanes.error + sum(lanes.gradient) + sum(lanes.w))
    return ~is_defined | (squared_stride(lanes.delta, problem) <= (2 * NEAR) ** 2)


def _stop(rule: Rule, problem: Problem, lanes: Lanes) -> Array:
    entries, layout = jax.tree.flatten(
        (problem, lanes.w, lanes.error, lanes.gradient, hessian(problem, lanes.w), lanes.delta)
    )

    def one_lane(*entries: Array) -> Array:
        problem, *parts = jax.tree.unflatten(layout, entries)
        w, error, gradient, curvature, delta = map(jnp.array, parts)
        here = Point(w, error, gradient)
        stuck = (gradient == 0).all() & (delta == 0).all()
        arrived = is_within(NEAR, delta, problem) & has_arrived(
            problem, here, curvature, error, jnp.array(False)
        )
        stop = jnp.where(arrived, Stop.ARRIVED, jnp.where(stuck, Stop.STUCK, Stop.OUT_OF_STEPS))
        return jnp.where(here.defined, stop, Stop.NOT_FINITE).astype(float)

    return jax.vmap(entrywise(one_lane), [0 if entry.ndim else None for entry in entries])(*entries)
