"""Pair up brackets and bars, so that a message can point at the one that is alone."""

from collections import deque

from lark import Token

from .error import FormulaError, error_at
from .tree import FUNCTIONS

MAX_NESTING = 30
PARTNERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
ENDS_A_VALUE = {"NUMBER", "CONSTANT", "VARIABLE", "_CLOSE", "_END_BAR"}
STARTS_A_VALUE = {"NUMBER", "CONSTANT", "VARIABLE", "OPEN", "FUNCTION", "CALL", "ROOT", "FRACTION"}


def pair_brackets(typed: str, tokens: list[Token]) -> None:
    """Check the pairs and the commas, and mark the bars that close."""
    opened: list[int] = []
    bars_ahead = deque(index for index, token in enumerate(tokens) if token.type == "BAR")
    for index, token in enumerate(tokens):
        inner = tokens[opened[-1]] if opened else None
        if token.type == "BAR":
            bars_ahead.popleft()
            spare_bars = len(bars_ahead) > sum(tokens[place].type == "BAR" for place in opened)
            could_close = inner and inner.type == "BAR" and tokens[index - 1].type in ENDS_A_VALUE
            if could_close and not (spare_bars and _opens_inner_bars(typed, tokens, index, bars_ahead)):
                token.type = "_END_BAR"
        if token.type == "_END_BAR":
            opened.pop()
        elif token.type in ("OPEN", "BAR"):
            opened.append(index)
            if len(opened) > MAX_NESTING:
                reason = f"Brackets nest at most {MAX_NESTING} deep. Leave out those that are not needed."
                raise error_at(token, typed, reason)
        elif token.type == "_CLOSE":
            if inner is None:
                raise error_at(token, typed, "This bracket was never opened. Remove it, or add its partner.")
            if _partner(inner) != token[-1]:
                raise _never_closed(inner, typed)
            opened.pop()
        elif token.type == "_COMMA":
            _check_comma(typed, tokens, index, tokens[opened[-1] - 1] if opened and opened[-1] else None)
    if opened:
        raise _never_closed(tokens[opened[-1]], typed)


def _partner(opening: Token) -> str:
    return PARTNERS.get(opening[-1], "|")


def _never_closed(opening: Token, typed: str) -> FormulaError:
    return error_at(opening, typed, f"This bracket is never closed. Add its '{_partner(opening)}'.")


def _opens_inner_bars(typed: str, tokens: list[Token], index: int, bars_ahead: deque[int]) -> bool:
    """Whether a bar that could close opens instead, as the second does in |x - 2|y||."""
    between = [token.type for token in tokens[index + 1 : bars_ahead[0]]]
    balanced = between.count("OPEN") == between.count("_CLOSE")
    if not (between and between[0] in STARTS_A_VALUE and between[-1] in ENDS_A_VALUE and balanced):
        return False
    if bars_ahead[1] == bars_ahead[0] + 1:
        return True
    raise error_at(tokens[index], typed, "This bar could open or close. Write abs(…), or add a * beside it.")


def _check_comma(typed: str, tokens: list[Token], index: int, owner: Token | None) -> None:
    function = owner.value if owner and owner.type == "CALL" else None
    least, most = FUNCTIONS[function].takes if function else (1, 1)
    comma, neighbours = tokens[index], tokens[max(0, index - 1) : index + 2 : 2]
    in_number = [token.type for token in neighbours] == ["NUMBER"] * 2 and neighbours[
        1
    ].start_pos == comma.end_pos
    if in_number and least == 1:
        raise error_at(comma, typed, "A comma cannot stand in a number. Write a decimal point, as in 0.5x.")
    if most == 1:
        reason = f"{function} takes one argument." if function else "A comma only separates arguments."
        raise error_at(comma, typed, f"{reason} Remove the comma, or write an operator in its place.")
