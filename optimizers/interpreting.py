"""Go through a program that JAX has traced, and give each of its operations another meaning."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from jax.extend.core import ClosedJaxpr, JaxprEqn, Literal

Value = TypeVar("Value")


def interpret(
    program: ClosedJaxpr,
    inputs: Iterable[Value],
    apply: Callable[[JaxprEqn, list[Value]], Iterable[Value]],
    from_constant: Callable[[Any], Value] = lambda constant: constant,
) -> list[Value]:
    """`apply` gives an operation's results from its arguments. Returns the program's own results."""
    names = [*program.jaxpr.constvars, *program.jaxpr.invars]
    known = dict(zip(names, [*map(from_constant, program.consts), *inputs], strict=True))

    def read(names: Sequence[Any]) -> list[Value]:
        return [from_constant(name.val) if isinstance(name, Literal) else known[name] for name in names]

    for operation in program.jaxpr.eqns:
        known.update(zip(operation.outvars, apply(operation, read(operation.invars)), strict=True))
    return read(program.jaxpr.outvars)
