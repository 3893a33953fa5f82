"""Spell typed text in plain lower-case letters, remembering where each came from."""

import unicodedata
from itertools import groupby
from typing import NamedTuple

from .error import FormulaError

LOOKALIKES = {
    "-": "−–—‐‑",
    "*": "·×⋅∙•∗",
    "/": "÷∕⁄",
    "|": "∣│",
    "^": "ˆ",
    "pi": "π",
    "w": "θ",
    " ": "\u200b\u2060\u2061\u2062\ufeff",
}
# Unicode's own normalisation alone would turn x² into x2.
WRAPPERS = {"<super>": ("^(", ")"), "<sub>": ("_", " "), "<fraction>": ("(", ")")}
_PLAIN = {letter: plain for plain, letters in LOOKALIKES.items() for letter in letters}


class Text(NamedTuple):
    typed: str
    plain: str
    places: list[int]  # in `typed`, of each letter of `plain` and of its end

    def error(self, reason: str, index: int) -> FormulaError:
        return FormulaError(reason, self.typed, self.places[index])


def spelled_plainly(typed: str) -> Text:
    pieces: list[tuple[str, int]] = []
    for style, run in groupby(range(len(typed)), key=lambda place: _style(typed[place])):
        places = list(run)
        first, last = places[0], places[-1]
        if style == "<fraction>" and typed[:first].rstrip()[-1:].isdecimal():
            raise FormulaError("This could be a sum or a product. Write a decimal such as 2.5.", typed, first)
        opening, closing = WRAPPERS.get(style, ("", ""))
        pieces += [(opening, first), *((_plain(typed[place]), place) for place in places), (closing, last)]
    places = [place for piece, place in pieces for _ in piece]
    return Text(typed, "".join(piece for piece, _ in pieces), [*places, len(typed)])


def _style(letter: str) -> str:
    return unicodedata.decomposition(letter).partition(" ")[0]


def _plain(letter: str) -> str:
    parts = unicodedata.normalize("NFKC", letter).lower()
    return "".join(" " if part.isspace() else _PLAIN.get(part, part) for part in parts)
