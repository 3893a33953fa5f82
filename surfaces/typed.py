"""A surface from a typed formula, or from typed residuals."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from jax import Array

from ..caching import cached_property
from ..errors import InputError
from ..pace import give_way
from ..settings import adjustable
from .formulas.algebra import simplified, square_roots
from .formulas.error import FormulaError
from .formulas.latex import latex_lines
from .formulas.parser import parse
from .formulas.tree import Node, number
from .formulas.values import operations_in, value_of, values_of
from .sampling import GRID, heights
from .suggestions import domain_around, telling_start, telling_step_sizes
from .surface import Domain, Surface

MAX_RESIDUALS = 200
MAX_OPERATIONS = 400
SURFACES_KEPT = 128
READING_SECONDS = 0.01  # roughly, for a short formula


@dataclass(frozen=True)
class Reading:
    """How some text was understood. The text alone identifies it, which keeps look-ups quick."""

    texts: tuple[str, ...]
    squared: bool  # the texts are residuals
    trees: tuple[Node, ...] = field(compare=False, repr=False)  # one for each text
    error: Node = field(compare=False, repr=False)
    residuals: tuple[Node, ...] = field(compare=False, repr=False)
    latex: tuple[str, ...] = field(compare=False, repr=False)


@adjustable
class TypedSurface(Surface):
    """Your own surface, typeset as it was understood."""

    name, title = "typed", "Your own formula"
    racers, steps = ("gd", "momentum", "adam"), 500

    # The formula is compiled in. The domain is traced like a setting, so a new one compiles nothing.
    reading: Reading = field(metadata={"static": True})
    domain: Domain = field()

    def error(self, x: Array, y: Array) -> Array:
        return value_of(self.reading.error, x, y)

    def residuals(self, x: Array, y: Array) -> Array:
        return values_of(self.reading.residuals, x, y)

    @property
    def is_sum_of_squares(self) -> bool:
        return bool(self.reading.residuals)

    @property
    def formula(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.reading.latex

    @cached_property
    def start(self) -> tuple[float, float]:  # type: ignore[override]
        return telling_start(self)

    @cached_property
    def step_sizes(self) -> dict[str, float]:  # type: ignore[override]
        return telling_step_sizes(self)


def typed_surface(
    formula: str | None,
    residuals: tuple[str, ...] = (),
    domain: Domain | None = None,
    start: tuple[float, float] | None = None,
) -> Surface:
    """E(x, y) as typed, or the sum of the squares of the residuals. Bad text raises `FormulaError`.

    `start` serves only to choose a domain that holds it, where none is given.
    """
    if (formula is None) == (not residuals):
        raise InputError("Give either a formula for E, or residuals whose squares add up to E.")
    reading = _read(tuple(residuals) if formula is None else (formula,), formula is None)
    if domain is None:
        domain = _default_domain(reading, start and (start[0], start[1]))
    return _surface(reading, Domain(*map(float, domain)))


@lru_cache(maxsize=SURFACES_KEPT)
def _read(texts: tuple[str, ...], squared: bool) -> Reading:
    if len(texts) > MAX_RESIDUALS:
        reason = f"A surface takes at most {MAX_RESIDUALS} residuals, not {len(texts):,}. Leave some out."
        raise FormulaError(reason, texts[MAX_RESIDUALS], 0)
    give_way(READING_SECONDS)
    typed = parse(texts)
    trees = tuple(map(simplified, typed))
    whole = _sum_of_squares(typed) if squared else typed[0]
    error = simplified(whole)
    residuals = trees if squared else tuple(square_roots(error) or ())
    if (count := operations_in(error)) > MAX_OPERATIONS:
        reason = (
            f"This takes {count:,} operations, and more than {MAX_OPERATIONS} compile too slowly. "
            "Leave out some terms, or write them alike: those that differ only in their numbers count once."
        )
        raise FormulaError(reason, texts[-1], len(texts[-1]))
    return Reading(texts, squared, trees, error, residuals, latex_lines(whole))


def _sum_of_squares(residuals: list[Node]) -> Node:
    return Node("sum", tuple(Node("power", (residual, number(2))) for residual in residuals))


@lru_cache(maxsize=SURFACES_KEPT)
def _default_domain(reading: Reading, start: tuple[float, float] | None) -> Domain:
    return domain_around(TypedSurface(reading=reading, domain=Domain(0.0, 1.0, 0.0, 1.0)), start)


@lru_cache(maxsize=SURFACES_KEPT)
def _surface(reading: Reading, domain: Domain) -> TypedSurface:
    domain.check()
    surface = TypedSurface(reading=reading, domain=domain)
    if not any(np.isfinite(heights(surface, domain, size)[2]).any() for size in (3, GRID)):
        raise _undefined(reading, domain)
    return surface


def _undefined(reading: Reading, domain: Domain) -> FormulaError:
    for text, tree in zip(reading.texts, reading.trees, strict=True):
        for part in tree.parts():
            if part.kind == "number" and not math.isfinite(part.value):
                reason = "This constant is undefined or too large, so E is undefined everywhere. Change it."
                return FormulaError(reason, text, part.at)
    reason = (
        "E is undefined or too large for every x from {:g} to {:g} and y from {:g} to {:g}. "
        "Check its roots, logarithms and divisions, or choose another domain."
    )
    return FormulaError(reason.format(*domain), reading.texts[0], 0)
