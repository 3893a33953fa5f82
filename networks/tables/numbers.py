"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, −3, 12 kg or $4."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

LARGEST = 1e100  # its square is still finite

_MISSING = r"(?i)^(|na|n/a|#n/a|nan|null|\?|-+|–|—|\.)$"
_UNIT = (
    r"^(?P<before>[$€£¥]?) ?(?P<number>[-+]?[\d.,' ]*\d(?:[eE][-+]?\d+)?) ?"
    r"(?P<after>[%°$€£¥\pL][\pL/]{0,7})?$"
)


def _pattern(mark: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands} ']\d{{3}})+)"
    return rf"^[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"


_THOUSANDS = {".": ",", ",": "."}
_PATTERNS = {mark: _pattern(mark, thousands) for mark, thousands in _THOUSANDS.items()}


class Readings(NamedTuple):
    """A column's cells as numbers, with NaN for a cell that is none."""

    by_mark: dict[str, np.ndarray]  # with a decimal point, and with a decimal comma
    missing: np.ndarray
    unit: str

    @property
    def is_number(self) -> np.ndarray:
        return ~np.isnan(self.by_mark["."]) | ~np.isnan(self.by_mark[","])

    @property
    def mostly_numbers(self) -> bool:
        return bool(self.is_number.sum() >= max(1, (~self.missing).sum() / 2))

    @property
    def evident_mark(self) -> str:
        """The decimal mark that reads more of the cells, or nothing if both do equally well."""
        point, comma = (np.isnan(self.by_mark[mark]).sum() for mark in ".,")
        return "." if point < comma else "," if comma < point else ""


def read_numbers(cells: pa.Array) -> Readings:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    missing = np.asarray(pc.match_substring_regex(cells, _MISSING))
    plain = Readings(_read_both_ways(cells), missing, "")
    if plain.mostly_numbers:
        return plain
    parts = pc.extract_regex(cells, _UNIT).flatten()
    units = pc.unique(pc.binary_join_element_wise(parts[0], parts[2], "").drop_null()).to_pylist()
    units = [unit for unit in units if unit]
    return Readings(_read_both_ways(parts[1].fill_null("")), missing, units[0]) if len(units) == 1 else plain


def _read_both_ways(cells: pa.Array) -> dict[str, np.ndarray]:
    return {mark: _read(cells, mark) for mark in _PATTERNS}


def _read(cells: pa.Array, mark: str) -> np.ndarray:
    numbers = pc.if_else(pc.match_substring_regex(cells, _PATTERNS[mark]), cells, "nan")
    for old, new in ((_THOUSANDS[mark], ""), (" ", ""), ("'", ""), (mark, ".")):
        numbers = pc.replace_substring(numbers, old, new)
    values = np.asarray(numbers.cast(pa.float64()))
    return np.where(np.abs(values) <= LARGEST, values, np.nan)
