"""Choose each row's step size and schedule on the validation images."""

from collections.abc import Callable
from pathlib import Path

from ...errors import InputError
from ..training.run import Progress, Training
from .files import SHIPPED, Trial, Tuning, is_there, labels
from .rows import FULL_STEPS, ROWS, Setup

TUNING_FILE = "tuning.json"

Watcher = Callable[[int, int, Progress], None]  # runs finished, runs in all, and the one under way


def tune(steps: int = FULL_STEPS, out: Path | None = None, watch: Watcher | None = None) -> Tuning:
    """Try every candidate of every row. With `out`, a study in that folder then uses the winners."""
    wanted = [
        (key, setup, setup.recipe(steps, validation=True)) for key in ROWS for setup in ROWS[key].candidates
    ]
    file, fresh = out / TUNING_FILE if out else None, Tuning(**labels(steps, "--tune"))
    tuning = fresh.resumed_from(file)
    tried = {(trial.row, _setup(trial)) for trial in tuning.trials}
    for number, (key, setup, recipe) in enumerate(wanted):
        if (key, setup) in tried:
            continue
        # The run is never finished, since finishing is what reads the test images.
        training = Training(recipe)
        while not training.over:
            training.advance()
            if watch:
                watch(number, len(wanted), training.progress())
        scores = training.progress().validation_accuracy
        accuracy = scores[-1] if scores and training.steps == recipe.total_steps else 0.0
        tuning.trials.append(Trial(row=key, validation_accuracy=accuracy, **setup._asdict()))
        tuning.relabel(fresh)
        if file:
            tuning.write(file)
    return tuning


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
    """The winners of the folder's own tuning if it has one, and otherwise of the one that ships."""
    folder = out if out and is_there(out / TUNING_FILE) else SHIPPED
    return winners(Tuning.read(folder / TUNING_FILE))


def _setup(trial: Trial) -> Setup:
    return Setup(trial.optimizer, trial.batch)
