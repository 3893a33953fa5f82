"""From a request's text to its reply's bytes, by the quickest way that holds nobody else up."""

import logging
from contextlib import AbstractContextManager, suppress
from functools import partial
from time import monotonic
from typing import Any

from anyio import CapacityLimiter, to_thread
from pydantic_core import from_json

from ..errors import InputError
from ..experiments.table_points import tables_from
from ..pace import paced
from . import uploads
from .handlers import HANDLERS, Request
from .turns import NeedsATurn, Unhurried, as_slider, on_the_event_loop
from .wire import encode

MAX_REQUEST_CHARACTERS = 64_000
MAX_THREADS = 500  # nearly all of them wait for a turn, and a full hall has two sockets a seat

_threads = CapacityLimiter(MAX_THREADS)
_unanswered = 0
_last_reply = monotonic()


def seconds_since_a_request() -> float:
    """None pass while one is still being answered."""
    return 0.0 if _unanswered else monotonic() - _last_reply


def _read(text: str) -> Request:
    if len(text) > MAX_REQUEST_CHARACTERS:
        raise InputError(f"That is too long to send: the limit is {MAX_REQUEST_CHARACTERS:,} characters.")
    try:
        if (request := from_json(text))["ask"] in HANDLERS:
            return dict(request)
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError("The server could not read that request. Reload the page.")


def _refusal(error: InputError) -> bytes:
    return encode({"error": str(error), "details": vars(error)})


def _answer(request: Request, pace: AbstractContextManager[Any]) -> bytes:
    fields = dict(request)
    handler, browser = HANDLERS[fields.pop("ask")], str(fields.pop("browser", ""))
    try:
        with pace, tables_from(partial(uploads.table_of, browser)):
            return encode(handler.answer(fields))
    except InputError as error:
        return _refusal(error)
    except Exception:
        logging.getLogger(__name__).exception("A request failed")
        return encode({"error": "Something went wrong on the server. Its log has the details."})


def answer(text: str) -> bytes:
    """On this thread, however long it takes."""
    try:
        return _answer(_read(text), paced(Unhurried()))
    except InputError as error:
        return _refusal(error)


async def reply_to(text: str) -> bytes:
    """Handlers run in the caller's context, which says who is asking and whose compilations these are."""
    global _unanswered, _last_reply
    _unanswered += 1
    try:
        return await _answer_in_turn(_read(text))
    except InputError as error:
        return _refusal(error)
    finally:
        _unanswered, _last_reply = _unanswered - 1, monotonic()


async def _answer_in_turn(request: Request) -> bytes:
    handler = HANDLERS[request["ask"]]
    if handler.comes_often(request):
        # Handing a millisecond's work to a thread would cost nearly as much as doing it.
        with suppress(NeedsATurn):
            async with on_the_event_loop() as at_once:
                return _answer(request, paced(at_once))
    pace = as_slider() if handler.runs_races else paced(Unhurried())
    return await to_thread.run_sync(_answer, request, pace, limiter=_threads)
