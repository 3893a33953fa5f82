"""Build a formula's tree from its syntax, and refuse what has two readings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lark import Token
from lark.visitors import Transformer_NonRecursive, v_args

from .error import FormulaError, error_at
from .tree import FUNCTIONS, Node, number

MAX_DEPTH = 60  # operations applied one to the result of another


class _Prefix(NamedTuple):
    """A function that is waiting for its argument."""

    name: Token
    exponent: Node | None


@v_args(inline=True)
class Builder(Transformer_NonRecursive[Token, Node]):
    """One method for each rule of formula.lark. Brackets and chains last only until their rule is done."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def _node(self, kind: str, start: Token | Node, *arguments: Node) -> Node:
        at = start.at if isinstance(start, Node) else start.start_pos or 0
        node = Node(kind, tuple(map(_settled, arguments)), at=at)
        if node.depth > MAX_DEPTH:
            reason = f"At most {MAX_DEPTH} operations can lie one inside another. Simplify the formula."
            raise FormulaError(reason, self.text, at)
        return node

    def _joined(self, kind: str, parts: Sequence[Node]) -> Node:
        return parts[0] if len(parts) == 1 else self._node(kind, parts[0], *parts)

    def number(self, token: Token) -> Node:
        return number(float(token.value), token.start_pos or 0)

    def name(self, token: Token) -> Node:
        return self._node(token.value, token)

    def group(self, bracket: Token, inside: Node) -> Node:
        return self._node("brackets", bracket, inside)

    def absolute(self, bar: Token, inside: Node) -> Node:
        return self._node("abs", bar, inside)

    def root(self, sign: Token, inside: Node) -> Node:
        return self._node("sqrt" if sign == "√" else "cbrt", sign, inside)

    def fraction(self, command: Token, above: Node, below: Node) -> Node:
        return self._node("divide", command, above, below)

    def power(self, base: Node, _: Token, exponent: Node) -> Node:
        return self._node("power", base, base, exponent)

    def sign(self, sign: Token, operand: Node) -> Node:
        if sign == "+":
            return operand
        if operand.kind == "chain":
            first, *rest = operand.arguments
            return self._node("chain", sign, self._node("negative", sign, first), *rest)
        return self._node("negative", sign, operand)

    def call(self, name: Token, _: Token, *arguments: Node) -> Node:
        least, most = FUNCTIONS[name.value].takes
        if not least <= len(arguments) <= most:
            example = f"{name.value}({'x' if least == 1 else 'x, y'})"
            given = f"{len(arguments)} arguments" if len(arguments) > 1 else "one argument"
            raise error_at(name, self.text, f"{name.value} cannot take {given}. Write it like {example}.")
        match name.value, arguments:
            case "ln", (_, _):
                return self._node("divide", name, *(self._node("ln", name, part) for part in arguments))
            case "pow", _:
                return self._node("power", name, *arguments)
            case "square", _:
                return self._node("power", name, *arguments, number(2))
        return self._node(name.value, name, *arguments)

    def prefix(self, name: Token, power: Token | None = None, exponent: Node | None = None) -> _Prefix:
        if power and exponent and _settled(exponent) == Node("negative", (number(1),)):
            reason = "This could be the inverse or the reciprocal. Write it like arcsin(x) or 1/sin(x)."
            raise error_at(power, self.text, reason)
        return _Prefix(name, exponent)

    def chain(self, *items: Node | _Prefix) -> Node:
        """A function without brackets takes the factors up to the next function: sin 2x cos y."""
        waiting, factors = list(items), list[Node]()
        while waiting:
            factors.append(self._next_factor(waiting))
        self._refuse_late_numbers(factors)
        return self._joined("chain", factors)

    def _next_factor(self, waiting: list[Node | _Prefix]) -> Node:
        prefixes = []
        while isinstance(item := waiting.pop(0), _Prefix):
            prefixes.append(item)
            if not waiting:
                reason = f"{item.name.value} needs an argument. Write it like {item.name.value}(x)."
                raise error_at(item.name, self.text, reason)
        if prefixes and item.kind != "brackets":
            item = self._bare_argument([item], waiting)
        for name, exponent in reversed(prefixes):
            item = self.call(name, name, item)
            if exponent:
                item = self._node("power", name, item, exponent)
        return item

    def _bare_argument(self, factors: list[Node], waiting: list[Node | _Prefix]) -> Node:
        while waiting and isinstance(factor := waiting[0], Node) and not self._is_call(factor):
            is_bracketed = self.text[factor.at] in "([{"
            if is_bracketed and any(part.kind in ("x", "y") for part in factors[-1].parts()):
                reason = "This could be inside the function or outside. Put brackets around the argument."
                raise FormulaError(reason, self.text, factor.at)
            factors.append(factor)
            del waiting[0]
        self._refuse_late_numbers(factors)
        return self._joined("product", factors)

    def _is_call(self, factor: Node) -> bool:
        base = factor.arguments[0] if factor.kind == "power" else factor
        return base.kind in FUNCTIONS

    def _refuse_late_numbers(self, factors: Sequence[Node]) -> None:
        for factor in factors[1:]:
            if factor.kind == "number":
                reason = "An operator is missing before this number. Add ^ for a power or * for a product."
                raise FormulaError(reason, self.text, factor.at)

    def term(self, first: Node, *rest: Token | Node) -> Node:
        factors = [first]
        for operator, operand in zip(rest[::2], rest[1::2], strict=True):
            assert isinstance(operator, Token) and isinstance(operand, Node)
            if operator.type == "TIMES":
                factors.append(operand)
                continue
            divisor, *beside = operand.arguments if operand.kind == "chain" else [operand]
            # Only a plain fraction and a space, as in 1/2 x^2, say where the denominator ends.
            if beside and not (_is_numeral(factors[-1]) and _is_numeral(divisor) and self._spaced(beside[0])):
                reason = "This could be above or below the fraction line. Write it like 1/(2x) or (1/2)x."
                raise FormulaError(reason, self.text, beside[0].at)
            factors[-1:] = [self._node("divide", factors[-1], factors[-1], divisor), *beside]
        return self._joined("product", factors)

    def _spaced(self, node: Node) -> bool:
        return self.text[node.at - 1].isspace()

    def sum(self, first: Node, *rest: Token | Node) -> Node:
        terms = [first]
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            assert isinstance(sign, Token) and isinstance(term, Node)
            terms.append(term if sign == "+" else self._node("negative", sign, term))
        return _settled(self._joined("sum", terms))


def _is_numeral(node: Node) -> bool:
    return (node.arguments[0] if node.kind == "negative" else node).kind == "number"


def _settled(node: Node) -> Node:
    if node.kind == "brackets":
        return replace(node.arguments[0], at=node.at)
    return replace(node, kind="product") if node.kind == "chain" else node
