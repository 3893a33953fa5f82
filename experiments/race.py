"""Race optimizers over a surface."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..caching import cached_property
from ..errors import validated
from ..files import replacing
from ..optimizers import Descent, Limits, Rule, Stop, minimise
from ..surfaces import Surface
from .judging.search_verdict import judge_run
from .judging.verdict import Verdict
from .problems import finisher_for, obstacle, problem_for, require_possible
from .scene import Scene
from .sharing.scene_file import open_scene, write_scene

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Run:
    """One optimizer's part in a race."""

    optimizer: str
    rule: Rule
    descent: Descent
    verdict: Verdict

    @property
    def status(self) -> str:
        return self.verdict.status

    @property
    def message(self) -> str:
        return self.verdict.message

    @cached_property
    def steps(self) -> int:
        """The number taken. A step that overflowed leads to no point, and is not counted."""
        return self.descent.steps - (self.descent.stop == Stop.NOT_FINITE and self.status == "diverged")

    @property
    def path(self) -> np.ndarray:
        return self.descent.path[: self.steps + 1]

    @property
    def loss(self) -> np.ndarray:
        return self.descent.loss[: self.steps + 1]

    @property
    def evaluations(self) -> int:
        has_one_start = self.verdict.global_share is None
        return int(self.descent["evaluations"][self.steps if has_one_start else -1])

    def as_dict(self) -> dict[str, Any]:
        share = self.verdict.global_share
        return {
            "optimizer": self.optimizer,
            "settings": self.rule.values(),
            "status": self.status,
            "message": self.message,
            "steps": self.steps,
            "evaluations": self.evaluations,
            **({} if share is None else {"global_share": share}),
            "path": self.path.tolist(),
            "loss": self.loss.tolist(),
        }

    def __repr__(self) -> str:
        return f"<{self.optimizer}: {self.message}>"


@dataclass(frozen=True, repr=False)
class Race:
    """The runs of one scene, in the order given."""

    scene: Scene
    runs: list[Run]

    @property
    def notes(self) -> list[str]:
        return notes_on(self.scene)

    def figure(self) -> "Figure":
        """The paths on the surface's contours."""
        from .sharing.figure import figure_of  # the command line should not wait for Plotly

        return figure_of(self)

    def csv(self) -> str:
        """One row for each point of each path."""
        from .sharing.paths_csv import paths_csv

        return paths_csv(dict(enumerate(self.runs, 1)))

    def save_scene(self, path: Path | str) -> None:
        """Write a file that the page opens, and that `race(scene=path)` runs again."""
        with replacing(path) as file:
            file.write(write_scene(self.scene).encode())

    def __iter__(self) -> Iterator[Run]:
        return iter(self.runs)

    def __getitem__(self, index: int) -> Run:
        return self.runs[index]

    def __len__(self) -> int:
        return len(self.runs)

    def __repr__(self) -> str:
        return "\n".join(f"{run.optimizer}: {run.message}" for run in self.runs)


def notes_on(scene: Scene) -> list[str]:
    """Which of a table's rows are used and how, and which of a file's optimizers cannot run."""
    obstacles = (obstacle(rule, scene.ground) for rule in scene.rules)
    left_out = [f"Left out optimizer {place}: {why}" for place, why in enumerate(obstacles, 1) if why]
    return [*(scene.table_rows.notes if scene.table_rows else []), *left_out]


def descent_of(rule: Rule, surface: Surface, start: tuple[float, ...], limits: Limits) -> Descent:
    require_possible(rule, surface)
    return minimise(rule, problem_for(rule, surface), start, limits, finisher_for(rule, surface))


def run_rule(
    rule: Rule, surface: Surface, start: tuple[float, float], limits: Limits | int, label: str = ""
) -> Run:
    """A plain number limits the steps alone."""
    descent = descent_of(rule, surface, start, limits if isinstance(limits, Limits) else Limits(limits))
    return Run(label or rule.spelled(), rule, descent, judge_run(rule, descent, surface))


def run_in(scene: Scene, rule: Rule, label: str = "") -> Run:
    """One of `scene.rules`, from the scene's start and with its steps, budget and seed."""
    return run_rule(rule, scene.ground, scene.first_point, scene.limits_for(rule), label)


def _possible_rules(scene: Scene) -> dict[int, Rule]:
    numbered = dict(enumerate(scene.rules, 1))
    possible = {number: rule for number, rule in numbered.items() if not obstacle(rule, scene.ground)}
    # If none can run, the first one says why.
    return possible or numbered


def possible_runs(scene: Scene) -> dict[int, Run]:
    """By their numbers on the page, which keeps a method in the line-up even where it cannot run."""
    return {number: run_in(scene, rule) for number, rule in _possible_rules(scene).items()}


def as_list(optimizers: str | Sequence[str]) -> list[str]:
    return [optimizers] if isinstance(optimizers, str) else list(optimizers)


def scene_from(
    surface: str | None, optimizers: Sequence[str], scene: Path | str | None = None, **options: Any
) -> Scene:
    """The scene that `race`'s arguments describe."""
    given = {**options, "surface": surface, "optimizers": optimizers or None}
    given["residuals"] = options.get("residuals") or None
    values = {key: value for key, value in given.items() if value is not None}
    if "table" in values:
        values["table"] = Path(values["table"])
    return validated(Scene, values) if scene is None else open_scene(scene, values)


def racers_in(scene: Scene, labels: Sequence[str], is_saved: bool) -> list[tuple[str, Rule]]:
    """Each rule after its label. A saved line-up may hold methods that cannot run, which are left out."""
    if is_saved and not labels:
        return [(rule.spelled(), rule) for rule in _possible_rules(scene).values()]
    return list(zip(labels or scene.ground.racers, scene.rules, strict=True))


def race(
    surface: str | None = None,
    optimizers: str | Sequence[str] = (),
    *,
    start: Sequence[float] | str | None = None,
    steps: int | None = None,
    budget: int | None = None,
    seed: int | None = None,
    formula: str | None = None,
    residuals: Sequence[str] = (),
    domain: Sequence[float] | str | None = None,
    points: Sequence[Sequence[float]] | str | None = None,
    table: Path | str | None = None,
    input: str | None = None,
    target: str | None = None,
    scene: Path | str | None = None,
) -> Race:
    """Race optimizers such as `"momentum:eta=0.001,gamma=0.9"` over a surface such as `"rosenbrock"`.

    A `formula` in x and y, or `residuals` whose squares add up to E, may stand in for the surface.
    A surface from data takes other `points`, or the columns `input` and `target` of the file `table`.
    A `budget` of evaluations holds for each optimizer, and lifts the default limit on steps.
    Whatever is left out comes from the file `scene`, or else is the surface's own suggestion.
    Bad input raises `InputError`.
    """
    labels = as_list(optimizers)
    chosen = scene_from(
        surface, labels, start=start, steps=steps, budget=budget, seed=seed, formula=formula,
        residuals=residuals, domain=domain, points=points, table=table, input=input, target=target,
        scene=scene,
    )  # fmt: skip
    racers = racers_in(chosen, labels, is_saved=scene is not None)
    return Race(chosen, [run_in(chosen, rule, label) for label, rule in racers])
