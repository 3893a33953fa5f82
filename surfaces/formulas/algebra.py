"""Tidy a formula's tree for computing, and see whether it is a sum of squares."""

import math

import numpy as np

from ...compiling import in_float64
from .tree import CONSTANTS, OPERATIONS, Node, number

MAX_WHOLE_POWER = 1024


def simplified(node: Node) -> Node:
    """The same function with its constant parts worked out and its signs moved into them."""
    if node.kind in CONSTANTS:
        return number(CONSTANTS[node.kind], node.at)
    if not node.arguments:
        return node
    arguments = [simplified(argument) for argument in node.arguments]
    if all(argument.kind == "number" for argument in arguments):
        return number(_worked_out(node.kind, arguments), node.at)
    match node.kind, arguments:
        case "negative", [operand]:
            return _product([number(-1), operand])
        case "product", _:
            return _product(arguments)
        case "power", [Node("number", value=math.e), exponent]:
            return Node("exp", (exponent,))
        # The general power goes through a logarithm, which spoils its derivatives at 0 and below.
        case "power", [base, Node("number", value=n)] if n.is_integer() and abs(n) <= MAX_WHOLE_POWER:
            return _whole_power(base, int(n))
    return Node(node.kind, tuple(arguments))


@in_float64
@np.errstate(all="ignore")
def _worked_out(kind: str, numbers: list[Node]) -> float:
    # NumPy's floats give inf or NaN where Python's raise.
    return float(OPERATIONS[kind](*(np.float64(node.value) for node in numbers)))


def _whole_power(base: Node, exponent: int) -> Node:
    return base if exponent == 1 else Node("whole power", (base,), exponent)


def _product(factors: list[Node]) -> Node:
    """A flat product with at most one number, which comes first."""
    flat = [
        part for factor in factors for part in (factor.arguments if factor.kind == "product" else [factor])
    ]
    numbers = [factor for factor in flat if factor.kind == "number"]
    others = [factor for factor in flat if factor.kind != "number"]
    if len(numbers) > 1:
        numbers = [number(_worked_out("product", numbers), numbers[-1].at)]
    return flat[0] if len(flat) == 1 else Node("product", (*numbers, *others))


def square_roots(node: Node) -> list[Node] | None:
    """Residuals whose squares add up to a simplified tree, if it is plainly a sum of squares."""
    match node:
        case Node("number", value=value) if 0 <= value < math.inf:
            return [number(math.sqrt(value))]
        case Node("whole power", (base,), exponent) if exponent % 2 == 0:
            return [_whole_power(base, exponent // 2)]
        case Node("sum" | "product" | "divide", arguments):
            found = [square_roots(argument) for argument in arguments]
            roots = [each for each in found if each]
            return _combined(node.kind, roots) if len(roots) == len(found) else None
    return None


def _combined(kind: str, roots: list[list[Node]]) -> list[Node] | None:
    if kind == "sum":
        return [root for each in roots for root in each]
    spread, *others = sorted(roots, key=len, reverse=True) if kind == "product" else roots
    factors = [each[0] for each in others]
    # Only numbers are multiplied out over a sum, so that the residuals stay as small as the formula.
    if any(len(each) > 1 or (len(spread) > 1 and each[0].kind != "number") for each in others):
        return None
    return [
        _product([*factors, root]) if kind == "product" else Node(kind, (root, *factors)) for root in spread
    ]
