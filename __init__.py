"""See how neural networks are optimised."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .experiments.fitting.fit import fit
    from .experiments.mapping.maps import basin_map, settings_map
    from .experiments.mapping.tuning import tune
    from .experiments.race import race
    from .experiments.study.study import study
    from .experiments.trained.curves_csv import curves_csv
    from .experiments.trained.saved_run import open_run, save_run
    from .experiments.training.train import find_eta, train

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
    "fit": ".experiments.fitting.fit",
    "basin_map": ".experiments.mapping.maps",
    "curves_csv": ".experiments.trained.curves_csv",
    "open_run": ".experiments.trained.saved_run",
    "save_run": ".experiments.trained.saved_run",
    "race": ".experiments.race",
    "settings_map": ".experiments.mapping.maps",
    "study": ".experiments.study.study",
    "find_eta": ".experiments.training.train",
    "train": ".experiments.training.train",
    "tune": ".experiments.mapping.tuning",
}


def __getattr__(name: str) -> Any:
    # Importing JAX takes half a second, which `errorscape --help` should not wait for.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
