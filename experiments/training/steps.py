"""Training on batches with a per-weight rule: a chunk of steps in one compiled loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ...caching import LOADED_FOR_TRAINING, compiled_once
from ...networks import TRAINING_IMAGES, Digits, Network, Weights
from ...optimizers import RULES, PerWeightRule
from ...optimizers.per_weight import Move
from ...optimizers.rule import Clock
from ...optimizers.schedules import Trend
from .gradient import digits_shapes, error_and_gradient

CHUNK_IMAGES = 24_000  # XLA hands a longer list of them, and then the whole chunk, to another thread


class State(NamedTuple):
    """All that one step hands to the next, so a run can be cut into chunks anywhere."""

    weights: Weights
    memories: list[Any]  # the rule's, one for each array of weights
    clock: Clock
    eta: Array  # of the last step
    trend: Trend
    epoch_loss: Array  # summed so far
    layer_factors: Array  # on η


def first_state(rule: PerWeightRule, weights: Weights, steps: int, layer_factors: Array) -> State:
    zero = jnp.zeros((), jnp.float32)
    memories = [rule.fresh(w) for w in jax.tree.leaves(weights)]
    clock = Clock(jnp.zeros((), jnp.int32), jnp.asarray(steps, jnp.int32))
    return State(weights, memories, clock, zero + rule.eta, Trend.unknown(), zero, layer_factors)


def follow_schedule(rule: PerWeightRule, state: State, loss: Array, steps_an_epoch: int) -> State:
    """Set η for this step. The adaptive schedule compares whole epochs: batches differ mostly by chance."""
    epoch_ends = (state.clock.step + 1) % steps_an_epoch == 0
    epoch_loss = state.epoch_loss + loss
    eta, trend = rule.eta_now(state.clock, jnp.where(epoch_ends, epoch_loss, jnp.nan), state.trend)
    trend = jax.tree.map(partial(jnp.where, epoch_ends), trend, state.trend)
    return state._replace(eta=eta, trend=trend, epoch_loss=jnp.where(epoch_ends, 0, epoch_loss))


def take_step(
    network: Network, rule: PerWeightRule, state: State, digits: Digits, batch: Array
) -> tuple[State, Array]:
    """One step on the images whose numbers are in `batch`. Also returns their loss before it."""
    arrays, layout = jax.tree.flatten(state.weights)
    as_layers = partial(jax.tree.unflatten, layout)
    probe = as_layers(map(rule.probe, arrays, state.memories))
    loss, gradient = error_and_gradient(network, probe, digits, batch)
    state = follow_schedule(rule, state, loss, steps_an_epoch=-(-len(digits.labels) // len(batch)))

    def update(place: int, g: Array) -> tuple[Move, Any]:
        eta = state.eta * state.layer_factors[place // 2]  # a layer has two arrays: w and b
        return replace(rule, eta=eta).update(arrays[place], g, state.memories[place])  # type: ignore[arg-type]

    moves, memories = zip(*starmap(update, enumerate(jax.tree.leaves(gradient))), strict=True)
    # Adding this zero saves up to a third of the time. XLA does not vectorise a lone addition in place,
    # and it copies weights unless their update waits for the end of backpropagation.
    zero = 0 * gradient[0].b.sum()
    arrays = [w + move.delta + zero for w, move in zip(arrays, moves, strict=True)]
    clock = state.clock._replace(step=state.clock.step + 1)
    return state._replace(weights=as_layers(arrays), memories=list(memories), clock=clock), loss


def take_steps(
    network: Network, rule: PerWeightRule, state: State, digits: Digits, batches: Array, count: Array
) -> tuple[State, Array]:
    """One step on each of the first `count` rows of `batches`. Also returns each step's loss."""

    def one_step(row: Array, carried: tuple[State, Array]) -> tuple[State, Array]:
        state, loss = take_step(network, rule, carried[0], digits, batches[row])
        return state, carried[1].at[row].set(loss)

    return lax.fori_loop(0, count, one_step, (state, jnp.zeros(len(batches), jnp.float32)))


def chunk_capacity(batch: int) -> int:
    """The most steps in one call. It is compiled in, while the number actually taken is not."""
    return min(max(CHUNK_IMAGES // batch, 1), 4096)


class Program(NamedTuple):
    """One network, kind of rule and batch size, compiled. A rule's settings are arguments."""

    first_state: Callable[[PerWeightRule, Weights, int, np.ndarray], State]
    take_steps: Callable[[PerWeightRule, State, Digits, np.ndarray, int], tuple[State, Array]]


@compiled_once(megabytes=6, shelf=LOADED_FOR_TRAINING)
def compile_program(network: Network, rule_name: str, batch: int, images: int = TRAINING_IMAGES) -> Program:
    rule = RULES[rule_name]()
    shapes = network.weight_shapes
    begin = jax.jit(first_state, donate_argnames="weights").lower(
        rule, shapes, 1, np.ones(len(shapes), np.float32)
    )
    batches = np.zeros((chunk_capacity(batch), batch), np.int32)
    loop = jax.jit(partial(take_steps, network), donate_argnames="state")
    advance = loop.lower(rule, begin.out_info, digits_shapes(images), batches, 1)
    widest_vectors: dict[str, Any] = {"xla_cpu_prefer_vector_width": 512}
    return Program(begin.compile(), advance.compile(widest_vectors))
