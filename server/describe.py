"""Rules and surfaces as the pages show them. Controls are built from these descriptions."""

from dataclasses import asdict
from typing import Any

from ..optimizers import PerWeightRule, Rule
from ..optimizers.schedules import SCHEDULE_FORMULAS
from ..settings import Adjustable
from .typesetting import typeset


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
