"""Compute a simplified tree with JAX.

Terms that differ only in their numbers, as those of a fit to data do, are computed as one array.
Fifty of them then compile as fast as one.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .formula_tree import OPERATIONS, Node

STACK_FROM = 4  # like terms


def value_of(node: Node, x: Array, y: Array, stacking: bool = True) -> Array:
    if node.kind in ("x", "y"):
        return x if node.kind == "x" else y
    if node.kind == "number":
        return node.value
    if node.kind == "sum" and stacking:
        parts = [
            _stack(run, x, y).sum(axis=0) if len(run) > 1 else value_of(run[0], x, y)
            for run in _runs(sorted(node.arguments, key=_shape))
        ]
    else:
        parts = [value_of(argument, x, y, stacking) for argument in node.arguments]
    return (
        lax.integer_pow(parts[0], node.value) if node.kind == "whole power" else OPERATIONS[node.kind](*parts)
    )


def values_of(nodes: Sequence[Node], x: Array, y: Array) -> Array:
    """One row for each tree."""
    return jnp.concatenate([_stack(run, x, y) for run in _runs(nodes)])


def operations_in(node: Node) -> int:
    """How many operations are compiled for a tree."""
    parts = (
        [run[0] for run in _runs(sorted(node.arguments, key=_shape))]
        if node.kind == "sum"
        else node.arguments
    )
    return max(len(parts) - 1, bool(parts)) + sum(map(operations_in, parts))


def _shape(node: Node) -> str:
    """A text that is the same for trees that differ only in their numbers."""
    exponent = node.value if node.kind == "whole power" else ""
    return f"{node.kind}{exponent}({','.join(map(_shape, node.arguments))})"


def _runs(nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """Neighbours of one shape together if there are enough of them, and the others alone."""
    for _, alike in groupby(nodes, key=_shape):
        run = list(alike)
        yield from [run] if len(run) >= STACK_FROM else ([node] for node in run)


def _stack(run: list[Node], x: Array, y: Array) -> Array:
    shape = jnp.broadcast_shapes(jnp.shape(x), jnp.shape(y))
    values = value_of(_merged(run, len(shape)), x, y, stacking=len(run) == 1)
    return jnp.broadcast_to(values, (len(run), *shape))


def _merged(nodes: Sequence[Node], axes: int) -> Node:
    """One tree whose numbers are columns, each with a row for every one of the trees."""
    first = nodes[0]
    if first.kind == "number" and any(node.value != first.value for node in nodes[1:]):
        return Node("number", value=np.array([node.value for node in nodes]).reshape(-1, *[1] * axes))
    places = zip(*(node.arguments for node in nodes), strict=True)
    return Node(first.kind, tuple(_merged(place, axes) for place in places), first.value)
