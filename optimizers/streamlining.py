"""The same E, rewritten to run well in a long loop over lanes.

XLA calls the C library for each sine in float64, one lane at a time, and works out a surface's constants
afresh at every step. Either takes longer than all the rest of a step.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array
from jax.extend.core import JaxprEqn

from .interpreting import interpret

# π in three parts. The first two are short, so that their multiples are exact.
PI_PARTS = (3.1415926534682512, 1.2154201012607932e-10, 4.044532497591901e-21)
SINE_SERIES = [(-1) ** n / math.factorial(2 * n + 1) for n in range(10, 0, -1)]


@partial(jax.custom_jvp, nondiff_argnums=[1])
def wave(x: Array, phase: float) -> Array:
    """sin(x + π · phase), in plain arithmetic."""
    half_turns = jnp.floor(x * (1 / math.pi) + (phase + 0.5))
    for part in PI_PARTS:
        x = x - (half_turns - phase) * part
    # A huge x has no digits left below π, and the series must stay bounded even so.
    x = jnp.clip(x, -2, 2)
    series = jnp.zeros_like(x)
    for coefficient in SINE_SERIES:
        series = (series + coefficient) * x**2
    is_even = jnp.floor(half_turns / 2) * 2 == half_turns
    # XLA would repeat a product, and all that leads to it, for each use. It keeps a quotient.
    return (x + x * series) / jnp.where(is_even, 1, -1)


@wave.defjvp
def _slope(phase: float, point: tuple[Array], change: tuple[Array]) -> tuple[Array, Array]:
    return wave(*point, phase), wave(*point, phase + 0.5) * change[0]


def _carry_out(line: JaxprEqn, arguments: list[Any]) -> list[Any]:
    if line.primitive.name in ("sin", "cos"):
        return [wave(arguments[0], 0.5 * (line.primitive.name == "cos"))]
    result = line.primitive.bind(*arguments, **line.primitive.get_bind_params(line.params))
    return result if line.primitive.multiple_results else [result]


def streamlined(error: Callable[[Any], Array]) -> Callable[[Any], Array]:
    """Whatever does not depend on the weights is worked out now, and `wave` stands in for sin and cos."""
    program = jax.make_jaxpr(error)((0.0, 0.0))
    constants: dict[JaxprEqn, list[Any]] = {}

    def if_constant(line: JaxprEqn, arguments: list[Any]) -> list[Any]:
        if any(argument is None for argument in arguments):
            return [None] * len(line.outvars)
        return constants.setdefault(line, _carry_out(line, arguments))

    def each_step(line: JaxprEqn, arguments: list[Any]) -> list[Any]:
        return constants.get(line) or _carry_out(line, arguments)

    interpret(program, [None, None], if_constant)
    return lambda w: interpret(program, w, each_step)[0]
