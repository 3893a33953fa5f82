"""Choose each row's step size and schedule on the validation images."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...errors import InputError, chosen
from ..training.run import Progress, Training
from .files import SHIPPED, Trial, Tuning, is_there, labels
from .rows import FULL_STEPS, ROWS, Setup

TUNING_FILE = "tuning.json"

Watcher = Callable[[int, int, Progress], None]  # runs finished, runs in all, and the one under way


def tune(steps: int = FULL_STEPS, out: Path | None = None, watch: Watcher | None = None) -> Tuning:
    """Try every candidate of every row. With `out`, a study in that folder then uses the winners."""
    file, fresh = out / TUNING_FILE if out else None, Tuning(**labels(steps, "--tune"))
    tuning = fresh.resumed_from(file)
    tried = {(trial.row, _setup(trial)) for trial in tuning.trials}
    wanted = [(key, setup) for key in ROWS for setup in ROWS[key].candidates]
    for number, (key, setup) in enumerate(wanted):
        if (key, setup) not in tried:
            tuning.trials.append(_try(key, setup, steps, watch and partial(watch, number, len(wanted))))
            tuning.relabel(fresh)
            if file:
                tuning.write(file)
    return tuning


def tune_row(key: str, steps: int, out: Path | None = None, watch: Watcher | None = None) -> Tuning:
    """Try one row's candidates again, and keep the other rows' trials."""
    candidates = chosen("row", key, ROWS).candidates
    trials = [
        _try(key, setup, steps, watch and partial(watch, number, len(candidates)))
        for number, setup in enumerate(candidates)
    ]
    tuning, label = _tuning_for(out), labels(steps, "--tune", f"--row {key}")
    tuning.trials = [trial for trial in tuning.trials if trial.row != key] + trials
    tuning.relabel(Tuning(**label | {"command": f"{tuning.command}; {label['command']}"}))
    if out:
        tuning.write(out / TUNING_FILE)
    return tuning


def _try(key: str, setup: Setup, steps: int, watch: Callable[[Progress], None] | None) -> Trial:
    """The run is never finished, since finishing is what reads the test images."""
    recipe = setup.recipe(steps, validation=True)
    training = Training(recipe)
    while not training.over:
        training.advance()
        if watch:
            watch(training.progress())
    scores = training.progress().validation_accuracy
    accuracy = scores[-1] if scores and training.steps == recipe.total_steps else 0.0
    return Trial(row=key, validation_accuracy=accuracy, **setup._asdict())


def winners(tuning: Tuning) -> dict[str, Setup]:
    """Each row's best candidate, or the first of equals."""
    best = {}
    for key, row in ROWS.items():
        scores = {_setup(trial): trial.validation_accuracy for trial in tuning.trials if trial.row == key}
        if not scores.keys() >= set(row.candidates):
            raise InputError(f"The tuning in this folder is not complete. Finish it with: {tuning.command}")
        best[key] = max(row.candidates, key=scores.__getitem__)
    return best


def chosen_setups(out: Path | None = None) -> dict[str, Setup]:
    return winners(_tuning_for(out))


def _tuning_for(out: Path | None) -> Tuning:
    """The folder's own tuning if it has one, and otherwise the one that ships."""
    folder = out if out and is_there(out / TUNING_FILE) else SHIPPED
    return Tuning.read(folder / TUNING_FILE)


def _setup(trial: Trial) -> Setup:
    return Setup(trial.optimizer, trial.batch)
