"""What a study and its tuning keep on disk: versioned JSON, replaced whole after every run."""

import os
import platform
import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import jax
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import from_json

from ...errors import InputError, unknown, validated
from ...files import replacing
from ...wording import counted
from .rows import ROWS

VERSION = 1
MAX_FILE_BYTES = 50_000_000
SHIPPED = Path(__file__).with_name("results")


def _known_row(key: str) -> str:
    if key not in ROWS:
        raise unknown("row", key, ROWS)
    return key


RowKey = Annotated[str, AfterValidator(_known_row)]
Share = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    """Results, labelled with what made them."""

    model_config = ConfigDict(extra="forbid")
    noun: ClassVar[str]

    version: int = VERSION
    command: str
    hardware: str
    steps: int = Field(ge=1)

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            with file.open("rb") as stream:
                content = from_json(stream.read(MAX_FILE_BYTES))
            if content["version"] == VERSION:
                return validated(cls, content)
            newer = content["version"] > VERSION
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}. Choose another folder.") from None
        except (ValueError, KeyError, TypeError):
            newer = False
        if newer:
            raise InputError(f"{file} comes from a newer Errorscape. Upgrade, or choose another folder.")
        raise InputError(f"{file} is damaged, or is not a {cls.noun}. Delete it, or choose another folder.")

    def write(self, file: Path) -> None:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {file}: {error.strerror}. Choose another folder.") from None
        with replacing(file) as stream:
            stream.write(self.model_dump_json().encode() + b"\n")

    def resumed_from(self, file: Path | None) -> Self:
        """The file's record if there is one, and otherwise this new one, which is written at once."""
        if file is None:
            return self
        if not is_there(file):
            self.write(file)
            return self
        earlier = self.read(file)
        if earlier.steps != self.steps:
            raise InputError(
                f"{file} holds a {self.noun} of {earlier.steps:,} steps. "
                f"Ask for {earlier.steps} steps to resume it, or choose another folder."
            )
        return earlier

    def relabel(self, now: "Record") -> None:
        """Own up to work that is added by another command, or on other hardware."""
        self.command = now.command
        if now.hardware not in self.hardware:
            self.hardware += f", then {now.hardware}"


class Run(BaseModel):
    """One row at one seed: the JSON of `errorscape train`. These are the fields that are read back."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)

    row: RowKey
    optimizer: str
    batch: int = Field(ge=1)
    seed: int
    status: str
    steps: int
    loss: list[float]
    loss_steps: list[int]
    test_accuracy: Share | None
    train_seconds: float = Field(gt=0)

    @model_validator(mode="after")
    def _has_a_whole_curve(self) -> Self:
        if len(self.loss) != len(self.loss_steps) or (self.test_accuracy is not None and not self.loss):
            raise ValueError("the curve is cut short")
        return self


class Signs(BaseModel):
    """A look at RPROP, some steps into a run."""

    batch: int
    step: int
    uphill: Share  # of this step's signs, those that a far larger batch contradicts
    flipped: Share  # of all the signs so far
    median_step: float
    largest_weight: float


class Study(Record):
    noun = "study"

    literal: bool = False
    runs: list[Run] = []
    signs: list[Signs] = []


class Trial(BaseModel):
    row: RowKey
    optimizer: str
    batch: int
    validation_accuracy: Share  # 0 if the run overflowed


class Tuning(Record):
    noun = "tuning"

    trials: list[Trial] = []


def is_there(file: Path) -> bool:
    # `Path.exists` would raise on a name that is too long, or in a forbidden folder.
    return os.path.exists(file)  # noqa: PTH110


def labels(steps: int, *options: str) -> dict[str, Any]:
    """The fields of a record that is about to be made here."""
    command = " ".join(["errorscape study", f"--steps {steps}", *filter(None, options)])
    return {"command": command, "hardware": f"{_processor()}, JAX {jax.__version__}", "steps": steps}


def _processor() -> str:
    device = jax.devices()[0]
    if device.platform != "cpu":
        return str(device.device_kind)
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{named[1] if named else platform.machine()} CPU ({counted(cores or 1, 'core')})"
