"""How the run of every cell of a map ends: by a sweep, and by a real race where that leaves a doubt."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from jax.typing import ArrayLike

from ...errors import InputError
from ...optimizers import GradientRule, Rule
from ...optimizers.lanes import fits_lanes
from ...optimizers.sweep import Schedule, Swept, sweep
from ...surfaces import Surface, survey
from ..judging.verdict import SAME_LEVEL
from ..problems import problem_on, require_possible
from ..race import Run, run_rule
from ..scene import Scene
from .end_signs import DIVERGED, SADDLE, UNFINISHED, UNMARKED, EndSigns, legs_for

MAX_CELLS = 512**2
MAX_RACED_RUNS = 128**2
MAX_CELL_STEPS = 1_000_000_000

Summary = tuple[int, int, int, float]  # one run's entries for `Cells`

_ENDINGS = {
    "converged": UNMARKED,
    "diverged": DIVERGED,
    "undefined": DIVERGED,
    "saddle": SADDLE,
    "maximum": SADDLE,
}
_WORKERS = ThreadPoolExecutor(os.cpu_count(), "map")


class Effort(NamedTuple):
    """How a map's work is done."""

    schedule: Schedule = _WORKERS.map  # for the sweep's slices
    one_by_one: Schedule = map  # for real races, which are mostly Python and gain nothing from threads
    second_looks: int = 1000  # real races for doubtful cells; beyond these, such a cell copies a similar one


@dataclass(frozen=True)
class Cells:
    """Each array has a row for each value of y, from the lowest up."""

    ending: np.ndarray
    steps: np.ndarray
    evaluations: np.ndarray
    error: np.ndarray

    @property
    def converged(self) -> np.ndarray:
        return (self.ending >= 0) | (self.ending == UNMARKED)

    @property
    def diverged(self) -> np.ndarray:
        return self.ending == DIVERGED

    def found_global(self, surface: Surface) -> np.ndarray:
        """A point on the floor of a level trough has no mark, but counts if it is as low as one."""
        scale = survey(surface)
        marks = [index for index, minimum in enumerate(scale.minima) if minimum.is_global]
        as_low = self.error <= scale.floor + SAME_LEVEL * scale.height
        return np.isin(self.ending, marks) | ((self.ending == UNMARKED) & as_low)


def summary_of(run: Run, surface: Surface) -> Summary:
    minimum = run.verdict.minimum
    ending = survey(surface).minima.index(minimum) if minimum else _ENDINGS.get(run.status, UNFINISHED)
    return ending, run.steps, run.evaluations, run.loss[-1]


def require_affordable(count: int, steps: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"A map has at most {MAX_CELLS:,} cells, not {count:,}. Choose a smaller size.")
    if count * steps > MAX_CELL_STEPS:
        raise InputError(
            f"{count:,} cells of {steps:,} steps are more than the {MAX_CELL_STEPS:,} steps "
            "that a map may take. Choose a smaller size, or fewer steps."
        )


def run_cells(
    scene: Scene,
    rule: Rule,
    start: tuple[ArrayLike, ArrayLike],
    settings: Mapping[str, np.ndarray],
    effort: Effort,
) -> Cells:
    """One run for each cell of the table that the start's coordinates and the settings broadcast to."""
    require_possible(rule, scene.ground)
    x, y, *values = np.broadcast_arrays(*start, *settings.values())

    def race_cell(cell: int) -> Summary:
        own = {key: float(table.flat[cell]) for key, table in zip(settings, values, strict=True)}
        point = float(x.flat[cell]), float(y.flat[cell])
        run = run_rule(replace(rule, **own), scene.ground, point, scene.limits_for(rule))
        return summary_of(run, scene.ground)

    def race_cells(cells: Iterable[int]) -> np.ndarray:
        return np.transpose(list(effort.one_by_one(race_cell, cells)))

    if steps := sweep_steps(scene, rule, settings):
        swept = sweep(rule, problem_on(scene.ground), start, settings, legs_for(steps), effort.schedule)
        table = _judged(swept, scene.ground, steps, race_cells, effort.second_looks)
    elif (
        runs := int(x.size * np.mean(settings.get("starts", getattr(rule, "starts", 1))))
    ) <= MAX_RACED_RUNS:
        table = race_cells(range(x.size))
    else:
        raise InputError(
            f"With chance or a budget, each cell is a whole race, so a map has at most {MAX_RACED_RUNS:,} "
            f"runs, not {runs:,}. Choose a smaller size."
        )
    ending, taken, evaluations, error = table.reshape(-1, *x.shape)
    return Cells(ending.astype(np.int16), taken.astype(np.int32), evaluations.astype(np.int32), error)


def sweep_steps(scene: Scene, rule: Rule, keys: Iterable[str] = ()) -> int | None:
    """The step limit of a sweep that stands in for these races, or None if each has to be run."""
    varies_chance = any(rule.settings()[key].races_only for key in keys)
    if not isinstance(rule, GradientRule) or rule.is_random or varies_chance:
        return None
    if scene.budget is None:
        return scene.step_limit
    # In lanes, each step costs one evaluation.
    return min(scene.step_limit, scene.budget) if fits_lanes(rule) else None


def _judged(
    swept: Swept, surface: Surface, steps: int, race_cells: Callable[[np.ndarray], np.ndarray], looks: int
) -> np.ndarray:
    """A column of `Summary` for each cell."""
    end = swept.end
    # A run that blew up holds numbers whose squares overflow.
    with np.errstate(all="ignore"):
        signs = EndSigns(swept, surface, steps)
        doubts, uncounted = signs.doubts(), signs.broke & signs.overflowed & (end.steps > 0)
    table = np.array([signs.plain_endings, end.steps - uncounted, end.evaluations, end.error])
    same_level = SAME_LEVEL * signs.scale.height

    for group, sample in _samples(doubts, signs.reach, looks):
        endings, _, _, errors = raced = race_cells(group[sample])
        # A chaotic run can end elsewhere with other rounding, and then it speaks for no other cell.
        faithful = np.isclose(errors, end.error[group[sample]], rtol=1e-3, atol=same_level)
        if faithful.any():
            nearest = np.interp(np.arange(len(group)), sample[faithful], np.flatnonzero(faithful))
            table[0, group] = endings[nearest.round().astype(int)]
        table[:, group[sample]] = raced
    return table


def _samples(doubts: np.ndarray, order: np.ndarray, count: int) -> Iterable[tuple[np.ndarray, np.ndarray]]:
    """Each group of cells in the same doubt, sorted, and evenly spread places in it: about `count` in all."""
    doubtful = np.flatnonzero(doubts)
    doubtful = doubtful[order[doubtful].argsort()]
    for doubt in np.unique(doubts[doubtful]):
        group = doubtful[doubts[doubtful] == doubt]
        share = min(len(group), max(min(2, count), count * len(group) // len(doubtful)))
        if share:
            yield group, np.linspace(0, len(group) - 1, share).round().astype(int)
