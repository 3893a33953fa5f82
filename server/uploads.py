"""Uploaded tables. They stay in memory, and only the browser that sent one can use it."""

import secrets
from asyncio import Semaphore, timeout
from collections import OrderedDict
from threading import Lock
from typing import Annotated, Any

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from ..errors import InputError, validated
from ..networks.tables.file import MAX_BYTES, require_small_enough
from ..networks.tables.table import Table, read_table

MAX_HELD_BYTES = 200_000_000
MAX_HELD_TABLES = 1_000
TABLES_A_BROWSER = 3
MAX_ARRIVING_BYTES = 2 * MAX_BYTES
MAX_UPLOAD_SECONDS = 300

NOT_ARRIVED = "The file did not arrive. Check the connection, and try again."

Token = Annotated[str, Field(min_length=16, max_length=64)]


class Uploads:
    """When it is full, the table that has gone unused for longest makes way."""

    def __init__(self, room: int = MAX_HELD_BYTES) -> None:
        self._room = room
        self._tables: OrderedDict[tuple[str, str], tuple[Table, int]] = OrderedDict()
        self._lock = Lock()

    def add(self, token: str, table: Table) -> str:
        upload_id, size = secrets.token_hex(8), max(table.size, self._room // MAX_HELD_TABLES)
        with self._lock:
            self._tables[token, upload_id] = table, size
            for key in [key for key in self._tables if key[0] == token][:-TABLES_A_BROWSER]:
                del self._tables[key]
            while len(self._tables) > 1 and sum(size for _, size in self._tables.values()) > self._room:
                self._tables.popitem(last=False)
        return upload_id

    def get(self, token: str, upload_id: str) -> Table:
        with self._lock:
            if (token, upload_id) not in self._tables:
                raise InputError(
                    "The data is missing: a table stays with the browser that uploaded it, "
                    "and only for a while. Upload the file here."
                )
            self._tables.move_to_end((token, upload_id))
            return self._tables[token, upload_id][0]


class Sender(BaseModel):
    token: Token
    name: str = Field(max_length=255)


class Wanted(BaseModel):
    token: Token
    upload: str = Field(max_length=64)


_uploads = Uploads()
_reading = Semaphore()  # reading takes several times a file's size, so files take turns
_arriving: dict[int, bytearray] = {}


def table_of(token: str, upload_id: str) -> Table:
    """Raises `InputError` for a table that this browser did not upload."""
    return _uploads.get(token, upload_id)


def recall(request: dict[str, Any]) -> dict[str, Any]:
    """What was read from an earlier upload, for a page that has been reloaded."""
    wanted = validated(Wanted, request)
    return {"id": wanted.upload, **table_of(wanted.token, wanted.upload).summary()}


async def receive_table(request: Request) -> JSONResponse:
    """The body is the file. The token comes in a header, because addresses end up in logs."""
    body = _arriving[id(request)] = bytearray()
    try:
        given = {"token": request.headers.get("x-token"), "name": request.query_params.get("name", "table")}
        sender = validated(Sender, given)
        require_small_enough(int(request.headers.get("content-length", 0)))
        async with timeout(MAX_UPLOAD_SECONDS):
            async for piece in request.stream():
                body += piece
                require_small_enough(len(body))
                if sum(map(len, _arriving.values())) > MAX_ARRIVING_BYTES:
                    raise InputError("The server is busy with other people's tables. Try again in a minute.")
        async with _reading:
            return JSONResponse(await run_in_threadpool(_keep, sender, bytes(body)))
    except InputError as error:
        return JSONResponse({"error": str(error)}, 400)
    except (ClientDisconnect, TimeoutError):
        return JSONResponse({"error": NOT_ARRIVED}, 408)
    finally:
        del _arriving[id(request)]


def _keep(sender: Sender, data: bytes) -> dict[str, Any]:
    table = read_table(data, sender.name)
    return {"id": _uploads.add(sender.token, table), **table.summary()}
