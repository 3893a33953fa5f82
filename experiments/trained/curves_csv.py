"""Runs' curves as one table for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..training.recipe import Recipe
from ..training.run import Progress

MEASURES = ["step", "images", "seconds", "loss", "validation_accuracy"]
SETTINGS = [name for name in Recipe.model_fields if name not in ("epochs", "steps")]


def curves_csv(*runs: Progress, numbers: Sequence[int] = ()) -> str:
    """One row for each run and step at which something was measured. What was not measured is left empty."""
    text = io.StringIO()
    table = csv.DictWriter(text, ["run", *MEASURES, *SETTINGS])
    table.writeheader()
    for number, run in zip(numbers or range(1, len(runs) + 1), runs, strict=True):
        settings = {name: _as_cell(getattr(run.recipe, name)) for name in SETTINGS}
        table.writerows({"run": number, **measures, **settings} for measures in _measures(run))
    return text.getvalue()


def _measures(run: Progress) -> Iterator[dict[str, Any]]:
    curves: list[tuple[str, Iterable[int], Iterable[float]]] = [
        ("images", run.loss_steps, run.loss_images.round().astype(int)),
        ("seconds", run.loss_steps, run.loss_seconds.round(6)),
        ("loss", run.loss_steps, run.loss),
        ("validation_accuracy", run.validation_steps, run.validation_accuracy),
    ]
    rows: dict[int, dict[str, Any]] = {}
    for name, steps, values in curves:
        for step, value in zip(steps, values, strict=True):
            rows.setdefault(step, {"step": step})[name] = value
    return (rows[step] for step in sorted(rows))


def _as_cell(setting: object) -> object:
    """A spreadsheet would take text that starts like a formula for one."""
    if not isinstance(setting, str):
        return setting
    text = " ".join(setting.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
