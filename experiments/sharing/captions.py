"""The words on a picture of a scene."""

from collections.abc import Collection
from typing import NamedTuple

from ...settings import Adjustable, Value, spell
from ...surfaces import DataSurface
from ..scene import Scene

LONGEST_TITLE = 120


class Captions(NamedTuple):
    title: str
    subtitle: str
    axes: tuple[str, str]
    runs: list[tuple[str, str]]  # each one's title and settings


def captions_of(scene: Scene) -> Captions:
    surface, axes = scene.ground, ("x", "y")
    shaping = [key for key, value in surface.values().items() if isinstance(value, float) and value]
    title, details = surface.title, [settings_text(surface, shaping)]
    if scene.is_typed:
        title = "E = " + " ".join((scene.formula or " + ".join(f"({r})²" for r in scene.residuals)).split())
    if isinstance(surface, DataSurface):
        axes = f"x: {surface.weights[0].title}", f"y: {surface.weights[1].title}"
    if rows := scene.table_rows:
        details.insert(0, "{1} from {0}".format(*rows.titles))
    if any(rule.is_random for rule in scene.rules):
        details.append(f"seed {scene.seed}")
    return Captions(
        title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE] + "…",
        ", ".join(filter(None, details)),
        axes,
        [(rule.title, settings_text(rule)) for rule in scene.rules],
    )


def settings_text(subject: Adjustable, always: Collection[str] = ("eta", "gamma")) -> str:
    """Those that are always worth naming, and whatever else was changed and has an effect."""
    values, named = subject.values(), []
    for key, setting in subject.settings().items():
        is_notable = subject.is_changed(key) or (key in always and not setting.advanced)
        if is_notable and subject.has_effect(key):
            label = f"{setting.symbol} =" if setting.symbol else setting.name
            named.append(f"{label} {_short(values[key])}")
    return ", ".join(named)


def _short(value: Value) -> str:
    return f"{value:.4g}".replace("-", "−") if isinstance(value, float) else spell(value)
