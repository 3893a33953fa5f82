"""Rules and surfaces as the pages show them. Controls are built from these descriptions."""

import re
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from latex2mathml.converter import convert

from ..optimizers import PerWeightRule, Rule
from ..optimizers.schedules import SCHEDULE_FORMULAS
from ..settings import Adjustable

_FUNCTION = re.compile(r"<mi>([a-z]{2,}</mi>)")
_SIGN = re.compile(r"(<mo>&#x(?:0003D|02190);</mo>)<mo>&#x02212;")


@lru_cache(maxsize=1024)
def typeset(latex: str) -> str:
    """MathML, which browsers draw by themselves. The LaTeX is always ours, never a user's text."""
    # Chromium spaces a sign as it would a subtraction and a function not at all, unless it is told.
    return _SIGN.sub(
        r'\1<mo form="prefix" lspace="0" rspace="0">&#x02212;',
        _FUNCTION.sub(r'<mi class="function">\1', convert(latex)),
    )


def describe(subject: Adjustable | type[Rule]) -> dict[str, Any]:
    return {
        "name": subject.name,
        "title": subject.title,
        "summary": subject.summary(),
        "formula": [typeset(line) for line in subject.formula],
        "settings": [
            {"key": key, **asdict(setting)}
            for key, setting in subject.settings().items()
            if not setting.needs_cases
        ],
    }


def describe_schedules() -> dict[str, str]:
    return {name: typeset(line) for name, line in SCHEDULE_FORMULAS.items() if name != "constant"}


def describe_rule(kind: type[Rule]) -> dict[str, Any]:
    return {
        **describe(kind),
        "family": kind.family,
        "defaults": kind().values(),
        "takes_batches": issubclass(kind, PerWeightRule),
    }
