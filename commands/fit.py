"""Train a small network on a table, or on a built-in data set."""

import argparse
import math
from typing import TYPE_CHECKING

from .output import print_json, print_table

if TYPE_CHECKING:
    from ..experiments.fitting.fit import Fit, Fitted

CHOICES = {
    "task": "classification or regression; by default a text target means the first and a number the second",
    "loss": "cross-entropy or squared; by default it follows the task",
    "model": "the hidden layers, such as mlp:12,12",
    "activation": "such as tanh, sigmoid or relu",
    "scaling": "of the inputs: standardised, normalised to [-1, 1], or raw",
    "steps": "the most that a run may take; each uses every training row",
    "budget": "the most evaluations that a run may make",
    "goal": "an error E at which a run ends",
    "box": "global methods search the weights from -BOX to BOX",
    "seed": "decides the first weights and the held-out rows",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", help="a CSV, TSV or xlsx file, or one of xor, circles, spirals and curve")
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument("--ignore", action="append", metavar="COLUMN", help="a column that is no input")
    parser.add_argument(
        "--optimizer", action="append", default=[], metavar="SPEC",
        help="such as lm or adam:eta=0.01; repeat it for a race from the same weights",
    )  # fmt: skip
    for name, text in CHOICES.items():
        parser.add_argument(f"--{name}", help=text)


def run(options: argparse.Namespace) -> None:
    from ..experiments.fitting.fit import fit

    choices = {name: getattr(options, name) for name in [*CHOICES, "ignore"]}
    result = fit(options.data, options.target, options.optimizer, **choices)
    if options.json:
        print_json(**result.as_dict())
        return
    print_table(["What was read", ""], _account(result))
    print()
    measure = "accuracy" if result.examples.classes else "RMS error"
    headers = ["Optimizer", "Steps", "Evaluations", "Final E", f"Training {measure}", "Held out", "Verdict"]
    print_table(headers, map(_row, result))


def _account(result: "Fit") -> list[tuple[str, str]]:
    examples, objective = result.examples, result.contest.objective
    kinds = {column.name: column.kind for column in result.table.columns} if result.table else {}
    trained, held = len(examples.training.y), len(examples.held_out.y)
    classes = f" into {', '.join(examples.classes)}" if examples.classes else ""
    rows = [
        ("Rows", f"{result.rows:,}: {trained:,} to train on, {held:,} held out"),
        ("Inputs", ", ".join(f"{name} ({kinds.get(name, 'number')})" for name in result.inputs)),
        ("Target", f"{examples.target}: {examples.task}{classes}"),
        ("Network", f"{'-'.join(map(str, objective.network.widths))}, {objective.loss} loss"),
        *(("Note", note) for note in result.notes),
    ]
    # A table's text must not reach the terminal as control codes.
    return [(what, "".join(sign if sign.isprintable() else " " for sign in text)) for what, text in rows]


def _row(run: "Fitted") -> list[object]:
    accuracies, errors = [run.train_accuracy, run.test_accuracy], [run.train_error, run.test_error]
    scores = [
        "none" if math.isnan(score) else format(score, style)
        for style, pair in ((".1%", accuracies), (".4g", errors))
        for score in pair
        if score is not None
    ]
    return [run.optimizer, run.steps, run.evaluations, f"{run.loss[-1]:.6g}", *scores, run.message]
