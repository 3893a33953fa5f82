"""Find each optimizer's best settings on a surface."""

import argparse

from . import race
from .output import print_json, print_notes, print_table

add_options = race.add_options


def run(options: argparse.Namespace) -> None:
    from ..experiments.mapping.tuning import tune
    from ..experiments.race import notes_on

    results = tune(optimizers=options.optimizer, **race.scene_options(options))
    print_notes(notes_on(results[0].scene))
    if options.json:
        print_json([tuned.as_dict() for tuned in results])
    else:
        rows = (
            [
                tuned.before.optimizer,
                tuned.before.message,
                tuned.spec,
                tuned.run.evaluations,
                tuned.run.message,
            ]
            for tuned in results
        )
        print_table(["Optimizer", "Before", "Tuned", "Evaluations", "Verdict"], rows)
