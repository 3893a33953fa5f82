"""Find each optimizer's best settings on a surface."""

import argparse
from typing import Any

from . import race
from .output import print_json, print_table

add_options = race.add_options


def scene_options(options: argparse.Namespace) -> dict[str, Any]:
    """Those of `race`'s options that describe the scene, under the names that Python gives them."""
    from ..experiments.scene import Scene

    named = {**vars(options), "residuals": options.residual}
    return {key: value for key, value in named.items() if key in Scene.model_fields}


def run(options: argparse.Namespace) -> None:
    from ..experiments.mapping.tuning import tune

    results = tune(optimizers=options.optimizer, **scene_options(options))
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
