"""Errorscape's own routes, and what stands in front of every route."""

from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Route, WebSocketRoute

from .assets import Assets
from .door import Door
from .run_files import RUN_FILE_ROUTES
from .socket import serve_socket
from .uploads import receive_table

ROUTES: list[BaseRoute] = [
    WebSocketRoute("/errorscape/live", serve_socket),
    Route("/errorscape/upload", receive_table, methods=["POST"]),
    *RUN_FILE_ROUTES,
]

MIDDLEWARE = [Middleware(Door), Middleware(Assets)]
