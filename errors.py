"""The one error that users are meant to read, and the pieces that its messages share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)
Option = TypeVar("Option")


class InputError(ValueError):
    """Bad input. The message names the cause and the way out, and is shown as it is."""


def quoted(text: object) -> str:
    """Users' text for a message, cut short if it is long."""
    text = str(text)
    return f"'{text if len(text) <= 40 else text[:40] + '…'}'"


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    known = list(known)
    guess = "".join(f" Did you mean {match}?" for match in get_close_matches(name[:40], known, n=1))
    return InputError(f"There is no {kind} {quoted(name)}.{guess} Choose from: {', '.join(known)}.")


def chosen(kind: str, name: str, options: Mapping[str, Option]) -> Option:
    if name not in options:
        raise unknown(kind, name, options)
    return options[name]


def validated(model: type[Model], values: Any) -> Model:
    """Build a model, and turn its first complaint into a sentence."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        complaint = error.errors()[0]
        cause = complaint.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            raise cause from None
        field = " ".join(part for part in complaint["loc"] if isinstance(part, str))[:60] or "input"
        given = "" if complaint["type"] == "missing" else f" (got {quoted(complaint['input'])})"
        raise InputError(f"Bad {field}: {complaint['msg'].removeprefix('Input ')}{given}.") from None
