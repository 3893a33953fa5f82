"""Reading a table and training for one epoch, at 10,000 and 100,000 rows: both should grow linearly.

Run `python -m benchmarks.tables`. Each measurement has a process of its own, so that its memory is its own.
"""

import csv
import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil
from openpyxl import Workbook

from errorscape.commands.output import print_table
from errorscape.experiments.fitting.recipe import COMMAND_ROOM, FitRecipe, prepare
from errorscape.experiments.fitting.run import Learner
from errorscape.networks.tables.table import open_table

SIZES = (10_000, 100_000)
WARM_UP_ROWS = 1_000
INPUTS = 10
SLACK = 1.5  # growth beyond this many times that of the rows is not linear
RECIPE = FitRecipe(target="y", optimizers=("adam", "lm"), steps=1)


def write_table(path: Path, rows: int) -> None:
    x = np.random.default_rng(0).normal(size=(rows, INPUTS))
    names = [*(f"x{place}" for place in range(INPUTS)), "y"]
    cells = [names, *np.column_stack([x, np.sin(x).sum(axis=1)]).round(4).tolist()]
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(cells)
        return
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in cells:
        sheet.append(row)
    book.save(path)


def read_and_train(path: Path) -> dict[str, float]:
    began = perf_counter()
    contest, rules = prepare(open_table(path), RECIPE)
    figures = {"reading, ms": 1e3 * (perf_counter() - began)}
    for rule in rules:
        seconds = min(Learner(contest, rule, 0, COMMAND_ROOM).finish().seconds for _ in range(5))
        figures[f"{rule.name} epoch, ms"] = 1e3 * seconds
    return figures


def measure(warm_up: Path, path: Path) -> dict[str, float]:
    """The memory is the process's peak over what it held after a small table had loaded every library."""
    read_and_train(warm_up)
    process, done = psutil.Process(), threading.Event()
    held = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.005):
            held.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    try:
        return read_and_train(path) | {"peak memory, MB": (max(held) - held[0]) / 1e6}
    finally:
        done.set()


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("csv", "xlsx"):
            paths = {size: Path(folder, f"{size}.{kind}") for size in (WARM_UP_ROWS, *SIZES)}
            for size, path in paths.items():
                write_table(path, size)
            command = [sys.executable, "-m", "benchmarks.tables", str(paths[WARM_UP_ROWS])]
            small, large = (json.loads(subprocess.check_output([*command, paths[size]])) for size in SIZES)
            for name in small:
                growth = large[name] / small[name]
                verdict = "met" if growth <= SLACK * SIZES[1] / SIZES[0] else "MISSED"
                rows.append(
                    [kind, name, f"{small[name]:.1f}", f"{large[name]:.1f}", f"{growth:.1f}×", verdict]
                )
    print_table(["File", "Measure", *(f"{size:,} rows" for size in SIZES), "Growth", "Linear"], rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(*map(Path, sys.argv[1:]))))
    else:
        main()
