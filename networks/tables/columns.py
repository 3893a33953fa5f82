"""Decide whether a column holds numbers or text, and read it so."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, quoted
from .numbers import Readings


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["number", "text"]
    values: np.ndarray  # numbers, or places in `labels`; NaN where a cell is missing
    labels: tuple[str, ...] = ()
    note: str = ""  # how its cells were changed in the reading
    doubt: str = ""  # why cells that look like numbers could not all be read so

    def require_clear(self) -> None:
        if self.doubt:
            raise InputError(self.doubt)


def folded(text: str) -> str:
    """What is left of a label or a name when letter case, stray spaces and a full stop do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def read_column(name: str, cells: pa.Array, readings: Readings, lines: np.ndarray, usual_mark: str) -> Column:
    """`usual_mark` is the file's decimal mark, or empty if nothing shows it."""
    if not readings.mostly_numbers:
        return _read_text(name, cells, readings.missing)

    def doubtful(where: np.ndarray, complaint: str) -> Column:
        row = int(where.argmax())
        doubt = f"Line {lines[row]}, column {quoted(name)}: {quoted(cells[row].as_py())} {complaint}"
        return replace(_read_text(name, cells, readings.missing), doubt=doubt)

    mark = readings.evident_mark or usual_mark
    values = readings.by_mark[mark or "."]
    if (unread := np.isnan(values) & ~readings.missing).any():
        return doubtful(unread, "is not a number like the others. Correct it, or leave the column out.")
    if not mark and (differs := (values != readings.by_mark[","]) & ~readings.missing).any():
        return doubtful(
            differs, "could have decimals or thousands. Remove the mark, or add a 0 after the decimals."
        )
    note = f"Read {quoted(name)} as numbers, without their {quoted(readings.unit)}." if readings.unit else ""
    return Column(name, "number", values, note=note)


def _read_text(name: str, cells: pa.Array, missing: np.ndarray) -> Column:
    encoded = pc.dictionary_encode(cells.filter(~missing))
    spellings, codes = encoded.dictionary.to_pylist(), np.asarray(encoded.indices)
    keys = [folded(spelling) for spelling in spellings]
    commonest: dict[str, str] = {}
    for place in np.argsort(-np.bincount(codes), kind="stable"):
        commonest.setdefault(keys[place], spellings[place])
    places = {key: place for place, key in enumerate(sorted(commonest))}

    values = np.full(len(cells), np.nan)
    values[~missing] = np.array([places[key] for key in keys])[codes]
    respelled = [
        f"{quoted(spelling)} as {quoted(commonest[key])}"
        for spelling, key in zip(spellings, keys, strict=True)
        if spelling != commonest[key]
    ]
    more = f" and {len(respelled) - 5:,} more like them" if len(respelled) > 5 else ""
    note = f"In {quoted(name)}, read {', '.join(respelled[:5])}{more}." if respelled else ""
    return Column(name, "text", values, tuple(commonest[key] for key in places), note)
