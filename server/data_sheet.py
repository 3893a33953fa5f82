"""What the explorer's Data tab shows."""

import math
from typing import Any

import numpy as np

from ..experiments.drawing.model_fit import model_fit
from ..experiments.drawing.seen import batch_at
from ..experiments.race import Run
from ..experiments.scene import Scene
from ..experiments.theory import condition_number
from ..surfaces import DataSurface
from ..surfaces.cases import MAX_POINTS


def describe_data(scene: Scene) -> dict[str, Any] | None:
    """What holds still while a point is dragged."""
    surface, rows = scene.ground, scene.table_rows
    if not isinstance(surface, DataSurface):
        return None
    usual_titles = ("input u", "target t") if surface.inputs == 1 else ("input u₁", "input u₂")
    return {
        "sheet": surface.sheet,
        "titles": rows.titles if rows else usual_titles,
        "notes": rows.notes if rows else [],
        "weights": [weight.title for weight in surface.weights],
        "starting_box": surface.starting_box,
        "inputs": surface.inputs,
        "classifies": surface.classifies,
        "has_own_sheet": surface.has_own_sheet,
        "most_points": MAX_POINTS,
    }


def data_sheet(scene: Scene, run: Run | None, step: int) -> dict[str, Any] | None:
    """The cases, and the fit that the run has reached after this many steps."""
    surface = scene.ground
    if not isinstance(surface, DataSurface):
        return None
    w = run.path[min(step, run.steps)] if run else np.array(scene.first_point)
    condition = condition_number(surface)
    return {
        **model_fit(surface, w)._asdict(),
        "points": surface.cases.points,
        "batch": run and batch_at(run, step),
        "condition": "∞" if condition == math.inf else condition,
    }
