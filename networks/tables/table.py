"""A user's table: typed columns, and an account of everything that was left out or changed."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, quoted, unknown
from ...files import read_up_to
from .columns import Column, folded, read_column
from .file import MAX_BYTES, read_grid
from .layout import find_layout, lines_text
from .numbers import Readings, read_numbers

LABELS_SHOWN = 12

_ALWAYS_AN_INDEX = re.compile(r"(?i:id|unnamed: 0|rownames?)")
_MAYBE_AN_INDEX = re.compile(
    r"(?i:|#|n[or]\.?|idx|index|row|row ?(num|number)|.*[ _.-]id|id[ _].*)|.*[a-z]I[dD]"
)


@dataclass(frozen=True)
class Table:
    name: str
    lines: np.ndarray  # of the file, one for each row
    columns: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        labels = sum(64 + len(label) for column in self.columns for label in column.labels)
        return self.lines.nbytes * (1 + len(self.columns)) + labels

    def column(self, name: str) -> Column:
        """By its name, in which letter case and the choice of spaces or underscores do not count."""
        for same in (str, folded, lambda text: re.sub(r"[ _-]", "", folded(text))):
            for column in self.columns:
                if same(column.name) == same(name):
                    return column
        raise unknown("column", name, [quoted(column.name) for column in self.columns[:40]])

    def complete_rows(self, columns: list[Column]) -> tuple[np.ndarray, list[str]]:
        """Which rows have a value in each of these columns, and a note on those that do not."""
        gaps = {column.name: np.isnan(column.values) for column in columns}
        notes = [
            f"Left out {lines_text(self.lines[gap])}: no value for {quoted(name)}."
            for name, gap in gaps.items()
            if gap.any()
        ]
        return ~np.any(list(gaps.values()), axis=0), notes

    def summary(self) -> dict[str, Any]:
        """What was read, as plain values."""
        columns = [_describe(column) for column in self.columns]
        return {"name": self.name, "rows": self.rows, "columns": columns, "notes": list(self.notes)}


def open_table(path: str | PathLike[str]) -> Table:
    return read_table(read_up_to(MAX_BYTES, path), Path(path).name)


def read_table(data: bytes, name: str = "table") -> Table:
    """Read a CSV, TSV or xlsx file. Its content decides which it is."""
    grid = read_grid(data)
    layout = find_layout(grid)
    lines, notes = grid.lines[layout.rows], [*grid.notes, *layout.notes]
    cells = [column.take(layout.rows) for column in grid.columns]
    readings = [read_numbers(column) for column in cells]
    mark = _usual_mark(readings, grid.separator)
    if mark == ",":
        notes.append("Read commas as decimal marks.")

    columns: dict[str, Column] = {}
    for place, (given, reading) in enumerate(zip(layout.names, readings, strict=True)):
        title = given or f"column {place + 1}"
        if title in columns:
            title = f"{given} (column {place + 1})"
            notes.append(f"Two columns are named {quoted(given)}, so one is now {quoted(title)}.")
        if reading.missing.all():
            notes += [f"Left out {quoted(title)}: it has no values."] if given else []
            continue
        column = read_column(title, cells[place], reading, lines, mark)
        if _is_an_index(given, column, has_names=any(layout.names)):
            notes.append(f"Left out {quoted(title)}: it numbers or names the rows.")
        else:
            columns[title] = column
            notes += [column.note] if column.note else []
    if len(columns) < 2:
        raise InputError(f"The table needs an input and a target column. {' '.join(notes)}")
    return Table(name, lines, tuple(columns.values()), tuple(notes))


def _usual_mark(readings: list[Readings], separator: str) -> str:
    """The decimal mark for a column such as 1.234 or 1,234, which does not show its own."""
    marks = {reading.evident_mark for reading in readings if reading.mostly_numbers} - {""}
    if not separator:
        return "."  # a workbook's own numbers always come with a point
    if marks:
        return marks.pop() if len(marks) == 1 else ""
    has_commas = any((abs(reading.by_mark[","]) < abs(reading.by_mark["."])).any() for reading in readings)
    return "" if has_commas or separator == ";" else "."


def _is_an_index(name: str, column: Column, has_names: bool) -> bool:
    if _ALWAYS_AN_INDEX.fullmatch(name):
        return True
    if not _MAYBE_AN_INDEX.fullmatch(name):
        return False
    values = column.values
    if not has_names:
        return column.kind == "number" and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return bool((values % 1 == 0).all()) and len(np.unique(values)) == len(values)


def _describe(column: Column) -> dict[str, Any]:
    present = column.values[~np.isnan(column.values)]
    about = {"name": column.name, "kind": column.kind, "missing": len(column.values) - len(present)}
    if column.kind == "number":
        return about | {"low": float(present.min()), "high": float(present.max())}
    counts = dict(zip(column.labels[:LABELS_SHOWN], np.bincount(present.astype(int)).tolist(), strict=False))
    return about | {"distinct": len(column.labels), "counts": counts, "doubt": column.doubt}
