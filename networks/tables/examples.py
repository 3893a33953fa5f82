"""Choose a table's target and inputs, and hold some of its rows out."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError, quoted
from ...wording import counted
from ..examples import Examples, Rows
from .columns import Column
from .file import MAX_CELLS, too_large
from .layout import lines_text
from .table import Table

HELD_OUT_EVERY = 5
MAX_CLASSES = 50
MAX_CATEGORIES = 30


def examples_from(
    table: Table,
    target_name: str,
    task: str | None = None,
    ignore: Sequence[str] = (),
    scaling: str = "standardised",
    seed: int = 0,
) -> Examples:
    target = table.column(target_name)
    is_classification = _is_classification(target, task, table)
    inputs, notes = _choose_inputs(table, target, {table.column(name).name for name in ignore})
    complete, gaps = table.complete_rows([*inputs, target])
    if complete.sum() < 2:
        raise InputError(f"Training needs two complete rows or more. {' '.join(gaps[:3])}".strip())
    if complete.sum() * sum(len(column.labels) or 1 for column in inputs) > MAX_CELLS:
        raise too_large(f"{MAX_CELLS:,} cells, once each label of a text column has a column of its own")

    features = [feature for column in inputs for feature in _features(column, complete)]
    x, y = np.column_stack([values for _, values in features]), target.values[complete]
    classes: tuple[str, ...] = ()
    if is_classification:
        classes, y = _classes(target, y)
        for lone in np.flatnonzero(np.bincount(y) == 1)[:5]:
            where = lines_text(table.lines[complete][y == lone])
            notes.append(f"The class {quoted(classes[lone])} has one row only, on {where}. Is it misspelled?")
    held = _held_out(y if classes else np.zeros(len(y), int), seed)
    return Examples(
        Rows(x[~held], y[~held]),
        Rows(x[held], y[held]),
        features=tuple(name for name, _ in features),
        target=target.name,
        classes=classes,
        scaling=scaling,
        inputs=tuple(column.name for column in inputs),
        notes=(*notes, *gaps),
    )


def _is_classification(target: Column, task: str | None, table: Table) -> bool:
    if task != "classification":
        target.require_clear()
    if task == "regression" and target.kind == "text":
        row = np.isfinite(target.values).argmax()
        raise InputError(
            f"Regression needs numbers, but line {table.lines[row]}, column {quoted(target.name)} holds "
            f"{quoted(target.labels[int(target.values[row])])}. Choose classification, or another target."
        )
    return task == "classification" or target.kind == "text"


def _choose_inputs(table: Table, target: Column, ignored: set[str]) -> tuple[list[Column], list[str]]:
    inputs, notes = [], []
    for column in table.columns:
        if column is target:
            continue
        if reason := "it was asked for" if column.name in ignored else _unfit(column):
            notes.append(f"Left out {quoted(column.name)}: {reason}.")
            continue
        inputs.append(column)
        if column.labels:
            labels = counted(len(column.labels), "label")
            notes.append(f"{quoted(column.name)} is text, so each of its {labels} is an input of 0 or 1.")
    if not inputs:
        raise InputError(f"No column is left as an input. {' '.join(notes[:3])} Add a column of numbers.")
    return inputs, notes


def _unfit(column: Column) -> str:
    """Why a column makes no input, if it does not."""
    present = np.isfinite(column.values).sum()
    if present < len(column.values) / 2:
        return "most of its cells are empty"
    column.require_clear()
    if len(column.labels) == 1:
        return "it holds the same text in every row"
    if len(column.labels) > MAX_CATEGORIES or len(column.labels) == present > 2:
        return f"it is text with {len(column.labels):,} different values, too many to be categories"
    return ""


def _features(column: Column, rows: np.ndarray) -> list[tuple[str, np.ndarray]]:
    values = column.values[rows]
    if column.kind == "number":
        return [(column.name, values)]
    return [
        (f"{column.name} = {label}", 1.0 * (values == place)) for place, label in enumerate(column.labels)
    ]


def _classes(target: Column, values: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    found, places = np.unique(values, return_inverse=True)
    if not 2 <= len(found) <= MAX_CLASSES:
        other = "regression" if target.kind == "number" and len(found) > 1 else "another target"
        raise InputError(
            f"Classification needs from 2 to {MAX_CLASSES} classes, "
            f"and {quoted(target.name)} has {len(found):,}. Choose {other}."
        )
    return tuple(target.labels[int(value)] if target.labels else f"{value:.15g}" for value in found), places


def _held_out(groups: np.ndarray, seed: int) -> np.ndarray:
    """Every fifth row of each class, in a random order."""
    order = np.random.default_rng(seed).permutation(len(groups))
    held = np.zeros(len(groups), bool)
    for group in np.unique(groups):
        held[order[groups[order] == group][HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]] = True
    return held
