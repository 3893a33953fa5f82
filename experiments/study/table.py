"""A study's rows, each summed up over its seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from .files import Run, Study
from .rows import FULL_STEPS, ROWS, Published

# How far one run is taken to stray, where too few seeds were run to measure it.
LONE_ACCURACY_ERROR = 0.0007
LONE_RELATIVE_ERROR = 0.1
SEEDS_FOR_AN_ERROR = 3

ALLOWANCE = 0.0015  # below the published accuracy


@dataclass(frozen=True)
class Figure:
    """A mean over seeds, with their standard deviation and the mean's standard error."""

    mean: float
    spread: float | None
    error: float

    @classmethod
    def of(cls, values: Sequence[float], lone_error: float | None = None) -> "Figure":
        mean, spread = fmean(values), stdev(values) if len(values) > 1 else None
        if spread is not None and len(values) >= SEEDS_FOR_AN_ERROR:
            return cls(mean, spread, spread / math.sqrt(len(values)))
        return cls(mean, spread, lone_error or LONE_RELATIVE_ERROR * mean)

    def clearly_below(self, other: "Figure") -> bool:
        return other.mean - self.mean > 2 * math.hypot(self.error, other.error)


@dataclass(frozen=True)
class Line:
    """A row's runs, without any whose numbers overflowed."""

    key: str
    runs: list[Run]

    @property
    def name(self) -> str:
        title = ROWS[self.key].title
        return f"{title} at batch {self.runs[0].batch}" if self.key.startswith("gd") else title

    @property
    def published(self) -> Published | None:
        return ROWS[self.key].published

    @property
    def accuracy(self) -> Figure:
        return Figure.of([run.test_accuracy or 0 for run in self.runs], LONE_ACCURACY_ERROR)

    @property
    def seconds(self) -> Figure:
        return Figure.of([run.train_seconds for run in self.runs])

    @property
    def loss(self) -> Figure:
        return self.loss_between(0.95, 1)

    def loss_between(self, start: float, end: float) -> Figure:
        """The mean training loss between two shares of the way through the run."""
        reports = len(self.runs[0].loss)
        first = min(round(start * reports), reports - 1)
        return Figure.of([fmean(run.loss[first : max(round(end * reports), first + 1)]) for run in self.runs])

    @property
    def reaches_published(self) -> bool | None:
        return (
            round(self.accuracy.mean - self.published.accuracy, 8) >= -ALLOWANCE if self.published else None
        )


def lines(study: Study) -> dict[str, Line]:
    """The rows that have a scored run, in the table's order."""
    found = {}
    for key in ROWS:
        if scored := [run for run in study.runs if run.row == key and run.test_accuracy is not None]:
            found[key] = Line(key, scored)
    return found


def accuracy_text(figure: Figure) -> str:
    spread = "" if figure.spread is None else f" ± {100 * figure.spread:.2f}"
    return f"{100 * figure.mean:.2f}{spread}%"


def number_text(value: float) -> str:
    if 0 < value < 1e-4:
        return f"{value:.1e}".replace(".0e", "e").replace("e-0", "e-")
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def cells(key: str, line: Line | None) -> tuple[str, ...]:
    """A row's loss, accuracy and seconds as text: ours, then the published one, for each."""
    ours, theirs = ("", "", ""), ("", "", "")
    if line:
        ours = number_text(line.loss.mean), accuracy_text(line.accuracy), f"{line.seconds.mean:,.1f}"
    if published := ROWS[key].published:
        theirs = f"{published.loss:g}", f"{published.accuracy:.2%}", f"{published.seconds:,}"
    return tuple(text for pair in zip(ours, theirs, strict=True) for text in pair)


def remarks(study: Study) -> list[str]:
    """What a reader of the table must know."""
    said = []
    if (seeds := len({run.seed for run in study.runs})) > 1:
        said.append(f"Means of {seeds} seeds, ± their standard deviation.")
    compared = [line for line in lines(study).values() if line.published]
    if study.steps != FULL_STEPS:
        said.append(f"The published rows took {FULL_STEPS:,} steps, and these take {study.steps:,}.")
    elif short := [line.name for line in compared if not line.reaches_published]:
        said.append(f"More than {100 * ALLOWANCE:g} points below the published accuracy: {', '.join(short)}.")
    elif compared:
        said.append(f"No row is more than {100 * ALLOWANCE:g} points below the published accuracy.")
    for run in study.runs:
        if run.test_accuracy is None:
            said.append(f"{ROWS[run.row].title} overflowed at seed {run.seed}, and that run is left out.")
    return said
