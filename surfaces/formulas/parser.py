"""Read typed text into a tree. Nothing is ever run as code."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree, UnexpectedToken
from lark.exceptions import VisitError

from ...errors import quoted
from .brackets import pair_brackets
from .builder import Builder
from .error import FormulaError, error_at
from .tokens import tokens_of
from .tree import Node
from .variables import name_axes

MAX_LENGTH = 10_000  # characters, over all the texts of a surface


def parse(texts: Sequence[str]) -> list[Node]:
    """A tree for each text. They are read together, because they share their names for the weights."""
    room = MAX_LENGTH
    for text in texts:
        if len(text) > room:
            reason = f"A surface takes at most {MAX_LENGTH:,} characters. Leave out some terms or digits."
            raise FormulaError(reason, text, room)
        room -= len(text)
    scanned = [(text, tokens_of(text)) for text in texts]
    name_axes([(text, token) for text, tokens in scanned for token in tokens if token.type == "VARIABLE"])
    return [_tree(text, tokens) for text, tokens in scanned]


@cache
def _grammar() -> Lark:
    grammar = files(__package__).joinpath("formula.lark").read_text(encoding="utf-8")
    return Lark(grammar, start="sum", parser="lalr", lexer="basic")


def _tree(text: str, tokens: list[Token]) -> Node:
    if not tokens:
        raise FormulaError("The formula is empty. Type one such as x^2 + 10y^2.", text, len(text))
    pair_brackets(text, tokens)
    _refuse_unclear_reach(text, tokens)
    parser = _grammar().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
        syntax: Tree[Token] = parser.feed_eof()
    except UnexpectedToken as error:
        raise _unexpected(text, error.token) from None
    try:
        return Builder(text).transform(syntax)
    except VisitError as error:
        raise error.orig_exc from None


def _unexpected(text: str, token: Token) -> FormulaError:
    if token.type == "$END":
        return FormulaError("The formula ends too early. Add a number or a weight here.", text, len(text))
    typed = quoted(text[token.start_pos : token.end_pos])
    if token.type == "FUNCTION":
        return error_at(token, text, f"Here {typed} needs brackets. Write it like {token.value}(x).")
    return error_at(token, text, f"Something is missing before {typed}. Add a number or a weight.")


def _refuse_unclear_reach(text: str, tokens: list[Token]) -> None:
    """On a board, the exponent of e^2x and the root of √2x often cover the x too."""
    for index, token in enumerate(tokens):
        is_exponential = token.type == "POWER" and tokens[index - 1] == "e"
        if not (is_exponential or token.type == "ROOT"):
            continue
        rest = tokens[index + 1 : index + 4]
        match rest[1:] if rest and rest[0].type == "SIGN" else rest:
            case [Token("NUMBER" | "CONSTANT" | "VARIABLE") as first, second, *_] if (
                second.type == "VARIABLE" or second == "pi"
            ) and first.end_pos == second.start_pos:
                readings = "e^(2x) or (e^2)x" if is_exponential else "√(2x) or (√2)x"
                raise error_at(second, text, f"This could be inside or outside. Write it like {readings}.")
