"""What every connection passes first, to our routes and to Streamlit's alike."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from .seats import FULL

MAX_SOCKETS = 3000

_FULL_PAGE = f"""<!doctype html><html lang="en"><title>Errorscape</title>
<meta http-equiv="refresh" content="20"><meta name="viewport" content="width=device-width">
<p style="font: 1.4em sans-serif; margin: 2em">{FULL}"""


def _is_foreign(connection: HTTPConnection) -> bool:
    """Browsers always name the origin of a page that opens a socket or posts. Other programs need not."""
    origin = connection.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != connection.headers.get("host")


class Door:
    """Turns away other sites' pages, and everyone once too many sockets are open."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._sockets = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_socket = scope["type"] == "websocket"
        app = self._app if scope["type"] == "lifespan" else self._app_for(HTTPConnection(scope), is_socket)
        self._sockets += is_socket
        try:
            await app(scope, receive, send)
        finally:
            self._sockets -= is_socket

    def _app_for(self, connection: HTTPConnection, is_socket: bool) -> ASGIApp:
        is_full = self._sockets >= MAX_SOCKETS
        if is_socket:
            return WebSocketClose() if is_full or _is_foreign(connection) else self._app
        if _is_foreign(connection):
            return JSONResponse({"error": "Errorscape answers only its own pages."}, 403)
        if is_full and "text/html" in connection.headers.get("accept", ""):
            return HTMLResponse(_FULL_PAGE, 503)
        return self._app
