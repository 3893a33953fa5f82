"""The `errorscape` command."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence

from .commands import fit, lessons, map, methods, race, serve, study, train, tune
from .errors import InputError

COMMANDS = {
    "race": race,
    "map": map,
    "tune": tune,
    "train": train,
    "study": study,
    "fit": fit,
    "lessons": lessons,
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="errorscape", description=serve.__doc__)
    serve.add_options(parser)
    parser.set_defaults(command=serve)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")
    for name, command in COMMANDS.items():
        options = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_options(options)
        options.add_argument("--json", action="store_true", help="print JSON in place of a table")
        options.set_defaults(command=command)
        # Lets `--start -1.2,1` and `--formula -cos(x)` through as values: every real option has two dashes.
        options._negative_number_matcher = re.compile(r"-[^-]")
    commands.add_parser("methods", help=methods.__doc__).set_defaults(command=methods)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    atexit.register(gc.freeze)  # or Python would visit all of JAX's objects as it exits, for 0.3 s
    try:
        options.command.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"errorscape: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has enough. Python would otherwise complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
