"""What commands print on standard output: strict JSON for programs, or a table for people."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Column, Table


def print_json(runs: list[dict[str, Any]]) -> None:
    sys.stdout.buffer.write(to_json({"runs": runs}, inf_nan_mode="null") + b"\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(
        *(Column(header, overflow="fold") for header in headers), box=box.SIMPLE_HEAD, show_edge=False
    )
    for row in rows:
        table.add_row(*map(str, row))
    # In a pipe, each row stays on one line.
    Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1000).print(
        table
    )
