"""Runs' paths as one table for a spreadsheet."""

import csv
import io
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ...pace import give_way

if TYPE_CHECKING:
    from ..race import Run

COLUMNS = ["run", "optimizer", "step", "evaluations", "x", "y", "E", "status"]
ROWS_AT_ONCE = 1000


def paths_csv(runs: Mapping[int, "Run"]) -> str:
    """One row for each point of each numbered run.

    A run is named by its rule's own spelling, so no cell holds text that a user typed, let alone a formula.
    """
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(COLUMNS)
    for number, run in runs.items():
        name, spent = run.rule.spelled(), run.descent["evaluations"]
        for step, point in enumerate(np.column_stack([run.path, run.loss]).tolist()):
            if step % ROWS_AT_ONCE == 0:
                give_way()
            # A spreadsheet would read -inf as a formula.
            cells = (value if math.isfinite(value) else "" for value in point)
            table.writerow([number, name, step, int(spent[step]), *cells, run.status])
    return text.getvalue()
