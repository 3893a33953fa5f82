"""Decide which of the two weights each name stands for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lark import Token

from .error import error_at
from .text import Text

NUMBERED = r"(?:x|w|theta)(?:\d+|_\d+|_\{\d+\}|\[ *\d+ *\])"
USUAL_NAMES = rf"{NUMBERED}|x|y"

_HEADING = re.compile(
    r"[ $]*+(?:def )?+ *+"
    r"(?:(?!lambda)(?P<name>[a-z\\][\w\\{}]*+) *+(?:\((?P<listed>[^()]*+)\))?+ *+(?::=|=(?!=)|:))?+ *+"
    r"(?:lambda(?P<lambda>[^:]*+):)?+ *+(?:return\b)?"
)


class Heading(NamedTuple):
    """A leading `f(u, v) =`, `z =` or `lambda u, v:`."""

    end: int
    names: tuple[str, ...]  # the names that it gives the weights, unless they are the usual ones


def read_heading(text: Text) -> Heading:
    match = _HEADING.match(text.plain)
    assert match, "every part is optional"
    if match["name"] and re.fullmatch(f"(?:{USUAL_NAMES})++", match["name"]):
        reason = "A weight stands before the equals sign. Write only the height, such as E = x^2 + y^2."
        raise text.error(reason, match.start("name"))
    listing = "lambda" if match["lambda"] else "listed"
    names = tuple(name.strip() for name in (match[listing] or "").replace("\\", "").split(","))
    if len(names) > 2:
        reason = f"A surface has two weights, not {len(names)}. Replace the others with numbers."
        raise text.error(reason, match.start(listing))
    usual = all(re.fullmatch(USUAL_NAMES, name) for name in names)
    renames = len(set(names)) == 2 and not usual and all(name.isidentifier() for name in names)
    return Heading(match.end(), names if renames else ())


def name_axes(mentions: Sequence[tuple[str, Token]]) -> None:
    """Turn each numbered variable, given with the text that it is in, into x or y."""
    indices = {token.value: _index(token) for _, token in mentions if token.value not in ("x", "y")}
    has_letters = any(token.value not in indices for _, token in mentions)
    # Code counts from 0 and mathematics from 1.
    subscripted = any("[" in name for name in indices) and 2 not in indices.values()
    first = 0 if subscripted or 0 in indices.values() else 1
    for typed, token in mentions:
        if (index := indices.get(token.value)) is None:
            continue
        if (
            token.value[0] == "x"
            and token.value[1].isdigit()
            and (has_letters or (len(indices) == 1 and index > 1))
        ):
            reason = (
                f"{token.value[:20]} could be a power, a product or a numbered weight. "
                "Write x^2 for a power, 2x for a product, or w1 and w2 for the weights."
            )
            raise error_at(token, typed, reason)
        if index - first > 1:
            reason = f"A surface has only two weights, here numbered {first} and {first + 1}. Use those."
            raise error_at(token, typed, reason)
        token.value = "xy"[index - first]


def _index(token: Token) -> int:
    return int(re.sub(r"\D", "", token.value)[:9])
