"""Start a real server and a real browser, for benchmarks and tests."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Browser, ViewportSize, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PROJECTOR: ViewportSize = {"width": 1366, "height": 768}
PHONE: ViewportSize = {"width": 390, "height": 844}

ERRORSCAPE = (sys.executable, "-m", "errorscape", "--no-browser", "--port")


def streamlit_run(script: Path) -> tuple[str, ...]:
    quiet = ("--server.headless=true", "--server.address=localhost", "--browser.gatherUsageStats=false")
    return (sys.executable, "-m", "streamlit", "run", str(script), *quiet, "--server.port")


class Server(NamedTuple):
    url: str
    process: subprocess.Popen[bytes]
    port: int


def free_port() -> int:
    with socket.create_server(("localhost", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(command: Sequence[str] = ERRORSCAPE, port: int = 0, cwd: Path | None = None) -> Iterator[Server]:
    """Run a command that ends with its port option, and wait until it answers."""
    port = port or free_port()
    url = f"http://localhost:{port}"
    process = subprocess.Popen([*command, str(port)], cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while True:
            try:
                build_opener(ProxyHandler({})).open(f"{url}/_stcore/health", timeout=60).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        yield Server(url, process, port)
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # The 3-D view needs WebGL, which a machine with no GPU has only in software.
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--enable-unsafe-swiftshader"])
