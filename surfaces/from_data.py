"""A surface as it really arises: a model's mean error on some data, as two of its weights vary."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, ClassVar, NamedTuple, Self

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from ..caching import cached_property
from ..errors import InputError
from ..scaling import SCALINGS
from ..settings import adjustable, choice, setting, switch
from .cases import NOISY_COPIES, Cases, Points, noisy_copies
from .smooth_minima import smooth_minima
from .surface import Domain, Surface

MARGIN = 0.08  # about the points on a sheet that is cut to fit them, as a share of their range


def input_formula(inputs: int) -> tuple[str, str]:
    points = r" \times ".join([str(NOISY_COPIES[inputs])] * inputs)
    return (
        r"u = \text{scaled input} + s \, \xi",
        rf"\xi : \; {points} \text{{ points that stand for }} N(0, 1)",
    )


class Weight(NamedTuple):
    """One axis of the map."""

    title: str
    fan_in: int  # d, the number of inputs of its neuron
    is_bias: bool = False


@adjustable
class DataSurface(Surface):
    """Subclasses write `output`, and give `sample` points on a `sheet`."""

    sample: ClassVar[Points]
    usual_sheet: ClassVar[Domain]  # the part of the data's own plane that its picture frames
    usual_domain: ClassVar[Domain]
    outlying_point: ClassVar[tuple[float, ...]] = (0.96, 0.08)  # as shares of the sheet
    classifies: ClassVar[bool] = False  # whether targets are classes, 0 or 1

    scaling: float = choice(
        "raw", tuple(SCALINGS), name="inputs",
        help="As given; standardised, (u − mean)/sd; or normalised to [−1, 1]",
    )  # fmt: skip
    outlier: float = switch(False, name="outlier", help="Add one case far from the others")
    noise: float = setting(
        0, symbol="s", name="input noise", high=1e6, slider=(0, 1.5),
        help="Average E over copies of each case, with scaled inputs spread like normal noise of this size",
    )  # fmt: skip
    decay: float = setting(
        0, symbol="λ", name="weight decay", high=1e6, slider=(0, 1.5),
        help="Add λ times the square of each weight on the map that is not a bias",
    )  # fmt: skip

    # `holding` fills these in.
    cases: Cases = field(default=None, repr=False)  # type: ignore[assignment]
    sheet: Domain = field(default=None, repr=False)  # type: ignore[assignment]
    domain: Domain = field(default=None, repr=False)  # type: ignore[assignment]
    is_noisy: bool = field(default=False, repr=False, metadata={"static": True})

    def __post_init__(self) -> None:
        if self.cases is None:
            vars(self).update(self._fields_for(self.sample, self.usual_sheet))

    def output(self, x: Array, y: Array, *inputs: Array) -> Array:
        """The model's answer with the two weights at x and y."""
        raise NotImplementedError

    @property
    def weights(self) -> tuple[Weight, Weight]:
        raise NotImplementedError

    def case_errors(self, x: Array, y: Array, inputs: Sequence[Array], targets: Array) -> Array:
        return (self.output(x, y, *inputs) - targets) ** 2

    def error(self, x: Array, y: Array, batch: Array | None = None) -> Array:
        """`batch` is true for the slots whose cases count."""
        return self._share_of(self._examples(batch), x, y) + self._penalty(x, y)

    def sampled_error(self, x: Array, y: Array) -> Array:
        """Case by case, which skips the padding. JAX could not differentiate such a loop."""
        columns = jnp.stack(self._examples(None)).reshape(self.inputs + 2, -1, self.cases.slots)

        def add_case(slot: Array, total: Array) -> Array:
            return total + self._share_of(list(columns[..., slot]), x, y)

        return lax.fori_loop(0, jnp.asarray(self.cases.count, int), add_case, self._penalty(x, y))

    def _share_of(self, examples: list[Array], x: Array, y: Array) -> Array:
        *inputs, targets, shares = (column.reshape(-1, *[1] * jnp.ndim(x)) for column in examples)
        return (shares * self.case_errors(x, y, inputs, targets)).sum(axis=0)

    def _penalty(self, x: Array, y: Array) -> Array:
        return self.decays[0] * x**2 + self.decays[1] * y**2

    def error_at(self, w: Array, batch: Array | None = None) -> Array:
        return self.error(w[0], w[1], batch)

    def residuals(self, x: Array, y: Array) -> Array:
        *inputs, targets, shares = self._examples(None)
        penalties = jnp.sqrt(jnp.array(self.decays)) * jnp.array([x, y])
        return jnp.concatenate([jnp.sqrt(shares) * (self.output(x, y, *inputs) - targets), penalties])

    @property
    def decays(self) -> list[Any]:
        """The factor on each weight's square."""
        return [self.decay * (not weight.is_bias) for weight in self.weights]

    def _examples(self, batch: Array | None) -> list[Array]:
        """Columns of scaled inputs, of targets, and of each row's share in the mean."""
        *inputs, targets = map(jnp.array, self.cases.columns)
        inputs, counted = self.cases.scaled(inputs), self.cases.present if batch is None else batch
        shares = counted / counted.sum()
        if not self.is_noisy:
            return [*inputs, targets, shares]
        offsets, parts = noisy_copies(len(inputs))
        copies = [u + self.noise * offset[:, None] for u, offset in zip(inputs, offsets, strict=True)]
        return [*map(jnp.ravel, copies), jnp.tile(targets, len(parts)), (parts[:, None] * shares).ravel()]

    @cached_property
    def known_minima(self) -> np.ndarray:  # type: ignore[override]
        return smooth_minima(self)

    @property
    def inputs(self) -> int:
        return len(self.sample[0]) - 1

    @property
    def points(self) -> Points:
        """Without the outlier."""
        return self.cases.points[: -1 if self.outlier else None]

    @property
    def has_own_sheet(self) -> bool:
        return self.sheet != self.usual_sheet

    @property
    def starting_box(self) -> Domain:
        """Where weights drawn from U(−1/√d, 1/√d) lie."""
        x, y = (weight.fan_in**-0.5 for weight in self.weights)
        return Domain(-x, x, -y, y)

    def adjusted(self, values: Mapping[str, object]) -> Self:
        return super().adjusted(values).holding(self.points, self.has_own_sheet)

    def holding(self, points: Points, on_own_sheet: bool = False) -> Self:
        """The same model on other data. Points on the usual sheet keep the usual map, so it holds still."""
        self._check(points)
        places, usual = np.array(points)[:, :2], self.usual_sheet
        if not on_own_sheet and (usual.low <= places).all() and (places <= usual.high).all():
            return replace(self, **self._fields_for(points, usual))
        low, high = places.min(axis=0), places.max(axis=0)
        span = np.where(high - low > 1e-9 * np.abs(high), high - low, np.maximum(np.abs(high), 1))
        (x0, y0), (x1, y1) = (low - MARGIN * span).tolist(), (high + MARGIN * span).tolist()
        sheet = Domain(x0, x1 + self.outlier * (x1 - x0), y0, y1)
        return replace(self, **self._fields_for(points, sheet))

    def on_batch(self, indices: Sequence[int]) -> Self:
        return replace(self, cases=self.cases.only(indices))

    def domain_for(self, cases: Cases) -> Domain:
        """The map for data that lies off the usual sheet."""
        return self.usual_domain

    def _fields_for(self, points: Points, sheet: Domain) -> dict[str, Any]:
        if self.outlier:
            place = (sheet.low + np.multiply(self.outlying_point[:2], sheet.extent)).tolist()
            target = self.outlying_point[2:] or ((0.0,) if self.classifies else place[1:])
            points = (*points, (*place[: self.inputs], *target))
        cases = Cases.of(tuple(tuple(map(float, point)) for point in points), str(self.values()["scaling"]))
        domain = self.usual_domain if sheet == self.usual_sheet else self.domain_for(cases)
        # JAX would compile again for an int where a float was.
        sheet, domain = (Domain(*map(float, box)) for box in (sheet, domain))
        return {"cases": cases, "sheet": sheet, "domain": domain, "is_noisy": self.noise > 0}

    def _check(self, points: Points) -> None:
        if not points:
            raise InputError("A surface from data needs at least one point. Add one.")
        for number, point in enumerate(points, 1):
            if len(point) != self.inputs + 1:
                example = ",".join(f"{value:g}" for value in self.sample[0])
                raise InputError(f"Point {number} does not suit {self.name}. Write each one like {example}.")
            if self.classifies and not 0 <= point[-1] <= 1:
                raise InputError(
                    f"{self.name} needs targets from 0 to 1, and one is {point[-1]:g}. "
                    "Change the targets, or choose linear-neuron."
                )
