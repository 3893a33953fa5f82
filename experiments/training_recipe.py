"""Everything that decides a training run: the same recipe always gives the same result."""

import math
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..errors import InputError
from ..networks import MLP, TRAINING_IMAGES, parse_model
from ..optimizers import RULES, PerWeightRule, parse_rule

DEFAULT_EPOCHS = 16
MAX_SEED = 2**32 - 1
MAX_STEPS = 10_000_000  # float32 counts steps exactly only up to 16.7 million
MAX_WEIGHTS = 10_000_000
MAX_BATCH_VALUES = 64_000_000  # inputs and units' outputs over one batch, which all stay for the gradient


def per_weight_rules() -> dict[str, type[PerWeightRule]]:
    return {name: rule for name, rule in RULES.items() if issubclass(rule, PerWeightRule)}


class Recipe(BaseModel):
    """The defaults were chosen on the validation images."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_max_length=1000, allow_inf_nan=False)

    model: str = "mlp:512,256"
    activation: str = "relu"
    optimizer: str = "momentum:eta=0.15,gamma=0.9,schedule=cosine"
    batch: int = Field(128, ge=1, le=TRAINING_IMAGES)
    epochs: float | None = Field(None, gt=0, le=MAX_STEPS)
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)
    seed: int = Field(0, ge=0, le=MAX_SEED)

    @cached_property
    def network(self) -> MLP:
        return parse_model(self.model, self.activation)

    @cached_property
    def rule(self) -> PerWeightRule:
        rule = parse_rule(self.optimizer)
        if not isinstance(rule, PerWeightRule):
            raise InputError(
                f"{rule.title} needs the exact error over all the weights at once, so it cannot learn from "
                f"batches of images. Choose from: {', '.join(per_weight_rules())}."
            )
        rule.require_trainable()
        return rule

    @property
    def total_steps(self) -> int:
        return self.steps or math.ceil(self.total_epochs * TRAINING_IMAGES / self.batch)

    @property
    def total_epochs(self) -> float:
        return self.steps * self.batch / TRAINING_IMAGES if self.steps else self.epochs or DEFAULT_EPOCHS

    @property
    def steps_an_epoch(self) -> int:
        return math.ceil(TRAINING_IMAGES / self.batch)

    def require_within(self, weights: int, batch_values: int, way_out: str = "") -> None:
        if self.network.weight_count > weights:
            raise InputError(
                f"This network is too large: it has {self.network.weight_count:,} weights, "
                f"and the limit is {weights:,}. Make its layers narrower{way_out}."
            )
        if self.batch > (largest := batch_values // sum(self.network.widths)):
            raise InputError(
                f"A batch of {self.batch:,} takes too much memory in this network. "
                f"Choose at most {largest:,}{way_out}."
            )

    @model_validator(mode="before")
    @classmethod
    def _none_means_default(cls, given: Any) -> Any:
        return (
            {key: value for key, value in given.items() if value is not None}
            if isinstance(given, dict)
            else given
        )

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        _ = self.rule  # reading it checks it
        if self.epochs and self.steps:
            raise InputError("Both epochs and steps set the length of the run. Give only one of them.")
        if self.total_steps > MAX_STEPS:
            raise InputError(
                f"This run would take {self.total_steps:,} steps, and the limit is {MAX_STEPS:,}. "
                "Choose fewer epochs or a larger batch."
            )
        self.require_within(MAX_WEIGHTS, MAX_BATCH_VALUES)
        return self
