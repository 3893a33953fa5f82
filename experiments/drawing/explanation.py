"""The parts that the step inspector draws, and a rule's formula with one step's numbers in it."""

from dataclasses import dataclass, field
from string import Template
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

Tone = Literal["run", "ink", "soft"]  # the run's own colour, the text's, or a quiet one


@dataclass
class Mark:
    """Something drawn on the map or in a chart."""

    kind: Literal["arrow", "line", "dashes", "dots", "rings", "crosses"]
    points: ArrayLike  # rows of x and y
    label: str = ""
    tone: Tone = "ink"
    framed: bool = True  # whether the magnifier must hold all of it

    def __post_init__(self) -> None:
        self.points = np.array(self.points, float).reshape(-1, 2)


@dataclass
class Chart:
    title: str
    x_title: str
    marks: list[Mark]
    log: bool = False
    y_range: tuple[float, float] | None = None


@dataclass
class Explanation:
    """Why a rule made one step."""

    lines: list[str]  # LaTeX
    marks: list[Mark] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warning: str = ""


def _latex(value: Any) -> str:
    """A number, a column vector or a matrix, to three digits."""
    if np.ndim(value):
        rows = (" & ".join(map(_latex, np.atleast_1d(row))) for row in value)
        return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
    if not np.isfinite(value):
        return r"\text{undefined}" if np.isnan(value) else r"-\infty" if value < 0 else r"\infty"
    digits, _, exponent = f"{value + 0.0:.3g}".partition("e")
    return "{" + digits + (rf"\!\cdot\!10^{{{int(exponent)}}}" if exponent else "") + "}"


def fill_in(line: str, numbers: dict[str, Any]) -> str:
    template = Template(line)
    return template.substitute({name: _latex(numbers[name]) for name in template.get_identifiers()})
