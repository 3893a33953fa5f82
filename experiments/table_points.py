"""Two columns of a table as the points of a surface."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..context import bound
from ..errors import InputError, quoted
from ..networks.tables.columns import Column
from ..networks.tables.table import Table, open_table
from ..pace import give_way
from ..surfaces import DataSurface
from ..surfaces.cases import MAX_ROWS, Points
from ..surfaces.neurons import Neuron
from .points import LARGEST

SECONDS_A_ROW = 2e-8  # roughly, to pick a table's points

TableFinder = Callable[[str], Table]

_finder: ContextVar[TableFinder | None] = ContextVar("table finder", default=None)


class MissingTable(InputError):
    """The scene is sound, but its table is not at hand."""


class TablePoints(NamedTuple):
    points: Points
    titles: tuple[str, str]
    notes: list[str]  # on whatever was left out or recoded


def tables_from(finder: TableFinder) -> AbstractContextManager[None]:
    """A scene only names its table. Whoever opens the scene says whose uploads may be searched for it."""
    return bound(_finder, finder)


def find_table(name: Path | str) -> Table:
    if isinstance(name, Path):
        return open_table(name)
    try:
        if finder := _finder.get():
            return finder(name)
        raise InputError("The data is missing: no upload has that id. For a file, give a pathlib.Path.")
    except InputError as error:
        raise MissingTable(str(error)) from None


def table_points(table: Table, input_name: str, target_name: str, surface: DataSurface) -> TablePoints:
    if not isinstance(surface, Neuron):
        raise InputError(f"{surface.name} cannot take a table. Choose linear-neuron or sigmoid-neuron.")
    give_way(SECONDS_A_ROW * len(table.lines))
    given, wanted = table.column(input_name), table.column(target_name)
    for column in (given, wanted):
        column.require_clear()
    if given.kind == "text":
        raise InputError(f"The input {quoted(given.name)} is text. Choose a column of numbers.")
    targets, title, recoding = _targets(wanted)
    complete, gaps = table.complete_rows([given, wanted])
    rows = np.flatnonzero(complete)
    if not len(rows):
        raise InputError(f"No row has both {quoted(given.name)} and {quoted(wanted.name)}. Choose others.")
    rows, thinning = _thinned(rows, table)
    points = np.column_stack([given.values[rows], targets[rows]])
    if np.abs(points).max() > LARGEST:
        raise InputError(f"A surface takes values up to {LARGEST:g}. Use larger units in the table.")
    return TablePoints(tuple(map(tuple, points.tolist())), (given.name, title), [*thinning, *recoding, *gaps])


def _targets(column: Column) -> tuple[np.ndarray, str, list[str]]:
    if column.kind == "number":
        return column.values, column.name, []
    label = column.labels[-1]
    note = f"The target is 1 for {quoted(label)}, and 0 for any other {quoted(column.name)}."
    return 1.0 * (column.values == len(column.labels) - 1), f"is {label}", [note]


def _thinned(rows: np.ndarray, table: Table) -> tuple[np.ndarray, list[str]]:
    """Evenly spread, since tables are often sorted."""
    stride = -(-len(rows) // MAX_ROWS)
    if stride == 1:
        return rows, []
    kept = rows[::stride]
    first, second, last = table.lines[kept[[0, 1, -1]]]
    return kept, [
        f"Using {len(kept)} of {len(rows):,} complete rows, one in every {stride:,}: "
        f"lines {first:,}, {second:,}, …, {last:,}."
    ]
