"""Pieces of a lesson's file that know where they stand, so that a mistake names its file and line."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...errors import InputError, quoted, unknown


class Mistake(InputError):
    """Bad input that already says where it is."""


class Passage(NamedTuple):
    text: str
    file: str  # the name alone, since a message may reach a browser
    line: int  # of its beginning

    def mistake(self, cause: object) -> Mistake:
        return Mistake(f"{self.file}, line {self.line}: {cause}")

    def below(self, lines: int, text: str = "") -> "Passage":
        return Passage(text, self.file, self.line + lines)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Mistake:
            raise
        except InputError as error:
            raise self.mistake(error) from None


class Block(NamedTuple):
    """A fenced block of `key: value` lines."""

    fence: Passage  # its text is the block's kind
    entries: list[tuple[str, Passage]]

    @classmethod
    def read(cls, fence: Passage, content: str, bare_key: str | None = None) -> "Block":
        """An indented line goes on with the one above it. A line without a key has the `bare_key`."""
        entries: list[tuple[str, Passage]] = []
        for offset, line in enumerate(content.split("\n"), 1):
            key, colon, value = (part.strip() for part in line.partition(":"))
            if not line.strip():
                continue
            if line[0].isspace() and entries:
                key, above = entries.pop()
                entries.append((key, above._replace(text=f"{above.text}\n{line.strip()}".strip())))
            elif colon:
                entries.append((key.lower(), fence.below(offset, value)))
            elif bare_key:
                entries.append((bare_key, fence.below(offset, key)))
            else:
                raise fence.below(offset).mistake(
                    f"Cannot read {quoted(key)}. Write `key: value`, or indent it to continue the line above."
                )
        return cls(fence, entries)

    def allow(self, keys: Collection[str], repeated: Collection[str] = ()) -> None:
        seen = set()
        for key, value in self.entries:
            if key not in keys:
                raise value.mistake(unknown(f"{self.fence.text} key", key, keys))
            if key in seen and key not in repeated:
                raise value.mistake(f"This block gives {key} twice. Keep one of them.")
            seen.add(key)

    def all(self, *keys: str) -> list[Passage]:
        return [value for key, value in self.entries if key in keys]

    def needs(self, key: str) -> list[Passage]:
        if values := [value for value in self.all(key) if value.text]:
            return values
        raise self.fence.mistake(f"A {self.fence.text} needs a line that begins with `{key}:`. Add one.")
