"""Claims such as `momentum steps < gd steps`: what a lesson says of a picture, and what a challenge asks."""

import math
import operator
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ...errors import InputError, quoted, unknown
from .lines import Passage
from .picture import Gauge, Picture

ROUGHLY = 0.1  # how far off `about` may be, as a share

_RELATIONS = {"<=": "at most ", ">=": "at least ", "<": "under ", ">": "over ", "=": "", "about": "about "}
_ORDERS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CLAIM = re.compile(r"(.+?) ?(<=|>=|<|>|=|\babout\b|\bis not\b|\bis\b) ?(.+)")
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
_MULTIPLE = re.compile(rf"(?:({_NUMBER}) times )?(.+)")
_AS_TYPED = str.maketrans({"−": "-", "≤": "<=", "≥": ">="})


class Outcome(NamedTuple):
    holds: bool
    found: str  # "Momentum took 57 steps"
    wanted: str  # "at most 40"


def _written(value: float) -> str:
    digits = f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
    return digits.replace("e-0", "e-").replace("-", "−").replace("inf", "∞").replace("nan", "undefined")


@dataclass(frozen=True)
class Claim:
    source: Passage
    left: Gauge
    relation: str
    right: str  # a word, a number, or the factor on `other`
    other: Gauge | None = None

    @classmethod
    def read(cls, source: Passage, picture: Picture) -> "Claim":
        with source.blamed():
            parts = _CLAIM.fullmatch(" ".join(source.text.lower().translate(_AS_TYPED).split()))
            if not parts:
                raise InputError(f"Cannot read {quoted(source.text)}. Write a claim like `gd steps <= 40`.")
            left, relation, right = picture.gauge(parts[1]), parts[2], parts[3]
            if bool(left.words) == (relation in _RELATIONS):
                way = "is, or is not" if left.words else ", ".join(_RELATIONS)
                raise InputError(f"Compare {quoted(parts[1])} by one of: {way}.")
            if left.words and right not in left.words:
                raise unknown("outcome", right, left.words)
            if left.words or re.fullmatch(_NUMBER, right):
                return cls(source, left, relation, right)
            factor, name = _MULTIPLE.findall(right)[0]
            if not name[0].isalpha():
                raise InputError(f"Cannot read the number {quoted(right)}. Write it like 1500, 0.25 or 1e-6.")
            if (other := picture.gauge(name)).words:
                raise InputError(f"{quoted(name)} is not a number. Compare with a number.")
            return cls(source, left, relation, factor or "1", other)

    @property
    def is_slow(self) -> bool:
        return self.left.is_slow or bool(self.other and self.other.is_slow)

    def outcome(self) -> Outcome:
        value = self.left.read()
        if isinstance(value, str):
            holds = (value == self.right) == (self.relation == "is")
            wanted = "anything but " * (self.relation != "is") + self.left.words[self.right]
            return Outcome(holds, self.left.sentence.format(self.left.words[value]), wanted)
        bound = float(self.right) * (float(self.other.read()) if self.other else 1)
        found, wanted = (
            self.left.sentence.format(_written(value)),
            _RELATIONS[self.relation] + _written(bound),
        )
        if value == 1:
            found = re.sub(r"\b(1 (step|evaluation|time|case))s\b", r"\1", found)
        if self.left.instead and not math.isfinite(value):
            found, wanted = self.left.instead(), f"{wanted} {self.left.unit}".strip()
        return Outcome(self._compare(value, bound), found, wanted)

    def _compare(self, value: float, bound: float) -> bool:
        if self.relation in _ORDERS:
            return _ORDERS[self.relation](value, bound)
        if self.relation == "about":
            return math.isfinite(bound) and abs(value - bound) <= ROUGHLY * abs(bound)
        if self.other:
            return math.isfinite(bound) and math.isclose(value, bound, rel_tol=1e-6)
        # A number is right to the digits written. The slack lets 0.125 be either 0.12 or 0.13 on any CPU.
        last_digit = Decimal(1).scaleb(int(Decimal(self.right).as_tuple().exponent))
        return abs(value - bound) <= 0.500001 * float(last_digit)
