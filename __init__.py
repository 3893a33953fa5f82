"""See how neural networks are optimised."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .experiments.curves_csv import curves_csv
    from .experiments.fit import fit
    from .experiments.maps import basin_map, settings_map
    from .experiments.race import race
    from .experiments.saved_run import open_run, save_run
    from .experiments.study import study
    from .experiments.training import find_eta, train
    from .experiments.tuning import tune

__all__ = [
    "InputError",
    "basin_map",
    "curves_csv",
    "find_eta",
    "fit",
    "open_run",
    "race",
    "save_run",
    "settings_map",
    "study",
    "train",
    "tune",
]

_HOMES = {
    "fit": ".experiments.fit",
    "basin_map": ".experiments.maps",
    "curves_csv": ".experiments.curves_csv",
    "open_run": ".experiments.saved_run",
    "save_run": ".experiments.saved_run",
    "race": ".experiments.race",
    "settings_map": ".experiments.maps",
    "study": ".experiments.study",
    "find_eta": ".experiments.training",
    "train": ".experiments.training",
    "tune": ".experiments.tuning",
}


def __getattr__(name: str) -> Any:
    # Importing JAX takes half a second, which `errorscape --help` should not wait for.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
