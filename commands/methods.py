"""Print every optimizer and surface, with its formula and settings, as Markdown."""

import argparse
import sys


def run(options: argparse.Namespace) -> None:
    from ..experiments.reference import reference

    sys.stdout.buffer.write(reference().encode())
