"""Routes that hand a browser its runs as files, and take a saved one back."""

from asyncio import Semaphore, timeout
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from ..errors import InputError, validated
from ..experiments.trained.curves_csv import curves_csv
from ..experiments.trained.saved_run import read_run, write_run
from .finished_runs import finished, finished_run
from .training import MAX_PAGE_WEIGHTS, trainer
from .uploads import MAX_UPLOAD_SECONDS, NOT_ARRIVED, Token

MAX_FILE_BYTES = 220_000_000  # the page's largest network, with all its snapshots

_arriving = Semaphore(4)  # files wait on disk, and this bounds the room that they take there
_working = Semaphore()  # packing or unpacking holds a whole run in memory, so files take turns


class Asker(BaseModel):
    token: Token
    run: str = ""


async def _curves(asker: Asker, request: Request) -> Response:
    if not (runs := finished(asker.token)):
        raise InputError("This browser has no finished run. Train one, or open a saved one.")
    table = await run_in_threadpool(curves_csv, *runs.values(), numbers=[job.place + 1 for job in runs])
    # Without the byte-order mark, Excel would misread a η.
    return Response(table.encode("utf-8-sig"), media_type="text/csv", headers=_attachment("curves.csv"))


async def _save(asker: Asker, request: Request) -> Response:
    run, file = finished_run(asker.token, asker.run), TemporaryFile()  # noqa: SIM115 (sending closes it)
    async with _working:
        await run_in_threadpool(write_run, run, file)
    name = f"{run.recipe.rule.name}-{run.recipe.network.weight_count}-weights.run"
    # Naming an encoding keeps the server from compressing weights, which is slow and gains nothing.
    headers = _attachment(name) | {"Content-Length": str(file.tell()), "Content-Encoding": "identity"}
    return StreamingResponse(_pieces(file), media_type="application/octet-stream", headers=headers)


async def _open(asker: Asker, request: Request) -> Response:
    if _arriving.locked():
        raise InputError("The server is busy with other people's files. Try again in a minute.")
    async with _arriving, timeout(MAX_UPLOAD_SECONDS):
        with TemporaryFile() as file:
            async for piece in request.stream():
                if file.tell() + len(piece) > MAX_FILE_BYTES:
                    limit = f"the limit is {MAX_FILE_BYTES // 10**6} MB"
                    raise InputError(f"This file is too large: {limit}. Open it in Python.")
                file.write(piece)
            file.seek(0)
            async with _working:
                run = await run_in_threadpool(read_run, file, MAX_PAGE_WEIGHTS)
                job = await run_in_threadpool(trainer.adopt, asker.token, run)
    return JSONResponse({"run": job.id})


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")


def _guarded(name: str, respond: Callable[[Asker, Request], Awaitable[Response]]) -> Route:
    """The token comes in a header, because addresses end up in logs."""

    async def endpoint(request: Request) -> Response:
        try:
            given = {"token": request.headers.get("x-token"), "run": request.query_params.get("run", "")}
            return await respond(validated(Asker, given), request)
        except InputError as error:
            return JSONResponse({"error": str(error)}, 400)
        except (ClientDisconnect, TimeoutError):
            return JSONResponse({"error": NOT_ARRIVED}, 408)

    return Route(f"/errorscape/{name}", endpoint, methods=["POST"])


RUN_FILE_ROUTES = [_guarded("curves", _curves), _guarded("save-run", _save), _guarded("open-run", _open)]
