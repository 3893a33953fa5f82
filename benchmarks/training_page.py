"""Training on the page, beside the command line, and a race beside its runs in turn:

`python -m benchmarks.training_page`.
"""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil
from playwright.sync_api import Page

from .harness import PROJECTOR, chromium, serving
from .painting import time_to_paint

ROUNDS = 3
RACERS = ("momentum", "nag", "rmsprop", "adam")
RACE_EPOCHS = "4"
LATEST_LOSS = ".chart:first-child strong"

# Notes the time of the click, of each repaint of the loss, and of the results.
_WATCH = """(selector) => {
  window.finished = new Promise((resolve) => {
    const times = [];
    addEventListener("click", () => times.push(performance.now()), { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (document.querySelector(selector).textContent) times.push(performance.now());
      if (times.length < 2 || !document.querySelector(".confusion")) return;
      observer.disconnect();
      resolve(times);
    });
    observer.observe(document.querySelector("progress"), { attributes: true });
  });
}"""


def on_the_command_line() -> dict[str, float]:
    printed = subprocess.check_output([sys.executable, "-m", "errorscape", "train", "--json"])
    (run,) = json.loads(printed)["runs"]
    return {"steps": run["train_seconds"], "whole": run["total_seconds"], "accuracy": run["test_accuracy"]}


def clear_runs(page: Page) -> None:
    page.get_by_role("button", name="Compare", exact=True).click()
    page.get_by_role("button", name="Clear").dispatch_event("click")
    page.get_by_text("Press Start to train").wait_for()
    page.get_by_role("button", name="Results").click()


def on_the_page(page: Page) -> dict[str, float]:
    clear_runs(page)
    page.evaluate(_WATCH, LATEST_LOSS)
    page.get_by_role("button", name="Start").click()
    click, *updates = (milliseconds / 1000 for milliseconds in page.evaluate("window.finished"))
    return {
        "steps": float(page.locator(".run-bar dd").last.inner_text()),
        "whole": updates[-1] - click,
        "accuracy": float(page.locator(".confusion strong").inner_text().rstrip("%")) / 100,
        "first point": updates[0] - click,
        "updates": (len(updates) - 1) / (updates[-1] - updates[0]),
    }


def first_point_of_a_new_network(page: Page) -> float:
    """Unlike the default one, it has to be compiled first."""
    clear_runs(page)
    page.get_by_label("Hidden layers").fill("300, 100")
    page.get_by_role("combobox", name="Optimizer").select_option("adam")
    return time_to_paint(page, "click", LATEST_LOSS, page.get_by_role("button", name="Start").click) / 1000


def seconds_to_finish(page: Page, racers: tuple[str, ...]) -> float:
    """From Start until every racer has its test accuracy."""
    clear_runs(page)
    page.get_by_role("button", name="Back to the defaults").click()
    page.get_by_label("Epochs").fill(RACE_EPOCHS)
    page.get_by_label("Epochs").press("Enter")
    page.get_by_role("combobox", name="Optimizer").select_option(racers[0])
    for rule in racers[1:]:
        page.get_by_label("Race against").select_option(rule)
    began = perf_counter()
    page.get_by_role("button", name="Start").dispatch_event("click")
    page.wait_for_function("document.querySelector('progress').value > 0.9999", timeout=0)
    return perf_counter() - began


def racing_and_in_turn(page: Page) -> tuple[float, float]:
    return seconds_to_finish(page, RACERS), sum(seconds_to_finish(page, (rule,)) for rule in RACERS)


def peak_megabytes(pid: int) -> float:
    """Linux keeps the peak. Elsewhere this is the memory in use now."""
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return float(psutil.Process(pid).memory_info().rss / 1e6)
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{server.url}/mnist")
        page.locator(".chart .xtick text").first.wait_for()
        rounds = [(on_the_command_line(), on_the_page(page)) for _ in range(ROUNDS)]
        memory = peak_megabytes(server.process.pid)
        seconds_to_finish(page, RACERS)  # compiles them
        racing, in_turn = map(median, zip(*(racing_and_in_turn(page) for _ in range(ROUNDS)), strict=True))
        race_memory = peak_megabytes(server.process.pid)
        new_network = first_point_of_a_new_network(page)

    command, shown = (
        {key: median(run[key] for run in runs) for key in runs[0]} for runs in zip(*rounds, strict=True)
    )
    for key, name in {"steps": "The steps alone", "whole": "The whole run"}.items():
        gap = shown[key] / command[key] - 1
        print(f"{name}: page {shown[key]:.1f} s, command line {command[key]:.1f} s ({gap:+.0%})")
    print(f"Test accuracy: page {shown['accuracy']:.2%}, command line {command['accuracy']:.2%}")
    print(f"First point after {shown['first point']:.2f} s, or {new_network:.2f} s for a new network")
    print(f"{shown['updates']:.1f} updates a second; the server's memory peaked at {memory:.0f} MB")
    print(
        f"Four runs: racing {racing:.1f} s, one after another {in_turn:.1f} s ({racing / in_turn - 1:+.0%})"
    )
    print(f"With races, the server's memory peaked at {race_memory:.0f} MB")


if __name__ == "__main__":
    main()
