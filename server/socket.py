"""The live socket. Each JSON request gets one binary reply, and the connection holds no state.

While a reply takes long, an empty text message every few seconds tells the page that the line is not dead.
"""

import asyncio
from contextlib import suppress

from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..errors import InputError
from .address import asked_from_this_machine, is_this_machine
from .answering import reply_to
from .seats import Seat, Seats
from .wire import encode

HEARTBEAT_SECONDS = 2.0
SENDING_SECONDS = 30.0  # a client that has stopped reading is let go after this
REFUSAL_SECONDS = 0.05  # without this pause, refusing a flood would itself take a core

_seats = Seats()


async def serve_socket(socket: WebSocket) -> None:
    await socket.accept()
    asked_from_this_machine.set(is_this_machine(socket))
    browser = socket.query_params.get("browser", "")[:64]
    with suppress(WebSocketDisconnect, TimeoutError):
        try:
            with _seats.seat_for(browser, asked_from_this_machine.get()) as seat:
                await _converse(socket, seat)
        except InputError as refusal:
            await socket.close(WS_1013_TRY_AGAIN_LATER, str(refusal))


async def _converse(socket: WebSocket, seat: Seat) -> None:
    is_answering = asyncio.Event()
    heartbeat = asyncio.create_task(_beat_while(is_answering, socket))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            is_answering.set()
            reply = await _reply(message.get("text") or "", seat)
            is_answering.clear()
            if heartbeat.done():  # it found that the page has gone
                return
            async with asyncio.timeout(SENDING_SECONDS):
                await socket.send_bytes(reply)
    finally:
        heartbeat.cancel()


async def _beat_while(is_answering: asyncio.Event, socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        while await is_answering.wait():
            await asyncio.sleep(HEARTBEAT_SECONDS)
            if is_answering.is_set():
                await socket.send_text("")


async def _reply(text: str, seat: Seat) -> bytes:
    try:
        seat.note_request()
    except InputError as refusal:
        await asyncio.sleep(REFUSAL_SECONDS)
        return encode({"error": str(refusal)})
    return await reply_to(text)
