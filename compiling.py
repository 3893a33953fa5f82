"""How work on two weights is compiled: in float64, on the CPU, and as one kernel."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

import jax
from jax import Array
from jax.experimental.xla_metadata import set_xla_metadata

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def in_float64(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    # JAX keeps both choices per thread, so they are made at each call. Two weights are too few for a GPU.
    @wraps(function)
    def precise(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with jax.enable_x64(True), jax.default_device("cpu"):
            return function(*args, **kwargs)

    return precise


def as_one_kernel(function: Callable[..., Array]) -> Callable[..., Array]:
    """Have XLA emit a whole loop as one function. On two weights, calling each operation costs 8× more.

    XLA marks tiny loops this way by itself. It rules out scatter, sort and LAPACK calls inside.
    """

    def call(*arguments: object) -> Array:
        return set_xla_metadata(jax.jit(function)(*arguments), xla_cpu_small_call="true", inlineable="false")

    return call
