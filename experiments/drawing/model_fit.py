"""What is drawn beside a surface from data: the cases, and the model's answers at one point of the map."""

from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np
from contourpy import contour_generator
from jax import Array

from ...compiling import in_float64
from ...surfaces import DataSurface, jit_per_surface
from ...surfaces.sampling import lattice

CURVE_POINTS = 200
SHADES = 48  # along each side of the sheet


class ModelFit(NamedTuple):
    lines: list[np.ndarray]  # the curve, or with two inputs where the output is ½
    answers: np.ndarray  # the output for each case
    shades: np.ndarray | None  # with two inputs, the output over the sheet, by rows from the bottom up


@jit_per_surface
def _outputs(surface: Any, w: np.ndarray, inputs: np.ndarray) -> Array:
    """At these inputs, and then at the cases' own."""
    everywhere = jnp.concatenate([inputs, jnp.array(surface.cases.columns[:-1])], axis=1)
    return surface.output(*w, *surface.cases.scaled(everywhere))


@in_float64
def model_fit(surface: DataSurface, w: np.ndarray) -> ModelFit:
    x0, x1, y0, y1 = surface.sheet
    if surface.inputs == 1:
        inputs = np.linspace(x0, x1, CURVE_POINTS)[None]
    else:
        across, up = np.linspace(x0, x1, SHADES), np.linspace(y0, y1, SHADES)
        inputs = lattice(across, up).reshape(-1, 2).T
    outputs, answers = np.split(np.asarray(_outputs(surface, w, inputs)), [inputs.shape[1]])
    answers = answers[: int(surface.cases.count)]
    if surface.inputs == 1:
        return ModelFit([np.column_stack([inputs[0], outputs])], answers, None)
    shades = outputs.reshape(SHADES, SHADES)
    boundary = contour_generator(across, up, shades, line_type="Separate").lines(0.5)
    return ModelFit(list(map(np.asarray, boundary)), answers, shades)
