"""Error surfaces over two weights."""

from . import catalogue, neurons, slices  # noqa: F401 (importing them registers the surfaces)
from .formulas.error import FormulaError
from .from_data import DataSurface
from .sampling import errors_at, heights, jit_per_surface
from .surface import SURFACES, Domain, Surface, find_surface
from .survey import Minimum, Survey, survey
from .typed import typed_surface

__all__ = [
    "SURFACES",
    "DataSurface",
    "Domain",
    "FormulaError",
    "Minimum",
    "Surface",
    "Survey",
    "errors_at",
    "find_surface",
    "heights",
    "jit_per_surface",
    "survey",
    "typed_surface",
]
