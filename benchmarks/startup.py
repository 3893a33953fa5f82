"""From the command to the first drawn path, beside an empty Streamlit app's first paint."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from .harness import ERRORSCAPE, PROJECTOR, chromium, serving, streamlit_run

ROUNDS = 5


def seconds_until(browser: Browser, command: Sequence[str], selector: str, folder: Path) -> float:
    page = browser.new_page(viewport=PROJECTOR)
    began = time.perf_counter()
    with serving(command, cwd=folder) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
        seconds = time.perf_counter() - began
        page.close()
    return seconds


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "empty.py").write_text("import streamlit as st\nst.text('Hello')\n")
        contenders = [(ERRORSCAPE, ".verdict"), (streamlit_run(folder / "empty.py"), "[data-testid=stText]")]
        rounds = [
            [seconds_until(browser, *contender, folder) for contender in contenders] for _ in range(ROUNDS)
        ]
    ours, empty = map(median, zip(*rounds, strict=True))
    print(f"Errorscape {ours:.2f} s, empty Streamlit app {empty:.2f} s: {ours - empty:.2f} s later")


if __name__ == "__main__":
    main()
