"""E as data: lines of arithmetic, which a compiled loop plays one after another.

With E compiled in, every pair of a rule and a surface takes half a second to compile and 4 MB to keep.
With E on a tape, a rule compiles once for all surfaces, even for formulas that are yet to be typed.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .linear import dot

# A line's operation is its place here. NumPy and JAX both know these names.
OPERATIONS = (
    "multiply", "add", "subtract", "divide", "power", "maximum", "minimum", "equal", "less", "less_equal",
    "where", "sign", "sqrt", "exp", "expm1", "log", "log1p", "sin", "cos", "tanh",
)  # fmt: skip
NUMBERS = 64  # the first slots, for x, y and the constants
LINES = 320  # each fills one further slot
ERROR, SLOPE, HESSIAN = range(3)


class Tape(NamedTuple):
    """It has a track for E, one for E and its gradient, and one for the Hessian's xx, xy and yy.

    A line holds an operation and the slots of its three arguments. A track's last row is no line:
    it holds the number of lines, and the slots of the three results.
    """

    tracks: Array
    numbers: Array


def _operation(name: str) -> Callable[[Array, Array, Array], Array]:
    arity = getattr(getattr(np, name), "nin", 3)
    return lambda *arguments: getattr(jnp, name)(*arguments[:arity]).astype(float)


_BRANCHES = tuple(map(_operation, OPERATIONS))
# Plain indexing would also allow for negative places, which makes a line half as slow again.
_entry = partial(lax.dynamic_index_in_dim, keepdims=False, allow_negative_indices=False)


def _play(tape: Tape, track: int, w: Array) -> list[Array]:
    def row(line: Array | np.uint32) -> list[Array]:
        return [_entry(tape.tracks, 4 * (track * (LINES + 1) + line) + column) for column in range(4)]

    def carry_out(line: Array, slots: Array) -> Array:
        operation, *places = row(line)
        result = lax.switch(operation.astype(np.int32), _BRANCHES, *(_entry(slots, at) for at in places))
        return lax.dynamic_update_index_in_dim(slots, result, NUMBERS + line, 0, allow_negative_indices=False)

    length, *results = row(np.uint32(LINES))
    slots = lax.fori_loop(np.uint32(0), length, carry_out, lax.dynamic_update_slice(tape.numbers, w, [0]))
    return [_entry(slots, at) for at in results]


@jax.custom_jvp
def error_from(tape: Tape, w: Array) -> Array:
    """JAX can differentiate this twice, by playing the other tracks."""
    return _play(tape, ERROR, w)[0]


@jax.custom_jvp
def _slope_from(tape: Tape, w: Array) -> tuple[Array, Array]:
    error, *gradient = _play(tape, SLOPE, w)
    return error, jnp.array(gradient)


@error_from.defjvp
def _error_change(point: tuple[Tape, Array], change: tuple[Tape, Array]) -> tuple[Array, Array]:
    error, gradient = _slope_from(*point)
    return error, dot(gradient, change[1])


@_slope_from.defjvp
def _slope_change(
    point: tuple[Tape, Array], change: tuple[Tape, Array]
) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    (tape, w), dw = point, change[1]
    (error, gradient), (xx, xy, yy) = _slope_from(tape, w), _play(tape, HESSIAN, w)
    return (error, gradient), (dot(gradient, dw), dot(jnp.array([[xx, xy], [xy, yy]]), dw))
