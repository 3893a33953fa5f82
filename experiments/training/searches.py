"""Training on the whole set with a line search. The rule sees one flat vector, as it does on a surface."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import Array
from jax.flatten_util import ravel_pytree

from ...caching import LOADED_FOR_TRAINING, compiled_once
from ...networks import Digits, Network, Weights
from ...optimizers import RULES, Point, Problem, Rule
from ...optimizers.rule import Clock
from .gradient import digits_shapes, error_and_gradient

WEIGHT_SCALE = 1.0  # stands in for a surface's domain, from which the first search takes its first trial


class SearchState(NamedTuple):
    here: Point
    memory: Any
    step: Array
    weights: Weights  # those of `here`, as layers


class SearchReport(NamedTuple):
    loss: Array  # before the step
    alpha: Array
    passes: Array  # through the images
    stuck: Array


def whole_set_problem(network: Network, digits: Digits, as_layers: Callable[[Array], Weights]) -> Problem:
    def point(w: Array) -> Point:
        error, gradient = error_and_gradient(network, as_layers(w), digits, jnp.arange(len(digits.labels)))
        return Point(w, error, ravel_pytree(gradient)[0])

    class PieceByPiece(Problem):
        def at(self, w: Array) -> Point:
            return point(w)

    return PieceByPiece(lambda w: point(w).error, None, (-WEIGHT_SCALE,), (WEIGHT_SCALE,), goal=())


def first_search_state(network: Network, rule: Rule, weights: Weights, digits: Digits) -> SearchState:
    w, as_layers = ravel_pytree(weights)
    problem = whole_set_problem(network, digits, as_layers)
    start = problem.at(w)
    return SearchState(start, rule.begin(problem, start), jnp.zeros((), jnp.int32), weights)


def search(
    network: Network, rule: Rule, state: SearchState, digits: Digits
) -> tuple[SearchState, SearchReport]:
    as_layers = ravel_pytree(state.weights)[1]
    problem = whole_set_problem(network, digits, as_layers)
    step, memory = rule.advance(problem, state.here, state.memory, Clock(state.step, state.step + 1))
    # One pass gives both E and its gradient, which count as two evaluations.
    passes = (step.evaluations + (state.step == 0) * rule.start_cost) / 2
    report = SearchReport(state.here.error, step.notes["alpha"], passes, jnp.asarray(step.stuck))
    return SearchState(step.to, memory, state.step + 1, as_layers(step.to.w)), report


class SearchProgram(NamedTuple):
    first_state: Callable[[Rule, Weights, Digits], SearchState]
    search: Callable[[Rule, SearchState, Digits], tuple[SearchState, SearchReport]]


@compiled_once(megabytes=10, shelf=LOADED_FOR_TRAINING)
def compile_searches(network: Network, rule_name: str, images: int) -> SearchProgram:
    rule, digits = RULES[rule_name](), digits_shapes(images)
    begin = jax.jit(partial(first_search_state, network)).lower(rule, network.weight_shapes, digits)
    step = jax.jit(partial(search, network), donate_argnames="state").lower(rule, begin.out_info, digits)
    return SearchProgram(begin.compile(), step.compile())
