"""Runs' paths as one table for a spreadsheet."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.csv

if TYPE_CHECKING:
    from ..race import Run


def paths_csv(runs: Mapping[int, "Run"]) -> bytes:
    """One row for each point of each numbered run.

    A run is named by its rule's own spelling, so no cell holds text that a user typed, let alone a formula.
    """
    file = io.BytesIO()
    # Arrow formats the numbers without holding the GIL, so other people's sliders go on meanwhile.
    pyarrow.csv.write_csv(pa.concat_tables([_rows(number, run) for number, run in runs.items()]), file)
    return file.getvalue()


def _rows(number: int, run: "Run") -> pa.Table:
    count = run.steps + 1
    numbers = {"x": run.path[:, 0], "y": run.path[:, 1], "E": run.loss}
    return pa.table(
        {
            "run": np.full(count, number),
            "optimizer": pa.repeat(run.rule.spelled(), count),
            "step": np.arange(count),
            "evaluations": run.descent["evaluations"][:count].astype(np.int64),
            # A spreadsheet would read -inf as a formula, so such a cell stays empty.
            **{name: pa.array(values, mask=~np.isfinite(values)) for name, values in numbers.items()},
            "status": pa.repeat(run.status, count),
        }
    )
