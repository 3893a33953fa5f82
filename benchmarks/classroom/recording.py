"""What a real browser fetches for a page, so that the students can fetch the very same."""

from typing import NamedTuple
from urllib.parse import urlsplit

from ..harness import PHONE, chromium


class Visit(NamedTuple):
    page: str  # its path, without the slash
    first_files: list[str]  # those that come before the first picture
    later_files: list[str]
    sockets: int  # of the live kind


class Pages(NamedTuple):
    explorer: Visit
    mnist: Visit


def record_pages(url: str) -> Pages:
    with chromium() as browser:

        def record(name: str, first_picture: str, last_picture: str) -> Visit:
            page, files, sockets = browser.new_page(viewport=PHONE), list[str](), list[str]()
            page.on("response", lambda got: files.append(got.url) if got.ok else None)
            page.on("websocket", lambda socket: sockets.append(socket.url))
            page.goto(f"{url}/{name}")
            page.wait_for_selector(first_picture, state="attached", timeout=60_000)
            first = len(files)
            page.wait_for_selector(last_picture, state="attached", timeout=60_000)
            page.close()
            paths = [urlsplit(file).path if file.startswith(url) else "" for file in files]
            first_files, later_files = (list(filter(None, part)) for part in (paths[:first], paths[first:]))
            return Visit(name, first_files, later_files, sum("/live" in socket for socket in sockets))

        return Pages(record("", ".verdict", ".xtick"), record("mnist", ".run-bar", ".xtick"))
