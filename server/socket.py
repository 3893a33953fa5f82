"""The live socket. Each JSON request gets one binary reply, and the connection holds no state."""

import logging
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..errors import InputError
from ..experiments.table_points import tables_from
from . import uploads
from .handlers import HANDLERS
from .origin import is_from_our_page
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


async def serve_socket(socket: WebSocket) -> None:
    if not is_from_our_page(socket):
        await socket.close()
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            await socket.send_bytes(await run_in_threadpool(answer, message.get("text") or ""))
