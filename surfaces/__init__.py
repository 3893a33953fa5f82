"""Error surfaces over two weights."""

from . import catalogue  # noqa: F401 (importing it registers the surfaces)
from .formula_error import FormulaError
from .sampling import errors_at, heights, jit_per_surface
from .surface import SURFACES, Domain, Surface, find_surface
from .survey import Minimum, Survey, survey
from .typed import typed_surface

__all__ = [
    "SURFACES",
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
