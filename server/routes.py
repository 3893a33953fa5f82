"""Errorscape's own routes: the live socket, and the files that its components load."""

import gzip
from functools import cache
from importlib.resources import files
from typing import Any

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from ..views.mount import ASSETS, STATIC
from .run_files import RUN_FILE_ROUTES
from .socket import serve_socket
from .uploads import receive_table

_KEEP = {"Cache-Control": "public, max-age=31536000, immutable"}


class _KeptFiles(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_KEEP)
        return response


@cache
def compressed_plotly() -> bytes:
    return gzip.compress((files("plotly") / "package_data" / "plotly.min.js").read_bytes(), compresslevel=6)


def _plotly(request: Request) -> Response:
    return Response(
        compressed_plotly(), media_type="text/javascript", headers=_KEEP | {"Content-Encoding": "gzip"}
    )


ROUTES: list[BaseRoute] = [
    WebSocketRoute("/errorscape/live", serve_socket),
    Route("/errorscape/upload", receive_table, methods=["POST"]),
    *RUN_FILE_ROUTES,
    Route(f"/{ASSETS}/plotly.js", _plotly),
    Mount(f"/{ASSETS}", _KeptFiles(directory=STATIC)),
]

# Streamlit serves its own 3 MB of JavaScript uncompressed.
MIDDLEWARE = [Middleware(GZipMiddleware, compresslevel=4)]
