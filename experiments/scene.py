"""The scene: what the socket takes, a link holds and the command line builds."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, InstanceOf, model_validator

from ..caching import cached_property
from ..errors import InputError, quoted
from ..optimizers import GlobalRule, Limits, Rule
from ..optimizers.chance import MAX_SEED
from ..optimizers.runner import MAX_STEPS
from ..settings import Adjustable, Value, split_spec
from ..surfaces import DataSurface, Domain, Surface, find_surface, typed_surface
from ..surfaces.cases import Points
from .points import GivenPoints, read_numbers
from .problems import SettingsText, as_text, rule_for
from .table_points import TablePoints, find_table, table_points

FIRST_SURFACE = "valley"
NEEDS_A_MODEL = "Points and tables need a surface from data, such as linear-neuron. Choose one."
MAX_RUNS = 8
MAX_COORDINATE = 1e15
DEFAULT_BUDGET = 5000  # of a global search that is given neither steps nor a budget


def _numbers(name: str, example: str) -> BeforeValidator:
    """Accept text that holds as many numbers as the example."""

    def read(given: Any) -> Any:
        if not isinstance(given, str):
            return given
        numbers = read_numbers(given)
        if len(numbers) != example.count(",") + 1:
            raise InputError(f"Cannot read the {name} {quoted(given)}. Write it like {example}.")
        return numbers

    return BeforeValidator(read)


Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE, allow_inf_nan=False)]
Start = Annotated[tuple[Coordinate, Coordinate], _numbers("start", "-1.2,1")]
Box = Annotated[tuple[Coordinate, Coordinate, Coordinate, Coordinate], _numbers("range", "-2,2,-1,3")]
Camera = Annotated[tuple[Coordinate, Coordinate, Coordinate], _numbers("camera", "1.2,-1.5,0.9")]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Choice(Part):
    """A rule or a surface by name, with the settings given for it."""

    name: str
    settings: dict[str, Value] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return (
            dict(zip(("name", "settings"), split_spec(given), strict=True))
            if isinstance(given, str)
            else given
        )

    @classmethod
    def of(cls, chosen: Adjustable) -> Self:
        return cls(name=chosen.name, settings=chosen.values())


class View(Part):
    """How a scene is looked at. Nothing here changes a run."""

    mode: Literal["contours", "3d", "basins"] = "contours"
    window: Box | None = None  # after zooming or panning
    camera: Camera | None = None
    beside: Annotated[int, Field(ge=0, lt=MAX_RUNS)] | None = None  # the run with a second basin map
    panel: Literal["chart", "ranking", "map", "success", "data"] | None = None  # None: what suits the surface
    map_x: Annotated[str, Field(max_length=40)] | None = None  # the mapped settings; "" for no second one
    map_y: Annotated[str, Field(max_length=40)] | None = None
    measure: Literal["error", "gradient", "step", "distance"] = "error"
    against: Literal["steps", "evaluations"] = "steps"
    selected: Annotated[int, Field(ge=0, lt=MAX_RUNS)] = 0
    step: Annotated[int, Field(ge=0, le=MAX_STEPS)] | None = None  # where playback is paused

    @model_validator(mode="after")
    def _window_has_room(self) -> Self:
        if self.window:
            Domain(*self.window).check()
        return self


# Each move of a slider brings the same surface again.
@lru_cache(maxsize=256)
def _holding(model: DataSurface, points: Points, on_own_sheet: bool = False) -> Surface:
    return model.holding(points, on_own_sheet)


@lru_cache(maxsize=256)
def _built_in(name: str, settings: SettingsText) -> Surface:
    return find_surface(name)().adjusted(dict(settings))


class Scene(Part):
    """Whatever is left out is the surface's own suggestion."""

    surface: Choice | None = None
    formula: str | None = None  # a typed E(x, y), in place of a built-in surface
    residuals: tuple[str, ...] = ()  # or typed residuals, with E = Σ r²
    domain: Box | None = None
    points: GivenPoints | None = None  # the data of a surface from data
    table: InstanceOf[Path] | str | None = None  # or an upload's id; no link or request can spell a Path
    input: str | None = None  # the table's two columns
    target: str | None = None
    start: Start | None = None
    optimizers: tuple[Choice, ...] = ()
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    budget: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None  # evaluations, for each rule
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    view: View = View()

    @model_validator(mode="before")
    @classmethod
    def _few_enough(cls, given: Any) -> Any:
        optimizers = given.get("optimizers") if isinstance(given, dict) else None
        if isinstance(optimizers, list | tuple) and len(optimizers) > MAX_RUNS:
            raise InputError(
                f"At most {MAX_RUNS} optimizers race at once, not {len(optimizers)}. Leave some out."
            )
        return given

    @model_validator(mode="after")
    def _one_surface(self) -> Self:
        if (self.surface is not None) + (self.formula is not None) + bool(self.residuals) > 1:
            raise InputError("Give only one of a surface, a formula and a list of residuals.")
        if self.domain and not self.is_typed:
            raise InputError(
                "A built-in surface has its own domain. Leave the domain out, or type a formula."
            )
        if self.domain:
            Domain(*self.domain).check()
        return self

    @model_validator(mode="after")
    def _one_source_of_data(self) -> Self:
        if len({part is None for part in (self.table, self.input, self.target)}) > 1:
            raise InputError("Give a table together with its input column and its target column.")
        if self.points and self.table is not None:
            raise InputError("Give either points or a table.")
        if (self.points or self.table is not None) and self.surface is None:
            raise InputError(NEEDS_A_MODEL)
        return self

    @property
    def is_typed(self) -> bool:
        return self.formula is not None or bool(self.residuals)

    @cached_property
    def ground(self) -> Surface:
        if self.is_typed:
            return typed_surface(
                self.formula, self.residuals, self.domain and Domain(*self.domain), self.start
            )
        if rows := self.table_rows:
            return _holding(self._model, rows.points, on_own_sheet=True)
        return _holding(self._model, self.points) if self.points else self._built_in

    @cached_property
    def _built_in(self) -> Surface:
        chosen = self.surface or Choice(name=FIRST_SURFACE)
        return _built_in(chosen.name, as_text(chosen.settings))

    @property
    def _model(self) -> DataSurface:
        if not isinstance(self._built_in, DataSurface):
            raise InputError(NEEDS_A_MODEL)
        return self._built_in

    @cached_property
    def table_rows(self) -> TablePoints | None:
        if self.table is None or self.input is None or self.target is None:
            return None
        return table_points(find_table(self.table), self.input, self.target, self._model)

    @property
    def stated_data(self) -> dict[str, Any]:
        """The table's name and columns, or the points with the sample spelled out. Never a table's rows."""
        if self.table is not None:
            return {"table": self.table, "input": self.input, "target": self.target}
        return {"points": self.ground.points} if isinstance(self.ground, DataSurface) else {}

    @cached_property
    def rules(self) -> list[Rule]:
        choices = self.optimizers or map(Choice.model_validate, self.ground.racers)
        return [rule_for(self.ground, choice.name, choice.settings) for choice in choices]

    @property
    def first_point(self) -> tuple[float, float]:
        return self.start or self.ground.start

    @property
    def step_limit(self) -> int:
        """Each step costs an evaluation, so a budget limits the steps too."""
        return self.steps or self.budget or self.ground.steps

    def limits_for(self, rule: Rule) -> Limits:
        if isinstance(rule, GlobalRule) and not (self.steps or self.budget):
            return Limits(DEFAULT_BUDGET, DEFAULT_BUDGET, self.seed)
        return Limits(self.step_limit, self.budget or math.inf, self.seed)

    @property
    def stated_limits(self) -> dict[str, Any]:
        """The steps and the budget, with the default spelled out: a budget if a global search races."""
        if self.steps or self.budget:
            return {"steps": self.steps, "budget": self.budget}
        has_search = any(isinstance(rule, GlobalRule) for rule in self.rules)
        return {"budget": DEFAULT_BUDGET} if has_search else {"steps": self.step_limit}

    def completed(self) -> "Scene":
        """The same scene with nothing left out."""
        return Scene(
            surface=None if self.is_typed else Choice.of(self.ground),
            formula=self.formula,
            residuals=self.residuals,
            domain=self.ground.domain if self.is_typed else None,
            **self.stated_data,
            start=self.first_point,
            optimizers=tuple(map(Choice.of, self.rules)),
            **self.stated_limits,
            seed=self.seed,
            view=self.view.model_copy(update={"selected": min(self.view.selected, len(self.rules) - 1)}),
        )

    def with_racers_of(self, previous: "Scene") -> "Scene":
        """Bring along a line-up that the user chose, with each η as far from the suggested one as it was."""
        if [rule.name for rule in previous.rules] == [split_spec(spec)[0] for spec in previous.ground.racers]:
            return self
        choices = []
        for rule in previous.rules:
            settings = rule.values()
            if not isinstance(self.ground, DataSurface):
                settings.pop("batch", None)
            if "eta" in settings:
                before, now = (
                    rule_for(scene.ground, rule.name, {}).values()["eta"] for scene in (previous, self)
                )
                settings["eta"] = float(f"{float(settings['eta']) * float(now) / float(before):.3g}")
            choices.append(Choice(name=rule.name, settings=settings))
        return Scene.model_validate({**self.model_dump(), "optimizers": choices})
