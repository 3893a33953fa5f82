"""The pictures that are not races: the tiny network, speed against memory, and the LeNet-5 study."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from typing import Any, Self

from ...errors import InputError, quoted, unknown, validated
from ..fitting.costs import METHODS, WIDTHS, measure_costs
from ..fitting.recipe import COMMAND_ROOM
from ..study.files import SHIPPED, Study
from ..study.table import Line, lines
from ..tiny_network import WEIGHTS, Flow, TinyNetwork, flow
from .picture import Control, Gauge, Picture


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
        if name not in _OF_THE_NETWORK:
            raise unknown("quantity of the network", name, _OF_THE_NETWORK)
        noun, value = _OF_THE_NETWORK[name]
        return Gauge(lambda: float(value(flow(self.network))), f"{noun} is {{}}")


_SPECS = {spec.partition(":")[0]: spec for spec in METHODS}
_ENDS = {"smallest": WIDTHS[0], "largest": WIDTHS[-1]}


@cache
def _cost(method: str, size: str) -> dict[str, Any]:
    # Any E meets an infinite goal, so this compiles the method and hardly runs it.
    reports = measure_costs(math.inf, COMMAND_ROOM, [_SPECS[method]], [_ENDS[size]])
    return deque(reports, maxlen=1)[0]["cells"][0]


class CostsPicture(Picture):
    """Its times depend on the machine, so claims may name only memory and the number of weights."""

    kind = "speed-memory"

    def gauge(self, name: str) -> Gauge:
        match name.split():
            case [method, "memory" | "weights" as quantity, "at", size] if size in _ENDS:
                if method not in _SPECS:
                    raise unknown("measured method", method, _SPECS)
                return Gauge(lambda: _cost(method, size)[quantity], f"{name} is {{}}", is_slow=True)
        raise InputError(
            f"Cannot read {quoted(name)}. Write it like `bfgs memory at largest`, or `at smallest`."
        )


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
        if row not in _shipped_rows():
            raise unknown("row of the study", row, _shipped_rows())
        if quantity not in _OF_A_ROW:
            raise unknown("quantity of the study", quantity, _OF_A_ROW)
        line = _shipped_rows()[row]
        return Gauge(lambda: _OF_A_ROW[quantity](line), f"The {quantity} of {line.name} is {{}}")
