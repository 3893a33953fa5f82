"""Compute a simplified tree with JAX.

Terms that differ only in their numbers, as those of a fit to data do, are computed as one array.
Fifty of them then compile as fast as one.
"""

from collections import Counter
from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .tree import OPERATIONS, Node

STACK_FROM = 4  # like terms


def value_of(node: Node, x: Array, y: Array, stacking: bool = True) -> Array:
    if node.kind in ("x", "y"):
        return x if node.kind == "x" else y
    if node.kind == "number":
        return node.value
    parts = [
        _stack(group, x, y).sum(axis=0) if len(group) > 1 else value_of(group[0], x, y, stacking)
        for group in _operands(node, stacking)
    ]
    if node.kind == "whole power":
        return lax.integer_pow(parts[0], node.value)
    return OPERATIONS[node.kind](*parts)


def values_of(nodes: Sequence[Node], x: Array, y: Array) -> Array:
    """One row for each tree, in their order except that stacked ones come together."""
    return jnp.concatenate([_stack(group, x, y) for group in _grouped(nodes)])


def operations_in(node: Node, stacking: bool = True) -> int:
    """How many operations are compiled for a tree."""
    groups = _operands(node, stacking)
    inner = sum(operations_in(group[0], stacking and len(group) == 1) for group in groups)
    return inner + max(len(groups) - 1, bool(groups))


def _operands(node: Node, stacking: bool) -> list[list[Node]]:
    if stacking and node.kind == "sum":
        return _grouped(node.arguments)
    return [[argument] for argument in node.arguments]


def _grouped(nodes: Sequence[Node]) -> list[list[Node]]:
    """Trees of one shape together if there are enough of them, and the others alone."""
    shapes = [_shape(node) for node in nodes]
    counts = Counter(shapes)
    groups: dict[str | int, list[Node]] = {}
    for index, (shape, node) in enumerate(zip(shapes, nodes, strict=True)):
        groups.setdefault(shape if counts[shape] >= STACK_FROM else index, []).append(node)
    return list(groups.values())


def _shape(node: Node) -> str:
    """A text that is the same for trees that differ only in their numbers."""
    exponent = node.value if node.kind == "whole power" else ""
    return f"{node.kind}{exponent}({','.join(map(_shape, node.arguments))})"


def _stack(group: list[Node], x: Array, y: Array) -> Array:
    shape = jnp.broadcast_shapes(jnp.shape(x), jnp.shape(y))
    values = value_of(_merged(group, len(shape)), x, y, stacking=len(group) == 1)
    return jnp.broadcast_to(values, (len(group), *shape))


def _merged(nodes: Sequence[Node], axes: int) -> Node:
    """One tree whose numbers are columns, each with a row for every one of the trees."""
    first = nodes[0]
    if first.kind == "number" and any(node.value != first.value for node in nodes[1:]):
        return Node("number", value=np.array([node.value for node in nodes]).reshape(-1, *[1] * axes))
    places = zip(*(node.arguments for node in nodes), strict=True)
    return Node(first.kind, tuple(_merged(place, axes) for place in places), first.value)
