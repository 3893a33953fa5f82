"""The part of a saved run that is text: its settings, curves and verdict."""

from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, model_validator

from ...errors import InputError
from ...settings import Value
from ..training.curve import MAX_REPORTS
from ..training.path import MAX_SNAPSHOTS
from ..training.recipe import MAX_STEPS, Recipe
from ..training.run import Change, Trained

Step = Annotated[int, Field(ge=0, le=MAX_STEPS)]
Share = Annotated[float, Field(ge=0, le=1)]
CURVES = ("loss", "loss_steps", "loss_images", "loss_seconds")


class Record(BaseModel):
    """Fields are named as a run's own."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, str_max_length=1000)

    recipe: Recipe
    status: str = Field(pattern="^[a-z]+$")
    message: str
    steps: Step
    eta: float = Field(allow_inf_nan=True)
    train_seconds: NonNegativeFloat
    compile_seconds: NonNegativeFloat
    total_seconds: NonNegativeFloat
    loss: list[NonNegativeFloat] = Field(max_length=MAX_REPORTS)
    loss_steps: list[Step]
    loss_images: list[NonNegativeFloat]
    loss_seconds: list[NonNegativeFloat]
    validation_accuracy: tuple[Share, ...] = Field(max_length=MAX_REPORTS)
    validation_steps: tuple[Step, ...]
    changes: tuple[tuple[Step, dict[str, Value]], ...] = Field(max_length=MAX_REPORTS)
    snapshot_steps: list[Step] = Field(min_length=1, max_length=MAX_SNAPSHOTS)
    scored: bool  # false if the numbers overflowed, which leaves no final weights and no test answers

    @classmethod
    def of(cls, run: Trained) -> Self:
        fields = {name: value for name, value in vars(run).items() if name in cls.model_fields}
        fields |= {name: fields[name].tolist() for name in CURVES}
        steps = [step for step, _ in run.snapshots]
        return cls(**fields, snapshot_steps=steps, scored=run.test is not None)

    def run_fields(self) -> dict[str, Any]:
        fields = {name: value for name, value in self if name not in ("snapshot_steps", "scored")}
        fields |= {name: np.array(fields[name], int if name == "loss_steps" else float) for name in CURVES}
        return fields | {"changes": tuple(Change(*change) for change in self.changes)}

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if len({len(getattr(self, name)) for name in CURVES}) > 1 or self.steps != max([0, *self.loss_steps]):
            raise InputError("the loss curve does not match its steps")
        if len(self.validation_accuracy) != len(self.validation_steps):
            raise InputError("the validation curve does not match its steps")
        if self.steps and self.train_seconds < 1e-9:
            raise InputError("its steps took no time")
        if self.scored and self.snapshot_steps[-1] != self.steps:
            raise InputError("its last weights are missing")
        for steps in (self.loss_steps, self.validation_steps, self.snapshot_steps):
            if any(earlier >= later for earlier, later in pairwise(steps)):
                raise InputError("its steps are out of order")
        return self
