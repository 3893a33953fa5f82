"""Published test problems in two weights, several of them badly scaled, as a user would type them."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    start: tuple[float, float]
    f_min: float
    residuals: tuple[str, ...] = ()
    formula: str | None = None  # where E is no sum of squares
    domain: tuple[float, ...] | None = None

    def is_solved_by(self, error: float) -> bool:
        return abs(error - self.f_min) <= 1e-6 * abs(self.f_min) + 1e-7


def read_cases(path: Path) -> list[Case]:
    """The smooth problems in a JSON list of objects that have `smooth` and the fields of a Case."""
    return [
        Case(
            case["name"],
            tuple(case["start"]),
            case["f_min"],
            tuple(case["residuals"] or ()),
            None if case["residuals"] else case["formula"],
            tuple(case["domain"]),
        )
        for case in json.loads(path.read_text(encoding="utf-8"))
        if case["smooth"]
    ]


def _also_from_afar(case: Case, *factors: int) -> list[Case]:
    x, y = case.start
    return [case, *(case._replace(name=f"{case.name}, {k}×", start=(k * x, k * y)) for k in factors)]


def _fit(
    name: str, model: str, data: Iterable[tuple[float, float]], f_min: float, *starts: tuple[float, float]
) -> list[Case]:
    residuals = tuple(f"{value} - {model.format(t=t)}" for t, value in data)
    return [Case(f"{name}, start {n}", start, f_min, residuals) for n, start in enumerate(starts, 1)]


_BEALE = ("1.5 - x*(1 - y)", "2.25 - x*(1 - y**2)", "2.625 - x*(1 - y**3)")
_POWELL = ("10000*x*y - 1", "exp(-x) + exp(-y) - 1.0001")
_JENNRICH = tuple(f"{2 + 2 * i} - exp({i}*x) - exp({i}*y)" for i in range(1, 11))
_BOX = tuple(
    f"exp(-{i / 10}*x) - exp(-{i / 10}*y) - {math.exp(-i / 10) - math.exp(-i)}" for i in range(1, 11)
)
_BOXBOD = [(1, 109), (2, 149), (3, 149), (5, 191), (7, 213), (10, 224)]
_MISRA = [
    (77.6, 10.07), (114.9, 14.73), (141.1, 17.94), (190.8, 23.93), (239.9, 29.61), (289.0, 35.18),
    (332.8, 40.02), (378.4, 44.82), (434.8, 50.76), (477.3, 55.05), (536.8, 61.01), (593.1, 66.40),
    (689.1, 75.47), (760.0, 81.78),
]  # fmt: skip

CASES = [
    # Moré, Garbow and Hillstrom (1981), who also start 10 and 100 times further out.
    *_also_from_afar(Case("Rosenbrock", (-1.2, 1), 0, ("10*(y - x**2)", "1 - x")), 10, 100),
    *_also_from_afar(Case("Beale", (1, 1), 0, _BEALE), 10, 100),
    *_also_from_afar(Case("Powell badly scaled", (0, 1), 0, _POWELL), 10),
    *_also_from_afar(Case("Brown badly scaled", (1, 1), 0, ("x - 1e6", "y - 2e-6", "x*y - 2")), 10, 100),
    *_also_from_afar(Case("Jennrich–Sampson", (0.3, 0.4), 124.362182, _JENNRICH), 10),
    # NIST's Statistical Reference Datasets.
    *_fit("BoxBOD", "x*(1 - exp(-y*{t}))", _BOXBOD, 1168.0088766, (1, 1), (100, 0.75)),
    *_fit("Misra1b", "x*(1 - 1/(1 + y*{t}/2)**2)", _MISRA, 0.075464681533, (500, 1e-4), (300, 2e-4)),
    *_fit("Misra1c", "x*(1 - 1/sqrt(1 + 2*y*{t}))", _MISRA, 0.040966836971, (500, 1e-4), (600, 2e-4)),
    *_fit("Misra1d", "x*y*{t}/(1 + y*{t})", _MISRA, 0.056419295283, (500, 1e-4), (450, 3e-4)),
    # Older classics.
    *_also_from_afar(Case("Leon's cube", (-1.2, 1), 0, ("10*(y - x**3)", "1 - x")), 10),
    Case("Box", (5, 0), 0, _BOX),
    Case("Cliff", (0, -1), 0.19978661, formula="(0.01*x - 0.03)**2 - x + y + exp(20*(x - y))"),
    Case("Engvall", (0.5, 2), 0, formula="x**4 + y**4 + 2*x**2*y**2 - 4*x + 3"),
    Case("Sisser", (1, 0.1), 0, formula="3*x**4 - 2*x**2*y**2 + 3*y**4"),
]
