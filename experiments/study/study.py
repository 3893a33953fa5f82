"""Run the LeNet-5 study."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ...errors import InputError, validated
from ..training.recipe import MAX_STEPS, Recipe
from ..training.run import Trained
from ..training.train import follow
from .files import Run, Study, labels
from .rows import FULL_STEPS, ROWS
from .signs import watch_signs
from .tuning import Watcher, chosen_setups

MAX_SEEDS = 20


class Task(NamedTuple):
    row: str
    recipe: Recipe

    def result(self, trained: Trained) -> Run:
        return Run(row=self.row, **trained.as_dict())


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    steps: int = Field(FULL_STEPS, ge=1, le=MAX_STEPS)
    seeds: int = Field(1, ge=1, le=MAX_SEEDS)
    literal: bool = False

    @property
    def file_name(self) -> str:
        return "literal.json" if self.literal else "study.json"

    def blank(self) -> Study:
        options = f"--seeds {self.seeds}" * (self.seeds > 1), "--literal" * self.literal
        return Study(**labels(self.steps, *options), literal=self.literal)

    def tasks(self, out: Path | None = None) -> list[Task]:
        """Every row at the first seed, and only then the next seed, so that the table fills first."""
        if self.literal:
            setups = {key: row.literal for key, row in ROWS.items() if row.published}
        else:
            setups = chosen_setups(out)
        return [
            Task(key, setup.recipe(self.steps, seed))
            for seed in range(self.seeds)
            for key, setup in setups.items()
        ]


def study(
    steps: int = FULL_STEPS,
    *,
    seeds: int = 1,
    literal: bool = False,
    out: str | Path | None = None,
    watch: Watcher | None = None,
) -> Study:
    """Train LeNet-5 in each of the study's eight ways, and then in a few more.

    `literal` runs the eight with the study's own η. `out` is a folder that keeps each finished run, and from
    which the study resumes. Bad input raises `InputError`.
    """
    plan = validated(Plan, {"steps": steps, "seeds": seeds, "literal": literal})
    folder = Path(out) if out else None
    tasks, file, blank = plan.tasks(folder), folder / plan.file_name if folder else None, plan.blank()
    results = blank.resumed_from(file)
    for task, run in zip(tasks, results.runs, strict=False):
        if (run.row, run.optimizer, run.seed) != (task.row, task.recipe.optimizer, task.recipe.seed):
            raise InputError(f"{file} holds runs with other settings. Delete it, or choose another folder.")

    def keep() -> None:
        results.relabel(blank)
        if file:
            results.write(file)

    for number in range(len(results.runs), len(tasks)):
        trained = follow(tasks[number].recipe, partial(watch, number, len(tasks)) if watch else None)
        results.runs.append(tasks[number].result(trained))
        keep()
    if not results.signs and not plan.literal:
        results.signs = watch_signs(plan.steps)
        keep()
    return results
