"""All that a browser says to the server, with none of its drawing, which would take the server's cores."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import ClientSession, ClientTimeout, ClientWebSocketResponse, TCPConnector, WSMsgType
from pydantic_core import from_json, to_json
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

CONNECTIONS = 6  # that a browser opens to one host, apart from its sockets
TRY_AGAIN_LATER = 1013
# The server puts its own machine first. As behind a proxy, this tells it of the hall's one address.
FROM_THE_HALL = {"X-Forwarded-For": "192.0.2.1"}

Reply = dict[str, Any]


class TurnedAway(Exception):
    """The server said that it is full."""


class Refused(Exception):
    """The server answered with an error."""


class Line:
    """A live socket, as in views/static/shared/socket.js."""

    def __init__(self, socket: ClientWebSocketResponse, signature: dict[str, str]) -> None:
        self._socket, self._signature = socket, signature
        self._replies: asyncio.Queue[bytes | None] = asyncio.Queue()

    async def listen(self) -> None:
        """A browser answers the server's pings at any time, but aiohttp only while a socket is being read."""
        async for message in self._socket:
            if message.type == WSMsgType.BINARY:
                self._replies.put_nowait(message.data)
        self._replies.put_nowait(None)

    async def ask(self, name: str, **body: Any) -> Reply:
        """The reply's JSON, without its arrays."""
        if not self._socket.closed:
            await self._socket.send_frame(to_json({"ask": name, **body, **self._signature}), WSMsgType.TEXT)
        if (data := await self._replies.get()) is None:
            is_full = self._socket.close_code == TRY_AGAIN_LATER
            raise TurnedAway if is_full else ConnectionError(f"The socket closed during {name!r}")
        reply: Reply = from_json(data[8 : 8 + int.from_bytes(data[:8], "little")])
        if "error" in reply:
            raise Refused(reply["error"])
        return reply


class StreamlitSession:
    def __init__(self, socket: ClientWebSocketResponse) -> None:
        self._socket = socket

    async def run_script(self, request: BackMsg) -> list[ForwardMsg]:
        await self._socket.send_bytes(request.SerializeToString())
        messages = [ForwardMsg.FromString(await self._socket.receive_bytes())]
        while not messages[-1].HasField("script_finished"):
            messages.append(ForwardMsg.FromString(await self._socket.receive_bytes()))
        for message in messages:
            if failure := message.delta.new_element.exception.type:
                raise Refused(f"The page's script failed with {failure}")
        return messages


class Phone:
    def __init__(self, url: str, web: ClientSession) -> None:
        self._url, self._web = url, web
        self._listening: list[asyncio.Task[None]] = []
        self.token = secrets.token_hex(12)
        self.downloaded = 0  # bytes

    @classmethod
    @asynccontextmanager
    async def at(cls, url: str, is_projector: bool = False) -> AsyncIterator["Phone"]:
        headers = {"Accept-Encoding": "gzip", **({} if is_projector else FROM_THE_HALL)}
        # The server closes idle connections after five seconds, which a browser would get over unnoticed.
        connections = TCPConnector(limit=0, keepalive_timeout=2)
        options: dict[str, Any] = {"headers": headers, "timeout": ClientTimeout()}
        async with ClientSession(url, connector=connections, auto_decompress=False, **options) as web:
            phone = cls(url, web)
            try:
                yield phone
            finally:
                for task in phone._listening:
                    task.cancel()

    async def fetch(self, paths: list[str]) -> None:
        left = iter(paths)

        async def connection() -> None:
            for path in left:
                async with self._web.get(path, raise_for_status=True) as response:
                    size = len(await response.read())
                    self.downloaded += size

        await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))

    async def streamlit(self) -> StreamlitSession:
        return StreamlitSession(await self._connect("/_stcore/stream", protocols=["streamlit"]))

    async def open_page(self, page: str) -> None:
        """Run the page's script in a session, which then stays open."""
        session, request = await self.streamlit(), BackMsg()
        request.rerun_script.page_name = page
        await session.run_script(request)
        self._keep_open(session._socket, {})

    async def line(self, signed: bool = True) -> Line:
        """The explorer signs each request, and the other pages do not."""
        socket = await self._connect(f"/errorscape/live?browser={self.token[:10]}")
        return self._keep_open(socket, {"browser": self.token} if signed else {})

    async def _connect(self, path: str, **options: Any) -> ClientWebSocketResponse:
        return await self._web.ws_connect(path, origin=self._url, max_msg_size=0, **options)

    def _keep_open(self, socket: ClientWebSocketResponse, signature: dict[str, str]) -> Line:
        line = Line(socket, signature)
        self._listening.append(asyncio.create_task(line.listen()))
        return line
