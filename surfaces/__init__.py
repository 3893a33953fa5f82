"""Error surfaces over two weights."""

from . import catalogue  # noqa: F401 (importing it registers the surfaces)
from .surface import SURFACES, Domain, Surface, find_surface
from .survey import Minimum, Survey, heights, survey

__all__ = ["SURFACES", "Domain", "Minimum", "Surface", "Survey", "heights", "find_surface", "survey"]
