"""A formula as a tree, and what each of its operations means."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from ...caching import cached_property


@dataclass(frozen=True)
class Node:
    """A `number`, `x`, `y`, or an operation or function with its arguments."""

    kind: str
    arguments: tuple["Node", ...] = ()
    value: Any = None  # of a number, or the exponent of a `whole power`
    at: int = field(default=0, compare=False)  # where it starts in the text

    @cached_property
    def depth(self) -> int:
        return 1 + max((argument.depth for argument in self.arguments), default=0)

    def parts(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.parts()


def number(value: float, at: int = 0) -> Node:
    return Node("number", value=float(value), at=at)


class Function(NamedTuple):
    apply: Callable[..., Any]
    latex: str = ""  # where it is not the name in upright letters
    aliases: tuple[str, ...] = ()
    takes: tuple[int, float] = (1, 1)  # the least and most arguments


CONSTANTS = {"pi": math.pi, "e": math.e}

FUNCTIONS = {
    "sin": Function(jnp.sin),
    "cos": Function(jnp.cos),
    "tan": Function(jnp.tan),
    "cot": Function(lambda u: jnp.cos(u) / jnp.sin(u)),
    "sec": Function(lambda u: 1 / jnp.cos(u)),
    "csc": Function(lambda u: 1 / jnp.sin(u)),
    "arcsin": Function(jnp.arcsin, aliases=("asin",)),
    "arccos": Function(jnp.arccos, aliases=("acos",)),
    "arctan": Function(jnp.arctan, aliases=("atan",)),
    "atan2": Function(jnp.arctan2, aliases=("arctan2",), takes=(2, 2)),
    "sinh": Function(jnp.sinh),
    "cosh": Function(jnp.cosh),
    "tanh": Function(jnp.tanh),
    "arsinh": Function(jnp.arcsinh, aliases=("asinh", "arcsinh")),
    "arcosh": Function(jnp.arccosh, aliases=("acosh", "arccosh")),
    "artanh": Function(jnp.arctanh, aliases=("atanh", "arctanh")),
    "exp": Function(jnp.exp),
    "expm1": Function(jnp.expm1),
    "ln": Function(jnp.log, aliases=("log",), takes=(1, 2)),
    "log2": Function(jnp.log2, r"\log_{2}", ("log_2", "log_{2}")),
    "log10": Function(jnp.log10, r"\log_{10}", ("log_10", "log_{10}")),
    "log1p": Function(jnp.log1p),
    "sqrt": Function(jnp.sqrt),
    "cbrt": Function(jnp.cbrt, aliases=("sqrt[3]",)),
    "square": Function(jnp.square),
    "pow": Function(jnp.power, aliases=("power",), takes=(2, 2)),
    "hypot": Function(jnp.hypot, takes=(2, 2)),
    # JAX gives |u| the slope 1 at 0, which would push a run off the minimum.
    "abs": Function(lambda u: u * jnp.sign(u), aliases=("fabs",)),
    "sgn": Function(jnp.sign, aliases=("sign",)),
    "floor": Function(jnp.floor),
    "ceil": Function(jnp.ceil),
    "max": Function(lambda *us: reduce(jnp.maximum, us), aliases=("maximum",), takes=(2, math.inf)),
    "min": Function(lambda *us: reduce(jnp.minimum, us), aliases=("minimum",), takes=(2, math.inf)),
    "relu": Function(lambda u: jnp.where(u <= 0, 0.0, u)),
    "sigmoid": Function(jax.nn.sigmoid, aliases=("σ", "sigma", "expit")),
    "softplus": Function(jax.nn.softplus),
    "erf": Function(jax.lax.erf),
}

OPERATIONS: dict[str, Callable[..., Any]] = {
    "sum": lambda *terms: reduce(operator.add, terms),
    "product": lambda *factors: reduce(operator.mul, factors),
    "negative": operator.neg,
    "divide": operator.truediv,
    "power": operator.pow,
    **{name: function.apply for name, function in FUNCTIONS.items()},
}
