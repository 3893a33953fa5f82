"""Race optimizers over a surface."""

import argparse
from pathlib import Path
from typing import Any

from .output import print_json, print_notes, print_table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scene", type=Path, metavar="FILE", help="a saved scene; other options replace its parts"
    )
    parser.add_argument("--surface", metavar="NAME", help="such as rosenbrock or valley:condition=100")
    parser.add_argument("--formula", metavar="TEXT", help="a typed E(x, y) in place of --surface")
    parser.add_argument(
        "--residual",
        action="append",
        default=[],
        metavar="TEXT",
        help="a typed residual r; E is the sum of r^2",
    )
    parser.add_argument("--domain", metavar="X0,X1,Y0,Y1", help="the frame of a typed surface")
    parser.add_argument("--points", metavar="U,T;U,T", help="the data of a surface such as linear-neuron")
    parser.add_argument("--table", type=Path, metavar="FILE", help="CSV, TSV or xlsx, in place of --points")
    parser.add_argument("--input", metavar="COLUMN", help="the table's input column")
    parser.add_argument("--target", metavar="COLUMN", help="the table's target column")
    parser.add_argument("--start", metavar="X,Y", help="default: the surface's own")
    parser.add_argument(
        "--optimizer", action="append", default=[], metavar="SPEC",
        help="such as momentum:eta=0.001,gamma=0.9; repeat it for a race",
    )  # fmt: skip
    parser.add_argument("--steps", type=int, metavar="N", help="the most steps that a run may take")
    parser.add_argument(
        "--budget", type=int, metavar="N", help="the most evaluations for each run; lifts the default steps"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="of the random numbers (default: 0)")


def scene_options(options: argparse.Namespace) -> dict[str, Any]:
    """The scene's options, apart from its optimizers, under the names that Python gives them."""
    from ..experiments.scene import Scene

    named = {**vars(options), "residuals": options.residual}
    return {key: value for key, value in named.items() if key in ("scene", *Scene.model_fields)}


def run(options: argparse.Namespace) -> None:
    from ..experiments.race import race

    runs = race(optimizers=options.optimizer, **scene_options(options))
    print_notes(runs.notes)
    if options.json:
        print_json([run.as_dict() for run in runs])
    else:
        rows = (
            [run.optimizer, run.steps, run.evaluations, f"{run.loss[-1]:.6g}", run.message] for run in runs
        )
        print_table(["Optimizer", "Steps", "Evaluations", "Final E", "Verdict"], rows)
