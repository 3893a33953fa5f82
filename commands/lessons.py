"""Check a folder of lessons: their format, every claim and every challenge."""

import argparse
from pathlib import Path

from ..errors import InputError
from ..wording import counted
from .output import print_json, print_table


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="a folder of lessons, or one .md file (default: the built-in ones)",
    )


def run(options: argparse.Namespace) -> None:
    from ..server.lessons import BUILT_IN, check_folder

    checked = check_folder(options.folder or BUILT_IN)
    if options.json:
        print_json([lesson._asdict() for lesson in checked])
    else:
        rows = (
            [file, claims, challenges, counted(len(mistakes), "mistake") if mistakes else "Sound"]
            for file, claims, challenges, mistakes in checked
        )
        print_table(["Lesson", "Claims", "Challenges", "Result"], rows)
    if mistakes := [mistake for lesson in checked for mistake in lesson.mistakes]:
        raise InputError("\n".join([f"Found {counted(len(mistakes), 'mistake')}.", *mistakes]))
