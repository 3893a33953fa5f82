"""Find the names and the cases in a grid, among titles, units, totals and footnotes."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, quoted
from ...wording import counted
from .file import Grid
from .numbers import Readings, read_numbers

TOP_ROWS = 200  # the names are looked for among these
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|mean|average):?", re.IGNORECASE)


class Layout(NamedTuple):
    names: list[str]  # empty where a column has none
    rows: np.ndarray  # of the grid
    notes: list[str]


def lines_text(lines: np.ndarray) -> str:
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines[:5]))}{more}"


def find_layout(grid: Grid) -> Layout:
    filled = np.sum([np.asarray(pc.not_equal(column, "")) for column in grid.columns], axis=0)
    if filled.max() < 2:
        raise InputError(
            "The table has one column, and needs an input and a target. "
            "Separate the columns with commas, semicolons or tabs."
        )
    header, first = _find_top(grid, filled)
    rows = np.arange(len(filled))
    reasons = {"above the table's first row": (rows < first) & (rows != header)}
    remark = (filled == 1) & np.asarray(pc.starts_with(grid.columns[0], "#"))
    reasons["a comment"] = remark & (rows >= first)
    reasons["a total or a footnote"] = (rows >= _find_end(grid, filled, first)) & ~remark
    if header is None:
        names, notes = [""] * len(grid.columns), ["No row has names, so the columns are numbered."]
    else:
        names, notes = [" ".join(name.split()) for name in grid.row(header)], []
        same = [np.asarray(pc.equal(column, column[header])) for column in grid.columns]
        reasons["the names again"] = np.all(same, axis=0) & (rows >= first)

    notes += [f"Left out {lines_text(grid.lines[out])}: {why}." for why, out in reasons.items() if out.any()]
    cases = rows[~np.any(list(reasons.values()), axis=0) & (rows != header)]
    if not len(cases):
        raise InputError("The table has names but no rows under them. Add a row for each case.")
    if grid.separator:
        _require_even_rows(grid, cases, first if header is None else header, names)
    return Layout(names, cases, notes)


def _find_top(grid: Grid, filled: np.ndarray) -> tuple[int | None, int]:
    """The row of names, if there is one, and the first case."""
    top = filled[:TOP_ROWS]
    usual = max(Counter(top[top > 1]).items(), key=lambda pair: pair[0] * pair[1], default=(2, 0))[0]
    full = np.flatnonzero(filled > usual / 2)
    readings = [read_numbers(column[full[0] : full[0] + TOP_ROWS]) for column in grid.columns]
    numeric = [reading for reading in readings if reading.mostly_numbers]
    if not numeric:
        return int(full[0]), int(full[0]) + 1
    with_numbers = full[0] + np.flatnonzero(np.any([reading.is_number for reading in numeric], axis=0))
    first = int(min(np.intersect1d(full, with_numbers), default=full[0]))

    if len(above := full[full < first]):
        # Of equally full rows, details of an export stand before a gap, and units after the names.
        fullest = above[filled[above] == filled[above].max()]
        after_gaps = grid.lines[fullest] - fullest
        return int(fullest[after_gaps.argmax()]), first
    return (first, first + 1) if _holds_names(grid, first, readings) else (None, first)


def _holds_names(grid: Grid, row: int, readings: list[Readings]) -> bool:
    """Some names are numbers, such as years, or the 0, 1, 2 that pandas writes."""
    cells = grid.row(row)
    for cell, column, reading in zip(cells, grid.columns, readings, strict=True):
        if reading.mostly_numbers:
            stands_out = not (reading.is_number[0] or reading.missing[0])
        else:
            counts = Counter(column[row:][:TOP_ROWS].to_pylist())
            stands_out = [label for label, count in counts.items() if count == 1] == [cell]
        if stands_out:
            return True
    return [cell for cell in cells if cell][:3] == ["0", "1", "2"]


def _find_end(grid: Grid, filled: np.ndarray, first: int) -> int:
    """The row after the last case."""
    end = len(filled)
    while end > max(first, len(filled) - 20):
        place, word = next((place, cell) for place, cell in enumerate(grid.row(end - 1)) if cell)
        is_unique = pc.sum(pc.equal(grid.columns[place], word)).as_py() == 1
        is_footnote = filled[end - 1] == 1 and place == 0 and not word.lstrip("+-.")[:1].isdigit()
        if not (is_footnote or (is_unique and _TOTAL.fullmatch(word))):
            break
        end -= 1
    return end


def _require_even_rows(grid: Grid, cases: np.ndarray, model: int, names: list[str]) -> None:
    """A cell too many or too few would shift values into the wrong columns. Empty last ones are fine."""
    wanted = max(place for place, cell in enumerate(grid.row(model), start=1) if cell)
    uneven = grid.lengths[cases] < wanted
    for column in grid.columns[grid.lengths[model] :]:
        uneven |= np.asarray(pc.not_equal(column, ""))[cases]
    if uneven.any():
        row = cases[uneven.argmax()]
        length, line = grid.lengths[row], grid.lines[row]
        counts = f"Line {line} has {counted(length, 'cell')}, not {grid.lengths[model]}"
        if length < wanted:
            name = quoted(names[length]) if names[length] else length + 1
            raise InputError(f"{counts}: it ends before column {name}. Complete the line, or delete it.")
        raise InputError(
            f"{counts}: column {grid.lengths[model] + 1} is one too many. "
            "Put quotation marks around a cell that holds the separator, or name the column."
        )
