"""The error that points at a place in a typed formula."""

from lark import Token

from ...errors import InputError

SHOWN = 35  # characters on each side of the place


class FormulaError(InputError):
    """`reason` names the cause and the way out. `position` is an index into `text`, or its length."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.text, self.position = reason, text, position

    def __str__(self) -> str:
        first, last = max(0, self.position - SHOWN), self.position + SHOWN
        before = "…" * (first > 0) + self.text[first : self.position]
        after = self.text[self.position : last] + "…" * (last < len(self.text))
        # Line breaks would shift the caret, and escape codes would drive the terminal.
        line = "".join(letter if letter.isprintable() else " " for letter in before + after)
        return f"{self.reason}\n  {line}\n  {' ' * len(before)}^"


def error_at(token: Token, typed: str, reason: str) -> FormulaError:
    return FormulaError(reason, typed, token.start_pos or 0)
