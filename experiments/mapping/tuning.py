"""Find each racer's best settings on a surface, so that a race compares methods and not luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...optimizers import Rule
from ...optimizers.chance import MAX_SEED
from ...settings import Value, spell
from ...wording import counted
from ..problems import obstacle, require_possible
from ..race import Run, as_list, racers_in, run_in, scene_from
from ..scene import Choice, Scene
from .axes import Axis, main_keys
from .cells import Cells, Effort, require_affordable, summary_of, sweep_steps
from .maps import SettingsMap, map_settings

SIZE = 32
RACED_SIZE = 10  # where each cell is a whole race
SEEDS = 10
ZOOMS = 2
ZOOM_CELLS = 4  # a closer map reaches this many of the last one's cells to either side of its best
CANDIDATES = 4  # from each map, checked by a real run
DIGITS = 3
LIGHT_EFFORT = Effort(second_looks=8)

GLOBAL, CONVERGED, UNFINISHED, DIVERGED = range(4)


@dataclass(frozen=True, repr=False)
class Tuned:
    """One optimizer's run with the settings that it came with, and with its best."""

    scene: Scene
    before: Run
    run: Run

    @property
    def spec(self) -> str:
        return self.run.rule.spelled()

    @property
    def report(self) -> str:
        rule, old = self.run.rule, self.before.rule.values()
        changes = [
            f"{rule.settings()[key].symbol or key} = {spell(value)}"
            for key, value in rule.values().items()
            if value != old[key]
        ]
        if not changes:
            return f"{rule.title} keeps its settings, since none that were tried do better."
        return f"{rule.title} with {', '.join(changes)}: {_result(self.run)}. Before: {_result(self.before)}."

    def as_dict(self) -> dict[str, Any]:
        return {**self.run.as_dict(), "optimizer": self.before.optimizer, "tuned": self.spec}

    def __repr__(self) -> str:
        return f"<{self.report}>"


def _result(run: Run) -> str:
    if run.status != "converged":
        return "diverged" if run.status == "diverged" else f"ends at E = {run.loss[-1]:.3g}"
    is_local = run.verdict.minimum and not run.verdict.minimum.is_global
    return counted(run.steps, "step") + (" to a local minimum" if is_local else "")


def _scores(cells: Cells, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's grade, and its cost within that grade. Lower is better."""
    grade = np.select(
        [cells.found_global(scene.ground), cells.converged, cells.diverged],
        [GLOBAL, CONVERGED, DIVERGED],
        UNFINISHED,
    )
    return grade, np.select([cells.converged, cells.diverged], [cells.evaluations, 0], cells.error)


def _score(rule: Rule, scenes: Sequence[Scene], effort: Effort) -> tuple[float, float]:
    """The mean grade over scenes that differ in their seed, and the mean cost of the runs that did best."""
    runs = effort.one_by_one(lambda scene: summary_of(run_in(scene, rule), scene.ground), scenes)
    grade, cost = _scores(Cells(*np.transpose(list(runs))), scenes[0])
    return grade.mean(), cost[grade == grade.min()].mean()


def _steadiest(drawn: SettingsMap) -> list[tuple[int, int]]:
    """The cells that do best together with their neighbours. A lucky one among failures does not."""
    grade, cost = _scores(drawn.cells, drawn.scene)
    rank = np.unique((grade + 1j * np.nan_to_num(cost)).ravel(), return_inverse=True)[1].reshape(grade.shape)
    around = sliding_window_view(np.pad(rank, 1, mode="edge"), (3, 3)).reshape(*rank.shape, -1)
    steady = np.maximum(rank, np.quantile(around, 0.75, axis=-1))
    return [
        divmod(int(cell), len(drawn.x.values)) for cell in np.lexsort([rank.flat, steady.flat])[:CANDIDATES]
    ]


def _about(axis: Axis, index: int) -> tuple[float, float]:
    marks = np.array([axis.range[0], *axis.values, axis.range[1]])
    low, high = marks.take([index + 1 - ZOOM_CELLS, index + 1 + ZOOM_CELLS], mode="clip")
    return low, high


def _rounded(value: Value) -> Value:
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value


def _candidates(rule: Rule, keys: Sequence[str], scene: Scene, effort: Effort) -> Iterator[Rule]:
    """The steadiest settings on a map of the whole range, and on ever closer ones about the best so far."""
    spans: list[tuple[float, float] | None] = [None, None]
    size, zooms = (SIZE, ZOOMS) if sweep_steps(scene, rule) else (RACED_SIZE, 0)
    for _ in range(1 + zooms):
        drawn = map_settings(scene, rule, keys, size, effort, spans)
        cells = _steadiest(drawn)
        for cell in cells:
            yield rule.adjusted({key: _rounded(value) for key, value in drawn.settings_at(*cell).items()})
        row, column = cells[0]
        spans = [_about(drawn.x, column), drawn.y and _about(drawn.y, row)]


def _variants(rule: Rule) -> Iterator[Rule]:
    """The rule with each combination of its main choices and switches. A polish makes another method."""
    options = {
        key: setting.choices or ("on", "off")
        for key, setting in rule.settings().items()
        if setting.kind in ("choice", "switch") and not setting.advanced and key != "polish"
    }
    return (rule.adjusted(dict(zip(options, chosen, strict=True))) for chosen in product(*options.values()))


def best_rule(rule: Rule, scene: Scene, effort: Effort = LIGHT_EFFORT) -> Rule:
    """Main settings are searched two at a time. A tie keeps the settings that the rule came with."""
    require_possible(rule, scene.ground)
    require_affordable(SIZE**2, scene.step_limit)

    seeds = [(scene.seed + offset) % (MAX_SEED + 1) for offset in range(SEEDS if rule.is_random else 1)]
    scenes = [scene.model_copy(update={"seed": seed}) for seed in seeds]
    on_screen = _score(rule, [scene], effort)

    def best_of(rules: list[Rule]) -> Rule:
        # Whatever the other seeds say, the race that the user sees must not get worse.
        allowed = [other for other in dict.fromkeys(rules) if _score(other, [scene], effort) <= on_screen]
        return min(allowed or rules, key=lambda other: _score(other, scenes, effort))

    def tuned(variant: Rule) -> Rule:
        keys = main_keys(variant)
        for first in range(0, len(keys), 2):
            variant = best_of([variant, *_candidates(variant, keys[first : first + 2], scene, effort)])
        return variant

    return best_of([rule, *map(tuned, _variants(rule))])


def tune_scene(scene: Scene, effort: Effort = LIGHT_EFFORT) -> tuple[Scene, list[str]]:
    """The scene with each racer at its best, and a sentence on each. One that cannot run is left as it is."""
    scene, choices, report = scene.completed(), [], []
    for rule in scene.rules:
        reason = obstacle(rule, scene.ground)
        best = rule if reason else best_rule(rule, scene, effort)
        choices.append(Choice.of(best))
        report.append(reason or Tuned(scene, run_in(scene, rule), run_in(scene, best)).report)
    return Scene.model_validate({**scene.model_dump(), "optimizers": choices}), report


def tune(surface: str | None = None, optimizers: str | Sequence[str] = (), **options: Any) -> list[Tuned]:
    """Find each optimizer's best settings for the start and the step limit. It takes `race`'s options."""
    labels = as_list(optimizers)
    scene = scene_from(surface, labels, **options)
    return [
        Tuned(scene, run_in(scene, rule, label), run_in(scene, best_rule(rule, scene)))
        for label, rule in racers_in(scene, labels, is_saved=options.get("scene") is not None)
    ]
