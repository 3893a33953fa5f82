"""From the bytes of a CSV, TSV or xlsx file to rows of text, within the limits on size."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, quoted
from ...files import decode

MAX_BYTES = 64_000_000
MAX_UNPACKED_BYTES = 160_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 6_000_000

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
END = "\0"  # which no text holds
SAVE_AS = "Save the table as CSV, TSV or xlsx."

Row = tuple[int, list[str]]  # with its line in the file


class Grid(NamedTuple):
    """Every row that is not blank. A row that ends early has empty cells."""

    columns: list[pa.Array]
    lines: np.ndarray
    lengths: np.ndarray  # how many cells each row really has
    separator: str  # empty for a workbook
    notes: list[str]

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]


def too_large(limit: str) -> InputError:
    return InputError(f"The table is too large: the limit is {limit}. Keep a sample of its rows or columns.")


def require_small_enough(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large(f"{MAX_BYTES // 10**6} MB")


def read_grid(data: bytes) -> Grid:
    require_small_enough(len(data))
    grid = _read_workbook(data) if data.startswith(b"PK\x03\x04") else _read_text(data)
    if not len(grid.lines):
        raise InputError("The file is empty. Give a table with a row of names and then a row for each case.")
    return grid


def _read_text(data: bytes) -> Grid:
    if (decoded := decode(data)) is None:
        raise InputError(f"The file is neither text nor an xlsx workbook. {SAVE_AS}")
    # The hint that Excel reads on a first line is blanked, which keeps the lines' numbers.
    text = re.sub(r'^"?sep=.+?(?=[\r\n])', "", str(decoded), count=1)
    separator = max(SEPARATORS, key=lambda separator: _evenness(text[:200_000], separator))
    note = f"Read as {decoded.encoding.replace('_', '-').upper()} text with {SEPARATORS[separator]}."
    return _gather(_split(text, separator), separator, [note])


def _split(text: str, separator: str) -> Iterator[Row]:
    # A quotation mark that never closes swallows the rest of the file, and with it this last line.
    lines = chain(io.StringIO(text, newline=None), ["\n", END])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} has a quotation mark that is never closed, or a cell far too long. Correct it."
        ) from None


def _evenness(sample: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for _, cells in islice(_split(sample, separator), 200):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)


def _read_workbook(data: bytes) -> Grid:
    """The fullest sheet."""
    from openpyxl import load_workbook  # it takes a fifth of a second, which CSV files need not wait for

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise too_large(f"{MAX_UNPACKED_BYTES // 10**6} MB for a workbook once it is unpacked")
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            sheets = ((sheet.title, _gather(_sheet_rows(sheet), "", [])) for sheet in book.worksheets)
            title, grid = max(sheets, key=lambda pair: len(pair[1].lines) * len(pair[1].columns))
            others = [quoted(name) for name in book.sheetnames if name != title]
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise
        raise InputError(f"The file is a damaged workbook, or another kind of archive. {SAVE_AS}") from None
    left_out = f" Left out, as smaller: {', '.join(others[:10])}." if others else ""
    return grid._replace(notes=[f"Read the sheet {quoted(title)}.{left_out}"])


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield line, ["" if value is None else str(value) for value in values]


def _gather(rows: Iterable[Row], separator: str, notes: list[str]) -> Grid:
    """Python's strings take ten times the room of Arrow's, so only a few are kept at a time."""
    chunks, waiting, lines, lengths, width = [], [], list[int](), [], 0
    for line, cells in rows:
        if line > 4 * MAX_ROWS or len(lines) > MAX_ROWS:
            raise too_large(f"{MAX_ROWS:,} rows")
        if len(cells) > MAX_COLUMNS:
            raise too_large(f"{MAX_COLUMNS:,} columns, and line {line} has {len(cells):,}")
        if not "".join(cells).strip():
            continue
        width = max(width, len(cells))
        if len(lines) * width > MAX_CELLS:
            raise too_large(f"{MAX_CELLS:,} cells")
        lines.append(line)
        lengths.append(len(cells))
        waiting += cells
        if len(waiting) > 20_000:
            chunks.append(pa.array(waiting, pa.string()))
            waiting = []
    flat = pc.utf8_trim_whitespace(pa.concat_arrays([*chunks, pa.array([*waiting, ""], pa.string())]))
    counts = np.array(lengths, int)
    starts, empty = np.cumsum(counts) - counts, len(flat) - 1
    columns = [flat.take(np.where(place < counts, starts + place, empty)) for place in range(width)]
    return Grid(columns, np.array(lines, int), counts, separator, notes)
