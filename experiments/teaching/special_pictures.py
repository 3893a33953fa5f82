"""The pictures that are not races: the tiny network, speed against memory, and the LeNet-5 study."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from ...errors import InputError, chosen, quoted, unknown, validated
from ...settings import split_spec
from ..study.files import SHIPPED, Study
from ..study.table import Line, lines
from .picture import Control, Gauge, Picture
from .tiny_network import WEIGHTS, Flow, TinyNetwork, flow


def _of_weight(field: str, key: str, numbers: Flow) -> float:
    return getattr(numbers, field)[key]


_OF_THE_NETWORK: dict[str, tuple[str, Callable[[Flow], float]]] = {
    "error": ("E", attrgetter("loss")),
    "output": ("The output y", attrgetter("output")),
    "z1": ("z₁", lambda numbers: numbers.sums[0]),
    "z2": ("z₂", lambda numbers: numbers.sums[1]),
    "h1": ("h₁", lambda numbers: numbers.activations[0]),
    "h2": ("h₂", lambda numbers: numbers.activations[1]),
    "delta": ("The output’s δ", attrgetter("output_delta")),
    "delta1": ("δ₁", lambda numbers: numbers.deltas[0]),
    "delta2": ("δ₂", lambda numbers: numbers.deltas[1]),
    **{key: (key, partial(_of_weight, "weights", key)) for key in WEIGHTS},
    **{f"gradient {key}": (f"∂E/∂{key}", partial(_of_weight, "gradients", key)) for key in WEIGHTS},
}


@dataclass(frozen=True)
class NetworkPicture(Picture):
    kind = "network"

    network: TinyNetwork

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        return cls(validated(TinyNetwork, fields))

    def control(self, name: str) -> Control:
        if name.lower() not in TinyNetwork.model_fields:
            raise unknown("network control", name, TinyNetwork.model_fields)
        return Control("network", None, name.lower())

    def changed(self, values: Mapping[Control, Any]) -> Self:
        return self.of(self.network.model_dump() | {control.key: value for control, value in values.items()})

    def gauge(self, name: str) -> Gauge:
        noun, value = chosen("quantity of the network", name, _OF_THE_NETWORK)
        return Gauge(lambda: float(value(flow(self.network))), f"{noun} is {{}}")


# What the picture draws. `python -m benchmarks.costs` measures it.
COSTS = Path(__file__).with_name("costs.json")
_OF_A_CELL = {"memory": ("memory", 1e-6), "step-time": ("step_seconds", 1e3), "time": ("seconds", 1e3)}


@cache
def recorded_costs() -> dict[str, Any]:
    return dict(json.loads(COSTS.read_bytes()))


@cache
def _measured_costs() -> dict[str, dict[str, dict[str, Any]]]:
    """By method, and then by the number of weights."""
    record = recorded_costs()
    return {
        split_spec(method["spec"])[0]: {
            str(cell["weights"]): cell for cell in record["cells"] if cell["method"] == place
        }
        for place, method in enumerate(record["methods"])
    }


class CostsPicture(Picture):
    """Memory is in megabytes and time in milliseconds, as on its axes."""

    kind = "speed-memory"

    def gauge(self, name: str) -> Gauge:
        match name.split():
            case [method, quantity, "at", size]:
                cell = chosen("size", size, chosen("measured method", method, _measured_costs()))
                key, unit = chosen("measured quantity", quantity, _OF_A_CELL)
                # A method that was refused, or never arrived, has no figure.
                return Gauge(lambda: (cell.get(key) or math.inf) * unit, f"{name} is {{}}")
        raise InputError(f"Cannot read {quoted(name)}. Write it like `bfgs memory at 1153`.")


_OF_A_ROW: dict[str, Callable[[Line], float]] = {
    "accuracy": lambda line: 100 * line.accuracy.mean,
    "loss": lambda line: line.loss.mean,
    "seconds": lambda line: line.seconds.mean,
    "batch": lambda line: line.runs[0].batch,
}


@cache
def _shipped_rows() -> dict[str, Line]:
    return lines(Study.read(SHIPPED / "study.json"))


class StudyPicture(Picture):
    kind = "study"

    def gauge(self, name: str) -> Gauge:
        row, _, quantity = name.partition(" ")
        line = chosen("row of the study", row, _shipped_rows())
        value = chosen("quantity of the study", quantity, _OF_A_ROW)
        return Gauge(lambda: value(line), f"The {quantity} of {line.name} is {{}}")
