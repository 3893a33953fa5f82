"""Typeset a formula's tree, so that people can check how it was understood."""

import math
import re

from .tree import FUNCTIONS, Node

LINE = 60  # characters as seen
LONGEST_FRACTION = 30
BREAK = "\n"  # marks where a line may end

SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)  # how tightly a piece holds together


def latex_lines(tree: Node) -> tuple[str, ...]:
    first, *pieces = _latex(tree).split(BREAK)
    lines = [f"E = {first}"]
    for piece in pieces:
        if _width(lines[-1] + piece) <= LINE:
            lines[-1] += piece
        else:
            lines.append(rf"\quad{piece}")
    return tuple(lines)


def _width(latex: str) -> int:
    return len(
        re.sub(r"\\(?:mathrm|left|right|frac|,)|[{}^_\n]", "", re.sub(r"\\(?:cdot|pi|quad)", "·", latex))
    )


def _latex(node: Node, at_least: int = SUM) -> str:
    text, hold = _piece(node)
    return text if hold >= at_least else _enclosed(text)


def _unbroken(node: Node, at_least: int = SUM) -> str:
    return _latex(node, at_least).replace(BREAK, "")


def _enclosed(text: str, opening: str = "(", closing: str = ")") -> str:
    # Brackets that stretch cannot span lines.
    if (r"\frac" in text or opening == "|") and _width(text) <= LINE:
        return rf"\left{opening} {text.replace(BREAK, '')} \right{closing}"
    return f"{opening}{text}{closing}"


def _piece(node: Node) -> tuple[str, int]:
    match node.kind, node.arguments:
        case "number", _:
            return _number(node.value)
        case name, ():
            return r"\pi" if name == "pi" else name, ATOM
        case "sum", (first, *rest):
            return _latex(first) + "".join(map(_later_term, rest)), SUM
        case "negative", (operand,):
            return f"-{_latex(operand, PRODUCT)}", SIGNED
        case "product", factors:
            return _product(factors)
        case "divide", (above, below):
            if max(_width(_latex(above)), _width(_latex(below))) <= LONGEST_FRACTION:
                return rf"\frac{{{_unbroken(above)}}}{{{_unbroken(below)}}}", POWER
            return f"{_latex(above, PRODUCT)}{BREAK} / {_latex(below, POWER)}", SIGNED
        case "power", (base, exponent):
            return f"{_latex(base, ATOM)}^{{{_unbroken(exponent)}}}", POWER
        case "sqrt" | "cbrt", (inside,):
            return rf"\sqrt{'[3]' * (node.kind == 'cbrt')}{{{_unbroken(inside)}}}", POWER
        case "abs", (inside,):
            return _enclosed(_latex(inside), "|", "|"), ATOM
    name = FUNCTIONS[node.kind].latex or rf"\mathrm{{{node.kind}}}"
    return name + _enclosed(f",{BREAK} ".join(map(_latex, node.arguments))), POWER


def _number(value: float) -> tuple[str, int]:
    if math.isinf(value):
        return r"\infty", ATOM
    digits, _, exponent = repr(value).removesuffix(".0").partition("e")
    if not exponent:
        return digits, ATOM
    power = f"10^{{{int(exponent)}}}"
    return (power, POWER) if digits == "1" else (rf"{digits} \cdot {power}", PRODUCT)


def _later_term(term: Node) -> str:
    sign, term = ("-", term.arguments[0]) if term.kind == "negative" else ("+", term)
    text = _latex(term, SIGNED)
    return f"{BREAK} {sign} {_enclosed(text) if text.startswith('-') else text}"


def _product(factors: tuple[Node, ...]) -> tuple[str, int]:
    text = _latex(factors[0], SIGNED if factors[0].kind in ("negative", "product") else PRODUCT)
    for factor in factors[1:]:
        piece = _latex(factor, PRODUCT)
        # Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half.
        joint = r" \cdot " if piece[0].isdigit() or piece.startswith(r"\frac") else r" \, "
        text += BREAK * (_width(piece) > LONGEST_FRACTION) + joint + piece
    return text, SIGNED if text.startswith("-") else PRODUCT
