"""A hall of students on a server of its own. Most drag sliders, a tenth train, and a few type or map."""

import argparse
import asyncio
import json
import resource
import time

import psutil

from ..harness import Server, chromium, serving
from .hall import lecture
from .recording import record_pages

LONGEST_WARM_UP = 75.0  # seconds
IDLE_SECONDS = 3.0  # longer than the server waits before it goes on warming up


def wait_until_idle(server: Server) -> float:
    """A lecturer starts the server before the hall fills. Returns the seconds waited."""
    process, began = psutil.Process(server.process.pid), time.perf_counter()
    while process.cpu_percent(IDLE_SECONDS) > 10 and time.perf_counter() - began < LONGEST_WARM_UP:
        pass
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.classroom", description=__doc__)
    parser.add_argument("--students", type=int, default=100, help="default: %(default)s")
    parser.add_argument(
        "--seconds", type=float, default=60, help="after the last arrival; default: %(default)s"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the students' choices")
    parser.add_argument("--cold", action="store_true", help="come in before the server has warmed up")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    options = parser.parse_args()
    if options.students < 1 or options.seconds <= 0:
        parser.error("Give at least one student, and some seconds.")

    # Each student holds up to ten connections.
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 1000 + 10 * options.students), most))
    with serving() as server:
        with chromium() as browser:
            pages = record_pages(browser, server.url)
        waited = 0 if options.cold else wait_until_idle(server)
        figures = asyncio.run(lecture(server, pages, options.students, options.seconds, options.seed))
    figures["warm_up_seconds"] = round(waited, 1)
    print(
        json.dumps(figures) if options.json else "\n".join(f"{key:32}{figures[key]:>10,}" for key in figures)
    )


if __name__ == "__main__":
    main()
