"""Published problems in two weights with many local minima, as a user would type them."""

import json
from pathlib import Path
from typing import NamedTuple


class Landscape(NamedTuple):
    name: str
    formula: str
    domain: tuple[float, ...]
    f_min: float

    def is_solved_by(self, error: float) -> bool:
        return abs(error - self.f_min) <= 1e-3 * (abs(self.f_min) + 0.1)


def read_landscapes(path: Path) -> list[Landscape]:
    """The problems marked `multimodal` in a JSON list of objects that have the fields of a Landscape."""
    cases = json.loads(path.read_text(encoding="utf-8"))
    return [
        Landscape(case["name"], case["formula"], tuple(case["domain"]), case["f_min"])
        for case in cases
        if case["multimodal"]
    ]


def _square(low: float, high: float) -> tuple[float, ...]:
    return low, high, low, high


def _shubert(w: str) -> str:
    return " + ".join(f"{i}*cos({i + 1}*{w} + {i})" for i in range(1, 6))


_LANGERMANN = " + ".join(
    f"{c}*exp(-((x - {a})**2 + (y - {b})**2)/pi)*cos(pi*((x - {a})**2 + (y - {b})**2))"
    for a, b, c in [(3, 5, 1), (5, 2, 2), (2, 1, 5), (1, 4, 2), (7, 9, 3)]
)
_RADIUS = "sqrt(x**2 + y**2)"

LANDSCAPES = [
    Landscape("Schwefel", "837.96577454 - x*sin(sqrt(abs(x))) - y*sin(sqrt(abs(y)))", _square(-500, 500), 0),
    Landscape("Griewank", "1 + (x**2 + y**2)/4000 - cos(x)*cos(y/sqrt(2))", _square(-100, 100), 0),
    Landscape("Shubert", f"({_shubert('x')})*({_shubert('y')})", _square(-10, 10), -186.7309),
    Landscape("Drop-wave", f"-(1 + cos(12*{_RADIUS}))/((x**2 + y**2)/2 + 2)", _square(-5.12, 5.12), -1),
    Landscape("Langermann", f"-({_LANGERMANN})", _square(0, 10), -5.1621259),
    Landscape(
        "Michalewicz", "-sin(x)*sin(x**2/pi)**20 - sin(y)*sin(2*y**2/pi)**20", _square(0, 3.1416), -1.8013
    ),
    Landscape("Hölder table", f"-abs(sin(x)*cos(y)*exp(abs(1 - {_RADIUS}/pi)))", _square(-10, 10), -19.2085),
    Landscape(
        "Lévi 13",
        "sin(3*pi*x)**2 + (x - 1)**2*(1 + sin(3*pi*y)**2) + (y - 1)**2*(1 + sin(2*pi*y)**2)",
        _square(-10, 10),
        0,
    ),
    Landscape(
        "Schaffer 2",
        "0.5 + (sin(x**2 - y**2)**2 - 0.5)/(1 + 0.001*(x**2 + y**2))**2",
        _square(-100, 100),
        0,
    ),
    Landscape(
        "Bird",
        "sin(x)*exp((1 - cos(y))**2) + cos(y)*exp((1 - sin(x))**2) + (x - y)**2",
        _square(-6.2832, 6.2832),
        -106.764537,
    ),
    Landscape("Salomon", f"1 - cos(2*pi*{_RADIUS}) + 0.1*{_RADIUS}", _square(-100, 100), 0),
    Landscape("Bohachevsky 3", "x**2 + 2*y**2 - 0.3*cos(3*pi*x + 4*pi*y) + 0.3", _square(-100, 100), 0),
]
