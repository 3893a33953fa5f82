"""A run as the explorer draws it."""

from collections.abc import Hashable
from threading import Lock
from typing import Any

import jax
import numpy as np
from cachetools import LRUCache, cached

from ..experiments.drawing import progress
from ..experiments.drawing.flocks import flocks, gauge
from ..experiments.problems import obstacle
from ..experiments.race import Run, run_in
from ..experiments.scene import Scene
from ..optimizers import GlobalRule, Rule

MAX_KEPT_BYTES = 50_000_000
OTHER_BYTES = 20_000  # allowed for a kept run's words and its key

Drawn = dict[str, Any]


def drawn(run: Run, scene: Scene) -> Drawn:
    """The arrays are copies, so that keeping them does not keep the run's whole record."""
    counts_evaluations = scene.view.against == "evaluations"
    return {
        "status": run.status,
        "message": run.message,
        "steps": run.steps,
        "evaluations": run.evaluations,
        "is_global": bool(run.verdict.minimum and run.verdict.minimum.is_global),
        "is_fenced": isinstance(run.rule, GlobalRule) and run.rule.stays_inside,
        "flocks": [vars(flock) for flock in flocks(run, scene.ground)],
        "gauge": gauge(run),
        "path": run.path.copy(),
        "loss": run.loss.copy(),
        "measured": progress.measured(run, scene.ground, scene.view.measure),
        "spent": run.descent["evaluations"][: run.steps + 1].copy() if counts_evaluations else None,
    }


def _all_that_matters(scene: Scene, rule: Rule) -> Hashable:
    view = scene.view
    return scene.ground, rule, scene.first_point, scene.limits_for(rule), view.measure, view.against


def _size(run: Drawn) -> int:
    return OTHER_BYTES + sum(getattr(part, "nbytes", 0) for part in jax.tree.leaves(run))


@cached(LRUCache(MAX_KEPT_BYTES, _size), _all_that_matters, Lock())
def recall_or_run(scene: Scene, rule: Rule) -> Drawn:
    """A slider moves one run, so its rivals are mostly as they were a moment ago."""
    if reason := obstacle(rule, scene.ground):
        nothing = dict.fromkeys(("path", "loss", "measured"), np.empty(0))
        return {"status": "unavailable", "message": reason, "steps": 0, "evaluations": 0, **nothing}
    return drawn(run_in(scene, rule), scene)
