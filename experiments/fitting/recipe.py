"""The choices for a race on a small network, and the limits on its size."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...caching import cached_property
from ...compiling import in_float64
from ...errors import InputError, unknown
from ...networks.examples import Examples, Rows
from ...networks.mlp import parse_model
from ...networks.objective import Blocks, Objective
from ...networks.small_network import SmallNetwork
from ...networks.tables.examples import examples_from
from ...networks.tables.table import Table
from ...networks.toys import TOYS
from ...optimizers import Rule
from ...optimizers.newton import DiagonalNewton, Newton
from ...optimizers.simplex import NelderMead
from ...wording import bytes_text, counted
from .loop import Form, Loop, compile_loop
from .problem import require_suitable, rule_for_networks, with_polish

MAX_RUNS = 32
MAX_STEPS = 1_000_000
MAX_WEIGHTS = 200_000
TABLE_HIDDEN, TABLE_STEPS = (8,), 500


class Room(NamedTuple):
    memory: float  # bytes, of one run
    operations: float  # of one step
    way_out: str = ""


COMMAND_ROOM = Room(memory=2e9, operations=1e13)


class FitRecipe(BaseModel):
    """Whatever is None follows from the data."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    target: str | None = None
    task: Literal["classification", "regression"] | None = None
    ignore: tuple[str, ...] = ()
    scaling: Literal["raw", "standardised", "normalised"] = "standardised"
    model: str | None = None
    activation: str = "tanh"
    loss: Literal["cross-entropy", "squared"] | None = None
    optimizers: tuple[str, ...] = Field(("adam", "lbfgs"), min_length=1, max_length=MAX_RUNS)
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)
    budget: int | None = Field(None, ge=2, le=10**12)
    goal: float = Field(0, ge=0)
    box: float = Field(3, gt=0, le=1000)
    seed: int = Field(0, ge=0, lt=2**31)


@dataclass(frozen=True, eq=False)
class Contest:
    """What the runs of a race share."""

    examples: Examples
    objective: Objective
    steps: int
    goal: float
    box: float
    budget: float = math.inf  # evaluations

    @cached_property
    @in_float64
    def blocks(self) -> Blocks:
        x, y = self.examples.training
        return Blocks.of(self.examples.input_scale.apply(x), self.examples.wanted(y))

    def outputs(self, w: np.ndarray, x: np.ndarray) -> np.ndarray:
        """For inputs in their own units."""
        return self.objective.network.outputs_for(w, self.examples.input_scale.apply(x))

    def score(self, w: np.ndarray, rows: Rows) -> float:
        return self.examples.score(self.outputs(w, rows.x), rows.y)

    def stages(self, rule: Rule, room: Room) -> list[tuple[Rule, Loop]]:
        """The rule and then its polish. A run that would not fit is refused before it allocates anything."""
        return [(one, self._loop(one, room, walled=one is not rule)) for one in with_polish(rule)]

    def _loop(self, rule: Rule, room: Room, walled: bool) -> Loop:
        loop = compile_loop(Form.of(rule, self.objective, self.blocks, walled))
        subject = f"{rule.title} on {counted(self.objective.network.weight_count, 'weight')}"
        if loop.memory > room.memory:
            raise InputError(
                f"{subject} would need {bytes_text(loop.memory)} of memory, and the limit is "
                f"{bytes_text(room.memory)}. Choose a smaller network, or a method such as L-BFGS"
                f"{room.way_out}."
            )
        if (operations := self.operations(rule)) > room.operations:
            raise InputError(
                f"{subject} would take about {operations / 1e9:,.0f} billion operations a step, "
                f"and the limit is {room.operations / 1e9:,.0f} billion. "
                f"Choose a smaller network or fewer rows{room.way_out}."
            )
        return loop

    def operations(self, rule: Rule) -> float:
        """A rough count for the longest step. A search or a population costs tens of gradients."""
        n, rows = self.objective.network.weight_count, len(self.examples.training.y)
        gradient = 6 * n * rows
        if rule.needs_residuals:
            return 2 * n**2 * rows * self.examples.outputs + n**3
        if isinstance(rule, Newton):
            return 2 * n * gradient + (0 if isinstance(rule, DiagonalNewton) else n**3)
        return n * gradient / 3 if isinstance(rule, NelderMead) else 20 * gradient


def prepare(data: str | Table, recipe: FitRecipe) -> tuple[Contest, list[Rule]]:
    """`data` is a table, or the name of a built-in data set."""
    rules = [rule_for_networks(spec) for spec in recipe.optimizers]
    examples, hidden, steps = _examples(data, recipe)
    loss = recipe.loss or ("cross-entropy" if examples.classes else "squared")
    if loss == "cross-entropy" and not examples.classes:
        raise InputError("Cross-entropy needs classes. Choose squared error, or classification.")
    for rule in rules:
        require_suitable(rule, loss)
    shape = parse_model(recipe.model or f"mlp:{','.join(map(str, hidden))}", recipe.activation)
    network = SmallNetwork(shape.hidden, shape.activation, len(examples.features), examples.outputs)
    if network.weight_count > MAX_WEIGHTS:
        raise InputError(
            f"That network has {network.weight_count:,} weights, and the limit for a small one is "
            f"{MAX_WEIGHTS:,}. Give it fewer units."
        )
    # Every step costs an evaluation, so a budget also bounds the steps.
    steps = min(recipe.steps or (MAX_STEPS if recipe.budget else steps), recipe.budget or MAX_STEPS)
    objective = Objective(network, loss)
    return Contest(examples, objective, steps, recipe.goal, recipe.box, recipe.budget or math.inf), rules


def _examples(data: str | Table, recipe: FitRecipe) -> tuple[Examples, tuple[int, ...], int]:
    """With the hidden layers and the steps that suit them."""
    if isinstance(data, Table):
        if recipe.target is None:
            names = ", ".join(column.name for column in data.columns[:40])
            raise InputError(f"Name the column to predict with --target. Choose from: {names}.")
        examples = examples_from(data, recipe.target, recipe.task, recipe.ignore, recipe.scaling, recipe.seed)
        return examples, TABLE_HIDDEN, TABLE_STEPS
    if data not in TOYS:
        raise unknown("data set", data, TOYS)
    if recipe.target or recipe.task or recipe.ignore:
        raise InputError(f"{data} has its own target and task. Leave out --target, --task and --ignore.")
    return TOYS[data].examples(recipe.scaling), TOYS[data].hidden, TOYS[data].steps
