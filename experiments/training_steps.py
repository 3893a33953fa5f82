"""The compiled part of training: a chunk of steps in one loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..networks import MLP, Digits, Weights, cross_entropy, load_digits, to_inputs
from ..optimizers import RULES, PerWeightRule
from ..optimizers.rule import Clock
from ..optimizers.schedules import Trend


class State(NamedTuple):
    """All that one step hands to the next, so a run can be cut into chunks anywhere."""

    weights: Weights
    memories: list[Any]  # the rule's, one for each array of weights
    clock: Clock
    eta: Array  # of the last step
    trend: Trend
    epoch_loss: Array  # summed so far


def first_state(rule: PerWeightRule, weights: Weights, steps: int) -> State:
    zero = jnp.zeros((), jnp.float32)
    memories = [rule.fresh(w) for w in jax.tree.leaves(weights)]
    clock = Clock(jnp.zeros((), jnp.int32), jnp.asarray(steps, jnp.int32))
    return State(weights, memories, clock, zero + rule.eta, Trend.unknown(), zero)


def follow_schedule(rule: PerWeightRule, state: State, loss: Array, steps_an_epoch: int) -> State:
    """Set η for this step. The adaptive schedule compares whole epochs: batches differ mostly by chance."""
    epoch_ends = (state.clock.step + 1) % steps_an_epoch == 0
    epoch_loss = state.epoch_loss + loss
    eta, trend = rule.eta_now(state.clock, jnp.where(epoch_ends, epoch_loss, jnp.nan), state.trend)
    trend = jax.tree.map(partial(jnp.where, epoch_ends), trend, state.trend)
    return state._replace(eta=eta, trend=trend, epoch_loss=jnp.where(epoch_ends, 0, epoch_loss))


def take_step(
    network: MLP, rule: PerWeightRule, state: State, digits: Digits, batch: Array
) -> tuple[State, Array]:
    """One step on the images whose numbers are in `batch`. Also returns their loss before it."""
    inputs, labels = to_inputs(digits.images[batch]), digits.labels[batch]
    arrays, layout = jax.tree.flatten(state.weights)
    as_layers = partial(jax.tree.unflatten, layout)

    def error(arrays: list[Array]) -> Array:
        return cross_entropy(network.scores(as_layers(arrays), inputs), labels)

    loss, gradients = jax.value_and_grad(error)(list(map(rule.probe, arrays, state.memories)))
    state = follow_schedule(rule, state, loss, steps_an_epoch=-(-len(digits.labels) // len(batch)))
    update = replace(rule, eta=state.eta).update  # type: ignore[arg-type]
    moves, memories = zip(*map(update, arrays, gradients, state.memories), strict=True)
    # Adding this zero saves up to a third of the time. XLA does not vectorise a lone addition in place,
    # and it copies weights unless their update waits for the end of backpropagation.
    zero = 0 * as_layers(gradients)[0].b.sum()
    arrays = [w + move.delta + zero for w, move in zip(arrays, moves, strict=True)]
    clock = state.clock._replace(step=state.clock.step + 1)
    return state._replace(weights=as_layers(arrays), memories=list(memories), clock=clock), loss


def take_steps(
    network: MLP, rule: PerWeightRule, state: State, digits: Digits, batches: Array, count: Array
) -> tuple[State, Array]:
    """One step on each of the first `count` rows of `batches`. Also returns each step's loss."""

    def one_step(row: Array, carried: tuple[State, Array]) -> tuple[State, Array]:
        state, loss = take_step(network, rule, carried[0], digits, batches[row])
        return state, carried[1].at[row].set(loss)

    return lax.fori_loop(0, count, one_step, (state, jnp.zeros(len(batches), jnp.float32)))


def chunk_capacity(batch: int) -> int:
    """The most steps in one call. It is compiled in, while the number actually taken is not."""
    return min(max(2**16 // batch, 1), 4096)


class Program(NamedTuple):
    """One network, kind of rule and batch size, compiled. A rule's settings are arguments."""

    first_state: Callable[[PerWeightRule, Weights, int], State]
    take_steps: Callable[[PerWeightRule, State, Digits, np.ndarray, int], tuple[State, Array]]


@lru_cache(maxsize=32)
def compile_program(network: MLP, rule_name: str, batch: int) -> Program:
    rule = RULES[rule_name]()
    begin = jax.jit(first_state, donate_argnames="weights").lower(rule, network.weight_shapes, 1)
    batches = np.zeros((chunk_capacity(batch), batch), np.int32)
    loop = jax.jit(partial(take_steps, network), donate_argnames="state")
    advance = loop.lower(rule, begin.out_info, load_digits("training"), batches, 1)
    widest_vectors: dict[str, Any] = {"xla_cpu_prefer_vector_width": 512}
    return Program(begin.compile(), advance.compile(widest_vectors))
