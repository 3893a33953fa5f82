"""Put E on a tape. JAX works out its derivatives, and each of their operations becomes a line."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.extend.core import ClosedJaxpr, JaxprEqn
from jax.interpreters.partial_eval import dce_jaxpr
from jax.tree_util import Partial, PyTreeDef

from ..caching import compiled_once
from ..compiling import in_float64
from .interpreting import interpret
from .problem import Problem
from .tape import LINES, NUMBERS, OPERATIONS, Tape, error_from

NUMPY_NAMES = {
    "mul": "multiply", "add_any": "add", "sub": "subtract", "div": "divide", "pow": "power",
    "max": "maximum", "min": "minimum", "eq": "equal", "lt": "less", "le": "less_equal",
}  # fmt: skip
NEUTRAL = {"multiply": 1, "add": 0}


class DoesNotFit(Exception):
    """E is too long for a tape, works on arrays, or takes an operation that a tape lacks."""


class Slot(NamedTuple):
    place: int


Value = Slot | float


class Recorder:
    """It writes one track. What is constant it works out at once, and what comes twice it writes once."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._numbers = numbers  # by their exact digits, and shared between the tracks
        self._lines: dict[tuple[int, ...], Slot] = {}

    def track(self, program: ClosedJaxpr, settings: Sequence[float]) -> np.ndarray:
        inputs: list[Value] = [Slot(0), Slot(1), *map(float, settings)]
        results = interpret(program, inputs, self._results, float)
        rows = np.zeros((LINES + 1, 4), np.uint32)
        for row, line in zip(rows, self._lines, strict=False):
            row[: len(line)] = line
        rows[LINES, : 1 + len(results)] = len(self._lines), *map(self._place, results)
        return rows

    def _results(self, step: JaxprEqn, values: list[Value]) -> list[Value]:
        if inner := step.params.get("jaxpr" if step.primitive.name == "jit" else "call_jaxpr"):
            return interpret(_of_single_numbers(inner), values, self._results, float)
        return [self._result(step, values)]

    def _result(self, step: JaxprEqn, values: list[Value]) -> Value:
        match step.primitive.name, values:
            case "convert_element_type", [a] if step.params["new_dtype"] == np.float64:
                return a
            case "neg", [a]:
                return self._line("multiply", -1.0, a)
            case "logistic", [a]:
                decay = self._line("exp", self._line("multiply", -1.0, a))
                return self._line("divide", 1.0, self._line("add", 1.0, decay))
            case "square" | "integer_pow", [a]:
                return self._whole_power(a, step.params.get("y", 2))
            case "gt" | "ge" as name, [a, b]:
                return self._line("less" if name == "gt" else "less_equal", b, a)
            case "select_n", [which, if_false, if_true]:
                return self._line("where", which, if_true, if_false)
        return self._line(NUMPY_NAMES.get(step.primitive.name, step.primitive.name), *values)

    def _whole_power(self, base: Value, exponent: int) -> Value:
        if exponent < 0:
            return self._line("divide", 1.0, self._whole_power(base, -exponent))
        if exponent == 0:
            return 1.0
        half = self._whole_power(base, exponent // 2)
        return self._line("multiply", self._line("multiply", half, half), base if exponent % 2 else 1.0)

    def _line(self, name: str, *values: Value) -> Value:
        if name not in OPERATIONS:
            raise DoesNotFit
        if not any(isinstance(value, Slot) for value in values):
            return float(getattr(np, name)(*values))
        if NEUTRAL.get(name) in values:
            return values[values[0] == NEUTRAL[name]]
        line = OPERATIONS.index(name), *map(self._place, values)
        slot = self._lines.setdefault(line, Slot(NUMBERS + len(self._lines)))
        if len(self._lines) > LINES:
            raise DoesNotFit
        return slot

    def _place(self, value: Value) -> int:
        if isinstance(value, Slot):
            return value.place
        if (place := self._numbers.setdefault(value.hex(), 2 + len(self._numbers))) >= NUMBERS:
            raise DoesNotFit
        return place


def _of_single_numbers(program: ClosedJaxpr) -> ClosedJaxpr:
    names = [*program.jaxpr.constvars, *(name for step in program.jaxpr.eqns for name in step.outvars)]
    if any(name.aval.shape for name in names):
        raise DoesNotFit
    return program


@compiled_once(megabytes=0.3)
def _programs(kind: PyTreeDef) -> list[ClosedJaxpr]:
    """One for each track, or none. They take x, y and then the settings, so a slider traces nothing."""

    def error(x: Array, y: Array, *settings: Array) -> Array:
        return jnp.asarray(kind.unflatten(settings)((x, y)), float)

    def hessian(x: Array, y: Array, *settings: Array) -> list[Array]:
        gradient = jax.grad(error, (0, 1))
        xx, xy = jax.jvp(lambda x: gradient(x, y, *settings), [x], [1.0])[1]
        return [xx, xy, jax.jvp(lambda y: gradient(x, y, *settings)[1], [y], [1.0])[1]]

    def traced(function: Callable[..., Any]) -> ClosedJaxpr:
        whole = jax.make_jaxpr(function)(*np.zeros(2 + kind.num_leaves))
        needed = dce_jaxpr(whole.jaxpr, True, instantiate=True)[0]
        return _of_single_numbers(ClosedJaxpr(needed, whole.consts))

    try:
        return [traced(function) for function in (error, jax.value_and_grad(error, (0, 1)), hessian)]
    except DoesNotFit:
        return []


@in_float64
@np.errstate(all="ignore")
def on_tape(problem: Problem) -> Problem:
    """The same E of two weights, without residuals. One that does not fit comes back as it is."""
    settings, kind = jax.tree.flatten(problem.error)
    numbers: dict[str, int] = {}
    try:
        tracks = [Recorder(numbers).track(program, settings) for program in _programs(kind)]
    except DoesNotFit:
        return problem
    if not tracks:
        return problem
    slots = np.zeros(NUMBERS + LINES)
    slots[list(numbers.values())] = list(map(float.fromhex, numbers))
    return problem._replace(
        error=Partial(error_from, jax.device_put(Tape(np.ravel(tracks), slots))),  # type: ignore[arg-type]
        residuals=None,
    )
