"""The axes of a map: which settings can be one, and over what range."""

from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError, unknown
from ...optimizers import Rule
from ...settings import spell
from ...surfaces import Surface
from ..problems import rule_for
from ..theory import curvatures_for

ETA_SPAN = 1000  # the highest η on an axis over the lowest


def centres(low: float, high: float, size: int) -> np.ndarray:
    """The middles of equal cells from `low` to `high`."""
    return low + (high - low) * (np.arange(size) + 0.5) / size


class Axis(NamedTuple):
    key: str
    label: str
    log: bool
    range: tuple[float, float]
    values: np.ndarray  # at the cells' centres

    def as_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "values": self.values.tolist()}


def numeric_keys(rule: Rule) -> list[str]:
    """The settings that hold a number and act on the rule as it is set, the main ones first."""
    numeric = (key for key, setting in rule.settings().items() if setting.kind in ("number", "whole"))
    return [key for key in numeric if rule.has_effect(key)]


def main_keys(rule: Rule) -> list[str]:
    """The numbers that matter most. A line search has no main one, so there it is the search's accuracy."""
    keys, settings = numeric_keys(rule), rule.settings()
    return [key for key in keys if not settings[key].advanced] or [key for key in keys if key == "c2"]


def require_numeric(rule: Rule, key: str) -> None:
    keys, setting = numeric_keys(rule), rule.settings().get(key)
    if key in keys:
        return
    if setting and setting.only_with:
        other, values = setting.only_with
        raise InputError(f"{key} has no effect as {rule.name} is set. Add {other}={spell(values[0])}.")
    if not keys:
        raise InputError(f"{rule.title} has no setting that is a number. Map its basins instead.")
    raise unknown(f"numeric {rule.name} setting", key, keys)


def axis_for(
    rule: Rule, surface: Surface, key: str, size: int, span: tuple[float, float] | None = None
) -> Axis:
    """The range does not depend on the setting's present value, so it holds still while that is dragged."""
    require_numeric(rule, key)
    setting = rule.settings()[key]
    span = span or (
        _eta_range(rule, surface) if key == "eta" else setting.slider or (setting.low, setting.high)
    )
    low, high = span
    values = np.exp(centres(np.log(low), np.log(high), size)) if setting.log else centres(low, high, size)
    values = values.round() if setting.kind == "whole" else values
    return Axis(key, setting.label, setting.log, span, values.clip(setting.low, setting.high))


def _eta_range(rule: Rule, surface: Surface) -> tuple[float, float]:
    curvatures = curvatures_for(rule, surface)
    # On a quadratic, no γ is stable beyond η = 4/λmax.
    high = 8 / curvatures[1] if curvatures else 20 * float(rule_for(surface, rule.name, {}).values()["eta"])
    return high / ETA_SPAN, high
