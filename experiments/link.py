"""A scene as the query of a link, spelled as on the command line."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs, quote, urlencode

from ..errors import InputError, quoted, validated
from .points import spell_points
from .scene import Scene, View
from .table_points import MissingTable

VERSION = 1

_SINGLE = (
    "surface",
    "formula",
    "domain",
    "points",
    "table",
    "input",
    "target",
    "start",
    "steps",
    "budget",
    "seed",
)
_REPEATED = {"optimizer": "optimizers", "residual": "residuals"}


def _spell(value: Any) -> str:
    if isinstance(value, tuple) and isinstance(value[0], tuple):
        return spell_points(value)
    if isinstance(value, tuple):
        return ",".join(repr(number).removesuffix(".0") for number in value)
    return str(value)


def to_link(scene: Scene) -> str:
    """Names every suggestion too, so that the link keeps its picture when suggestions change."""
    fields: list[tuple[str, Any]] = [("v", VERSION)]
    if scene.is_typed:
        fields += [("formula", scene.formula), *(("residual", text) for text in scene.residuals)]
        fields += [("domain", tuple(scene.ground.domain))]
    else:
        fields += [("surface", scene.ground.spelled()), *scene.stated_data.items()]
    fields += [("start", scene.first_point), *scene.stated_limits.items(), ("seed", scene.seed or None)]
    fields += [("optimizer", rule.spelled()) for rule in scene.rules]
    fields += scene.view.model_dump(exclude_defaults=True).items()
    spelled = [(key, _spell(value)) for key, value in fields if value is not None]
    return urlencode(spelled, safe=":,=;", quote_via=quote)


def _one_each(fields: dict[str, list[str]], keys: Iterable[str]) -> dict[str, Any]:
    for key in keys:
        if len(fields.get(key, ())) > 1:
            raise InputError(f"It gives {key} twice.")
    return {key: fields[key][0] for key in keys if key in fields}


def from_link(query: str) -> Scene:
    """Fields that are not ours, such as those that mail and course sites add, are passed over."""
    fields = parse_qs(query.removeprefix("?"), keep_blank_values=True)
    version = fields.get("v", [str(VERSION)])[0]
    if version != str(VERSION):
        raise InputError(
            f"This link has format version {quoted(version)}, and this Errorscape reads version {VERSION}. "
            "Update Errorscape, or ask for the link again."
        )
    try:
        repeated = {plural: fields.get(key, ()) for key, plural in _REPEATED.items()}
        view = _one_each(fields, View.model_fields)
        return validated(Scene, {**_one_each(fields, _SINGLE), **repeated, "view": view}).completed()
    except MissingTable:
        raise
    except InputError as error:
        raise InputError(
            f"This link is damaged, so ask for it again. {getattr(error, 'reason', error)}"
        ) from None
