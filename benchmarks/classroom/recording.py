"""What a real browser fetches for a page, so that the students can fetch the very same."""

from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Response

from ..harness import PHONE


class Visit(NamedTuple):
    page: str  # its path, without the slash
    first_files: list[str]  # those that come before the first picture
    later_files: list[str]
    sockets: int  # of the live kind
    second_visit_bytes: int


class Pages(NamedTuple):
    explorer: Visit
    mnist: Visit


def _wait_for_the_rest(page: Page) -> None:
    page.wait_for_selector(".xtick", state="attached", timeout=60_000)
    page.wait_for_load_state("networkidle")


def _record(browser: Browser, url: str, name: str, first_picture: str) -> Visit:
    page, files, sockets = browser.new_page(viewport=PHONE), list[str](), list[str]()

    def note(response: Response) -> None:
        if response.ok and response.url.startswith(url):
            files.append(urlsplit(response.url).path)

    page.on("response", note)
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.goto(f"{url}/{name}")
    page.wait_for_selector(first_picture, state="attached", timeout=60_000)
    first = len(files)
    _wait_for_the_rest(page)
    first_files, later_files, live = files[:first], files[first:], sum("/live" in one for one in sockets)
    page.goto("about:blank")
    page.goto(f"{url}/{name}")
    _wait_for_the_rest(page)
    downloaded = page.evaluate("performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)")
    page.close()
    return Visit(name, first_files, later_files, live, downloaded)


def record_pages(browser: Browser, url: str) -> Pages:
    return Pages(_record(browser, url, "", ".verdict"), _record(browser, url, "mnist", ".run-bar"))
