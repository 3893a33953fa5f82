"""See how neural networks are optimised."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .experiments.race import race
    from .experiments.training import train

__all__ = ["InputError", "race", "train"]

_HOMES = {"race": ".experiments.race", "train": ".experiments.training"}


def __getattr__(name: str) -> Any:
    # Importing JAX takes half a second, which `errorscape --help` should not wait for.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
