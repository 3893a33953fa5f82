"""Everything that decides a training run: the same recipe always gives the same result."""

import math
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...caching import cached_property
from ...errors import InputError, unknown
from ...networks import ALL_IMAGES, TRAINING_IMAGES, Network, parse_network
from ...networks.initialisation import parse_initialisation
from ...optimizers import Rule
from ...optimizers.chance import MAX_SEED
from .batches import SHUFFLES
from .method import Phase, needs_whole_set, parse_phases, searches_lines
from .needs import require_fit

DEFAULT_EPOCHS = 16
MAX_STEPS = 10_000_000  # float32 counts steps exactly only up to 16.7 million
MAX_WEIGHTS = 10_000_000


class Recipe(BaseModel):
    """The defaults were chosen on the validation images."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_max_length=1000, allow_inf_nan=False)

    model: str = "mlp:512,256"
    activation: str = "relu"
    init: str = Field("uniform", coerce_numbers_to_str=True)
    scaling: str = "unit"
    optimizer: str = "momentum:eta=0.15,gamma=0.9,schedule=cosine"
    batch: int = Field(128, ge=1)  # "all" is the whole set, which a line search takes by default
    shuffle: str = "always"
    validation: bool = True  # without it, the validation images are trained on too
    epochs: float | None = Field(None, gt=0, le=MAX_STEPS)
    steps: int | None = Field(None, ge=1, le=MAX_STEPS)
    seed: int = Field(0, ge=0, le=MAX_SEED)

    @cached_property
    def network(self) -> Network:
        return parse_network(self.model, self.activation, self.scaling)

    @cached_property
    def phases(self) -> tuple[Phase, ...]:
        return parse_phases(self.optimizer, layers=len(self.network.widths) - 1)

    @property
    def rule(self) -> Rule:
        """The one that the run starts with."""
        return self.phases[0].rule

    @property
    def images(self) -> int:
        return TRAINING_IMAGES if self.validation else ALL_IMAGES

    @property
    def total_steps(self) -> int:
        return self.steps or math.ceil(self.total_epochs * self.images / self.batch)

    @property
    def total_epochs(self) -> float:
        return self.steps * self.batch / self.images if self.steps else self.epochs or DEFAULT_EPOCHS

    @property
    def steps_an_epoch(self) -> int:
        return math.ceil(self.images / self.batch)

    def require_within(self, weights: int, way_out: str = "") -> None:
        if self.network.weight_count > weights:
            raise InputError(
                f"This network is too large: it has {self.network.weight_count:,} weights, "
                f"and the limit is {weights:,}. Make its layers narrower{way_out}."
            )

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = {key: value for key, value in given.items() if value is not None}
        if given.get("batch", "all" if searches_lines(str(given.get("optimizer"))) else None) == "all":
            given["batch"] = TRAINING_IMAGES if given.get("validation", True) else ALL_IMAGES
        return given

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        self.require_within(MAX_WEIGHTS)
        parse_initialisation(self.init)
        if self.shuffle not in SHUFFLES:
            raise unknown("shuffle", self.shuffle, SHUFFLES)
        if self.batch > self.images:
            raise InputError(
                f"Bad batch: there are {self.images:,} images to train on. Give at most that many."
            )
        for rule, *_ in self.phases:
            require_fit(rule, self.network.weight_count)
            if needs_whole_set(rule) and self.batch < self.images:
                raise InputError(
                    f"{rule.title} compares errors along a line, so it needs the full batch of "
                    f"{self.images:,} images at every step. Leave out the batch, or set it to all."
                )
        if self.epochs and self.steps:
            raise InputError("Both epochs and steps set the length of the run. Give only one of them.")
        if self.total_steps > MAX_STEPS:
            raise InputError(
                f"This run would take {self.total_steps:,} steps, and the limit is {MAX_STEPS:,}. "
                "Choose fewer epochs or a larger batch."
            )
        return self
