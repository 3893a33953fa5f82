"""What every surface has in common, and the register of surfaces by name."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeVar, dataclass_transform

import jax.numpy as jnp
from jax import Array

from ..errors import InputError, chosen
from ..settings import Adjustable, entering


class Domain(NamedTuple):
    """The part of the plane that a picture frames. It also sets a surface's scale of length."""

    x0: float
    x1: float
    y0: float
    y1: float

    @property
    def low(self) -> tuple[float, float]:
        return self.x0, self.y0

    @property
    def high(self) -> tuple[float, float]:
        return self.x1, self.y1

    @property
    def extent(self) -> tuple[float, float]:
        return self.x1 - self.x0, self.y1 - self.y0

    def check(self) -> None:
        for low, high in zip(self.low, self.high, strict=True):
            if not high - low > max(1e-11 * max(abs(low), abs(high)), 1e-30):
                raise InputError(f"The range from {low:g} to {high:g} is empty. Give x0 < x1 and y0 < y1.")


class Surface(Adjustable):
    """An error E(x, y). Subclasses write `error`, or `residuals` where E is a sum of squares.

    The docstring's first paragraph tells students what the surface shows.
    """

    domain: Domain
    start: ClassVar[tuple[float, float]]
    steps: ClassVar[int] = 300
    racers: ClassVar[tuple[str, ...]] = ("gd", "momentum")  # the optimizers that it opens with
    step_sizes: ClassVar[Mapping[str, float]] = {}  # a telling η, by optimizer
    known_minima: ClassVar[Sequence[tuple[float, float]] | None] = None  # None: search for them

    def error(self, x: Array, y: Array) -> Array:
        return sum((residual**2 for residual in self.residuals(x, y)), jnp.zeros(()))

    def sampled_error(self, x: Array, y: Array) -> Array:
        """E along rows of x and y, where no derivative is needed."""
        return self.error(x, y)

    def residuals(self, x: Array, y: Array) -> Sequence[Array] | Array:
        raise NotImplementedError

    @property
    def is_sum_of_squares(self) -> bool:
        return type(self).residuals is not Surface.residuals

    def error_at(self, w: Array) -> Array:
        return self.error(w[0], w[1])

    def residuals_at(self, w: Array) -> Array:
        return jnp.asarray(self.residuals(w[0], w[1]))


def step_sizes_for(gd: float, momentum: float, length: float) -> dict[str, float]:
    """η multiplies the gradient in the first two rules, and is about a step's length in the others."""
    lengths = {"rprop": length, "rmsprop": length / 2, "adam": length, "adagrad": 5 * length}
    return {"gd": gd, "momentum": momentum, **lengths}


ASurface = TypeVar("ASurface", bound=Surface)

SURFACES: dict[str, type[Surface]] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True)
def surface(name: str, title: str) -> Callable[[type[ASurface]], type[ASurface]]:
    """Register a surface, which puts it in the picker, the command line and the reference."""
    return entering(SURFACES, name, title)


def find_surface(name: str) -> type[Surface]:
    return chosen("surface", name, SURFACES)
