"""Train LeNet-5 in the eight ways of a published study, and check its findings."""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import TimeElapsedColumn

from ..errors import InputError, validated
from .output import print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ..experiments.study.files import Study, Tuning
    from ..experiments.study.table import Line
    from ..experiments.study.tuning import Watcher
    from ..experiments.training import run as training_run

HEADERS = ("Optimizer", "Batch", "Loss", "Published", "Test accuracy", "Published", "Seconds", "Published")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--steps", help="steps a row (default: 60000); 3000 is the short version")
    parser.add_argument(
        "--seeds", help="run every row from this many seeds, to measure the spread (default: 1)"
    )
    parser.add_argument("--out", metavar="DIR", help="keep each finished run here, and resume from it")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--literal", action="store_true", help="use the study's own step size, 1e-6")
    kind.add_argument(
        "--tune", action="store_true", help="choose the step sizes again, on validation images, for --out"
    )
    parser.add_argument("--row", metavar="NAME", help="with --tune: this row alone, such as nag")


def run(options: argparse.Namespace) -> None:
    from ..experiments.study.study import Plan, study
    from ..experiments.study.tuning import tune, tune_row

    given = {name: getattr(options, name) for name in Plan.model_fields}
    plan = validated(Plan, {name: value for name, value in given.items() if value is not None})
    out = Path(options.out) if options.out else None
    if options.tune and plan.seeds > 1:
        raise InputError("Tuning uses one seed. Leave out --seeds.")
    if options.row and not options.tune:
        raise InputError("Only tuning takes a single row. Add --tune, or leave out --row.")
    if options.tune:
        with _watching(out) as watch:
            tuning = (partial(tune_row, options.row) if options.row else tune)(plan.steps, out, watch)
        _print_tuning(tuning, options.json)
    else:
        with _watching(out) as watch:
            results = study(**dict(plan), out=out, watch=watch)
        _print_study(results, options.json)


@contextmanager
def _watching(out: Path | None) -> Iterator["Watcher"]:
    with progress_bar(TimeElapsedColumn()) as bar:
        task = bar.add_task("Getting ready", total=1)

        def watch(finished: int, total: int, current: "training_run.Progress") -> None:
            share = (finished + current.steps / current.recipe.total_steps) / total
            bar.update(
                task, completed=share, description=f"{finished + 1}/{total} {current.recipe.optimizer}"
            )

        try:
            yield watch
        except KeyboardInterrupt:
            bar.stop()
            kept = (
                f"Finished runs are in {out}: the same command resumes."
                if out
                else "--out keeps finished runs."
            )
            print(f"errorscape: Interrupted. {kept}", file=sys.stderr)
            raise


def _print_tuning(tuning: "Tuning", as_json: bool) -> None:
    from ..experiments.study.tuning import winners

    best = winners(tuning)
    trials = [(trial, best[trial.row] == (trial.optimizer, trial.batch)) for trial in tuning.trials]
    if as_json:
        print_json([{**trial.model_dump(), "chosen": chosen} for trial, chosen in trials])
        return
    rows = [
        (trial.row, trial.optimizer, trial.batch, f"{trial.validation_accuracy:.2%}", "chosen" * chosen)
        for trial, chosen in trials
    ]
    print_table(("Row", "Optimizer", "Batch", "Validation accuracy", ""), rows)


def _print_study(study: "Study", as_json: bool) -> None:
    from ..experiments.study import signs as study_signs
    from ..experiments.study.findings import OUTCOME_WORDS, findings
    from ..experiments.study.table import lines, remarks

    if as_json:
        print_json([run.model_dump() for run in study.runs])
        return
    print_table(HEADERS, map(_row, lines(study).values()))
    paragraphs = [f"{study.command}, on {study.hardware}.", *remarks(study)]
    paragraphs += [
        f"{claim}? {OUTCOME_WORDS[outcome]}. {evidence}" for claim, outcome, evidence in findings(study)
    ]
    if study.signs:
        paragraphs += study_signs.explain_signs(study.signs)
    for paragraph in paragraphs:
        print(f"\n{textwrap.fill(paragraph, 100)}")
    if study.signs:
        print()
        print_table(study_signs.HEADERS, study_signs.signs_table(study.signs))


def _row(line: "Line") -> tuple[object, ...]:
    from ..experiments.study.table import cells

    return line.runs[0].optimizer, line.runs[0].batch, *cells(line.key, line)
