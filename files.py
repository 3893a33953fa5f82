"""Users' files: read one of any size and in any encoding, and write one whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes

from .errors import InputError

ENCODINGS = ("utf_8", "utf_16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gbk", "cp949")


def read_up_to(limit: int, path: str | PathLike[str], shown_as: str | None = None) -> bytes:
    """At most one byte more than the limit, which is enough to tell that a file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot open '{shown_as or path}': {error.strerror}. Check the path.") from None


def decode(data: bytes, encodings: Sequence[str] = ENCODINGS) -> CharsetMatch | None:
    """The likeliest reading, whose `str` is the text. None if the bytes are not text."""
    # The readings come best first. Bytes are next to never valid UTF-8 by chance, so that one wins.
    readings = from_bytes(data, cp_isolation=list(encodings), threshold=1)
    best = max(readings, key=lambda reading: reading.encoding == "utf_8", default=None)
    return None if best is None or "\0" in str(best) else best


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """An interruption leaves the old file or the new one, never half of either."""
    draft = Path(f"{path}.{os.getpid()}.part")
    try:
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}. Choose another place.") from None
