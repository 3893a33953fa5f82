"""A scene as a small JSON file. It never names a table, so opening one reads no other file."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import PositiveInt, TypeAdapter, ValidationError

from ...errors import InputError, quoted, validated
from ...files import decode, read_up_to
from ..scene import Scene
from ..table_points import MissingTable

FORMAT = "errorscape scene"
VERSION = 1
MAX_BYTES = 45_000  # in base64, this still fits in one request to the socket

_VERSIONS = TypeAdapter(PositiveInt)
_NOT_A_SCENE = f"This is not a scene file, whose format is '{FORMAT}'. Choose one that Share has saved."


def stated(scene: Scene) -> dict[str, Any]:
    """What decides the runs, with every suggestion spelled out, under the names that `race` gives them."""
    whole = scene.completed()
    values = whole.model_dump(exclude={"table", "view"}, exclude_defaults=True)
    surface = {} if scene.is_typed else {"surface": scene.ground.spelled()}
    return values | surface | {"optimizers": [rule.spelled() for rule in scene.rules]}


def write_scene(scene: Scene) -> str:
    view = scene.view.model_dump(exclude_defaults=True)
    fields = {"format": FORMAT, "version": VERSION, **stated(scene), "view": view}
    # One field a line, where `indent` would give each number a line of its own.
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_scene(data: bytes, table: Path | str | None = None, way_to_a_table: str = "") -> Scene:
    """`table` is for a scene that was made from two columns of one, and is passed over otherwise."""
    fields = _fields(data)
    uses_table = "input" in fields or "target" in fields
    if uses_table and table is None:
        columns = " and ".join(quoted(fields.get(key)) for key in ("input", "target"))
        raise MissingTable(
            f"This scene uses the columns {columns} of a table, whose rows no scene file holds. "
            f"{way_to_a_table}".strip()
        )
    try:
        scene = validated(Scene, fields | {"table": table if uses_table else None})
        return scene if uses_table else scene.completed()
    except InputError as error:
        raise _damaged(getattr(error, "reason", error)) from None


def open_scene(path: str | PathLike[str], changes: Mapping[str, Any]) -> Scene:
    """The scene in a file, with some of its fields replaced."""
    if changes.keys() & {"surface", "formula", "residuals"}:
        raise InputError("A scene file has its own surface. Give either the file or a surface.")
    data = read_up_to(MAX_BYTES, path)
    scene = read_scene(data, changes.get("table"), "Give the table's file too, with --table or table=.")
    replaced = {"points": None} if "table" in changes else {}
    if changes.keys() & {"steps", "budget"}:
        replaced |= {"steps": None, "budget": None}
    return validated(Scene, {**scene.model_dump(), **replaced, **changes})


def _damaged(cause: object) -> InputError:
    return InputError(f"This scene file is damaged, so correct it or save the scene again. {cause}")


def _fields(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(f"{_NOT_A_SCENE} A scene has at most {MAX_BYTES // 1000} kB.")
    text = str(decode(data, ["utf_8", "utf_16", "cp1252"]) or "")
    fields = _parsed(text) if FORMAT in text else None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise InputError(_NOT_A_SCENE)
    try:
        version = _VERSIONS.validate_python(fields.pop("version", None))
    except ValidationError:
        raise _damaged("Its version is missing, or not a whole number from 1 up.") from None
    if version > VERSION:
        raise InputError(
            f"This scene file has format version {quoted(version)}, and this Errorscape reads up to "
            f"version {VERSION}. Update Errorscape."
        )
    if "table" in fields:
        raise _damaged("It names a table, which a scene file may not do.")
    return fields


def _parsed(text: str) -> Any:
    try:
        parsed = json.loads(text, object_pairs_hook=_each_once)
        json.dumps(parsed, ensure_ascii=False).encode()  # half of a surrogate pair could not be quoted back
    except json.JSONDecodeError as error:
        raise _damaged(f"Its JSON has a mistake at line {error.lineno}, column {error.colno}.") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise _damaged("It holds a value that cannot be read.") from None
    return parsed


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _damaged(f"It gives {quoted(key.encode(errors='replace').decode())} twice.")
        fields[key] = value
    return fields
