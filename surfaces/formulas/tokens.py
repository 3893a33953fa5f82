"""Cut a typed formula into the tokens of formula.lark."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from lark import Token

from ...errors import quoted
from .error import FormulaError
from .text import Text, spelled_plainly
from .tree import CONSTANTS, FUNCTIONS
from .variables import USUAL_NAMES, read_heading

SPELLINGS = {alias: name for name, function in FUNCTIONS.items() for alias in (name, *function.aliases)}

_LIBRARY = r"(?:(?:np|jnp|numpy|jax|nn|math|torch|functional|f|tf|sp|sympy|scipy|special)\.)++(?=[a-z])"
_LATEX_LAYOUT = r"\\(?:left|right|bigg?[lr]?|q?quad|displaystyle|[,;:! \\])|[$&]"
_UPRIGHT = r"\\(?:mathrm|operatorname|text)\{(?P<upright>\w+)\}"
_SYMBOLS = {
    "SKIP": rf" +|[;.,][ $]*+\Z|{_LATEX_LAYOUT}|{_LIBRARY}",
    "NUMBER": r"(?:[0-9]+(?:_[0-9]{3})*\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?",
    "POWER": r"\.?\^|\*\*",
    "TIMES": r"\.?\*|\\(?:cdot|times|ast)",
    "DIVIDE": r"\.?/|\\div",
    "SIGN": r"[-+]",
    "OPEN": r"[(\[]|\\?\{",
    "_CLOSE": r"[)\]]|\\?\}",
    "BAR": r"\||\\[lr]?vert",
    "_COMMA": r",",
    "ROOT": r"√|∛",
    "FRACTION": r"\\[dt]?frac",
}
_HINTS = {
    "=": "An equals sign fits only after a leading name, as in E = x^2 + y^2. Write the height alone.",
    "<": "Comparisons are not understood. Build pieces from max, min, abs and sgn.",
    ">": "Comparisons are not understood. Build pieces from max, min, abs and sgn.",
    ";": "Give one formula, and separate a function's arguments with commas.",
    "°": "Angles are in radians. Multiply degrees by pi/180.",
}


@lru_cache(maxsize=16)
def _scanner(own_names: tuple[str, ...]) -> re.Pattern[str]:
    """Longer names come first, so that exp(x) is not e·x·p(x), while xy and 2pix come apart."""
    words = sorted({*SPELLINGS, *CONSTANTS, *own_names}, key=len, reverse=True)
    usual = "" if own_names else rf"|\\?(?P<VARIABLE>{USUAL_NAMES})"
    symbols = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SYMBOLS.items())
    return re.compile(
        rf"{symbols}|{_UPRIGHT}|\\?(?P<word>{'|'.join(map(re.escape, words))}){usual}", re.ASCII
    )


def tokens_of(typed: str) -> list[Token]:
    """Each token's start_pos and end_pos are places in the typed text."""
    text = spelled_plainly(typed)
    heading = read_heading(text)
    tokens = list(_scan(text, heading.end, heading.names))
    for token, following in pairwise(tokens):
        if token.type == "FUNCTION" and following.type == "OPEN":
            token.type = "CALL"
    return tokens


def _scan(text: Text, index: int, own_names: tuple[str, ...]) -> Iterator[Token]:
    digits_owed = 0  # \frac12 is a half
    while index < len(text.plain):
        match = _scanner(own_names).match(text.plain, index)
        if not match or not match.lastgroup:
            raise _unreadable(text, index, own_names)
        kind, value, end = match.lastgroup, match[match.lastgroup], match.end()
        if kind in ("word", "upright"):
            if value in own_names:
                kind, value = "VARIABLE", "xy"[own_names.index(value)]
            elif value in CONSTANTS:
                kind = "CONSTANT"
            elif value in SPELLINGS:
                _check_function(text, match)
                kind, value = "FUNCTION", SPELLINGS[value]
            else:
                raise _unreadable(text, match.start(kind), own_names)
        elif kind == "NUMBER" and digits_owed and value[0].isdigit():
            value, end = value[0], index + 1
        if kind != "SKIP":
            digits_owed = 2 if kind == "FRACTION" else max(0, digits_owed - 1) * (kind == "NUMBER")
            yield Token(kind, value, start_pos=text.places[index], end_pos=text.places[end - 1] + 1)
        index = end


def _check_function(text: Text, match: re.Match[str]) -> None:
    name, rest = match[0].lstrip("\\"), text.plain[match.end() : match.end() + 12]
    if digits := re.match(r"\d+(?=\()", rest):
        reason = f"Write {name}^{digits[0]}(…) for a power or {name}({digits[0]}…) for a multiple."
        raise text.error(f"This number could mean either. {reason}", match.end())
    if name == "log" and rest.startswith("_"):
        raise text.error("Write a logarithm to this base as log(x, base).", match.end())
    if name in ("log2", "log10") and rest[:1].isalnum():
        reason = f"This could be a base or a factor. Write {name}(x) or log({name[3:]}x)."
        raise text.error(reason, match.start())
    if match[0] == r"\sqrt" and rest.startswith("["):
        raise text.error("Write this root as a power, such as x^(1/4).", match.end())


def _unreadable(text: Text, index: int, own_names: tuple[str, ...]) -> FormulaError:
    letter = text.plain[index]
    if not (letter.isalpha() or re.match(r"\\[a-z]", text.plain[index : index + 2])):
        shown = quoted(letter) if letter.isprintable() else f"The invisible character U+{ord(letter):04X}"
        return text.error(_HINTS.get(letter, f"{shown} means nothing in a formula. Remove it."), index)
    start, end = index, index + 1
    while start and letter != "\\" and text.plain[start - 1].isalpha():
        start -= 1
    while text.plain[end : end + 1].isalpha():
        end += 1
    word = text.plain[start:end]
    guesses = get_close_matches(word[:40], [*SPELLINGS], n=1, cutoff=0.65) if len(word) > 2 else []
    weights = " and ".join(own_names or "xy")
    return text.error(
        f"The name {quoted(word)} is unknown.{''.join(f' Did you mean {guess}?' for guess in guesses)} "
        f"Use the weights {weights}, numbers, pi, e, and functions such as sin, exp, ln and sqrt.",
        start,
    )
