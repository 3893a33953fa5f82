"""From a request's text to its reply's bytes."""

import logging
from functools import partial
from typing import Any

from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool

from ..errors import InputError
from ..experiments.table_points import tables_from
from . import uploads
from .handlers import HANDLERS
from .wire import encode

MAX_REQUEST_CHARACTERS = 64_000


def _handle(text: str) -> dict[str, Any]:
    if len(text) > MAX_REQUEST_CHARACTERS:
        raise InputError(f"That is too long to send: the limit is {MAX_REQUEST_CHARACTERS:,} characters.")
    try:
        request = from_json(text)
        handler = HANDLERS[request.pop("ask")]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError("The server could not read that request. Reload the page.") from None
    with tables_from(partial(uploads.table_of, str(request.pop("browser", "")))):
        return handler(request)


def answer(text: str) -> bytes:
    try:
        return encode(_handle(text))
    except InputError as error:
        return encode({"error": str(error), "details": vars(error)})
    except Exception:
        logging.getLogger(__name__).exception("A request failed")
        return encode({"error": "Something went wrong on the server. Its log has the details."})


async def reply_to(text: str) -> bytes:
    """Handlers run in the caller's context, which says who is asking and whose compilations these are."""
    return await run_in_threadpool(answer, text)
