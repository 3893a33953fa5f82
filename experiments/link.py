"""A scene as the query of a link, spelled as on the command line."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qs, quote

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
    return "&".join(f"{key}={quote(_spell(value), ':,=;')}" for key, value in fields if value is not None)


class Fields(dict[str, list[str]]):
    """Those that nobody asks for, such as the ones that mail and course sites add, are passed over."""

    def single(self, keys: Iterable[str]) -> dict[str, Any]:
        given = [key for key in keys if key in self]
        for key in given:
            if len(self[key]) > 1:
                raise InputError(f"It gives {key} twice.")
        return {key: self[key][0] for key in given}

    def repeated(self, plurals: Mapping[str, str]) -> dict[str, list[str]]:
        return {plural: self[key] for key, plural in plurals.items() if key in self}


@contextmanager
def reading_link(query: str) -> Iterator[Fields]:
    """The fields of any page's link. Whatever is found wrong with them is put down to the link."""
    fields = parse_qs(query.removeprefix("?"), keep_blank_values=True)
    version = fields.get("v", [str(VERSION)])[0]
    if version != str(VERSION):
        raise InputError(
            f"This link has format version {quoted(version)}, and this Errorscape reads version {VERSION}. "
            "Update Errorscape, or ask for the link again."
        )
    try:
        yield Fields(fields)
    except MissingTable:
        raise
    except InputError as error:
        raise InputError(
            f"This link is damaged, so ask for it again. {getattr(error, 'reason', error)}"
        ) from None


def from_link(query: str) -> Scene:
    with reading_link(query) as fields:
        view = fields.single(View.model_fields)
        return validated(
            Scene, {**fields.single(_SINGLE), **fields.repeated(_REPEATED), "view": view}
        ).completed()
