"""What commands print: strict JSON for programs, or a table and a progress bar for people."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, TaskProgressColumn, TextColumn
from rich.table import Column, Table


def print_json(runs: list[dict[str, Any]], **shared: Any) -> None:
    sys.stdout.buffer.write(to_json({**shared, "runs": runs}, inf_nan_mode="null") + b"\n")


def print_notes(notes: Iterable[str]) -> None:
    """On standard error, which keeps them out of a pipe."""
    for note in notes:
        print(note, file=sys.stderr)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(
        *(Column(header, overflow="fold") for header in headers), box=box.SIMPLE_HEAD, show_edge=False
    )
    for row in rows:
        table.add_row(*map(str, row))
    # In a pipe, each row stays on one line.
    width = None if sys.stdout.isatty() else 1000
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


def progress_bar(clock: ProgressColumn) -> Progress:
    """On standard error, and only in a terminal."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), clock
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
