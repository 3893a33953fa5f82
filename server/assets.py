"""Scripts, styles and fonts: ours, Plotly's and Streamlit's, each compressed once for the whole hall."""

import gzip
from mimetypes import MimeTypes
from pathlib import Path

import plotly
import streamlit
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..views.mount import ASSETS, STATIC

_PLOTLY = Path(plotly.__file__).with_name("package_data") / "plotly.min.js"
_STREAMLIT = Path(streamlit.__file__).with_name("static") / "static"
_TYPES = MimeTypes()  # Python's own table: Windows's registry can call a script plain text

# Every address holds a hash of the contents, so browsers may keep every file for good.
_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}


def _files_in(folder: Path, address: str) -> dict[str, Path]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {f"/{address}/{file.relative_to(folder).as_posix()}": file for file in files}


_FILES = {**_files_in(_STREAMLIT, "static"), **_files_in(STATIC, ASSETS), f"/{ASSETS}/plotly.js": _PLOTLY}
_compressed: dict[Path, bytes] = {}


def _compress(file: Path) -> bytes:
    if file not in _compressed:
        _compressed[file] = gzip.compress(file.read_bytes(), compresslevel=6)
    return _compressed[file]


def warm_up() -> None:
    _compress(_PLOTLY)


class Assets:
    """A middleware, because Streamlit lets no route stand in front of its own files."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = _FILES.get(scope["path"]) if scope.get("method") in ("GET", "HEAD") else None
        app = await self._response(file, Headers(scope=scope)) if file else self._app
        await app(scope, receive, send)

    async def _response(self, file: Path, headers: Headers) -> Response:
        kind = _TYPES.guess_type(file.name)[0]
        if "gzip" not in headers.get("accept-encoding", ""):
            return Response(await run_in_threadpool(file.read_bytes), 200, _HEADERS, kind)
        body = _compressed.get(file) or await run_in_threadpool(_compress, file)
        return Response(body, 200, _HEADERS | {"Content-Encoding": "gzip"}, kind)
