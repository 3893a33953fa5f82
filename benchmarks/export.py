"""Each export, from the press of its button to the saved file, and its cost to someone else's slider."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from .harness import PROJECTOR, chromium, serving
from .painting import summary

KINDS = ["PNG", "SVG", "Video", "Web page", "CSV"]
SCENES = {
    "The default scene": "v=1",
    "3-D": "mode=3d",
    "Single cases, with a new ground at each step": "surface=linear-neuron&optimizer=gd:batch=1",
}
LONGEST = "surface=rosenbrock&steps=10000" + "".join(f"&optimizer=gd:eta=0.000{n}" for n in range(1, 9))

# Another visitor's slider, without the painting that would compete for this machine's cores.
START_DRAGGING = """async () => {
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const { Socket } = await import(loaded.find((name) => name.endsWith("shared/socket.js")));
  const socket = new Socket(new AbortController().signal);
  const { scene } = await socket.ask("open");
  window.waits = [];
  (async () => {
    for (let move = 0; ; move++) {
      scene.optimizers[1].settings.eta = 0.01 + 1e-6 * move;
      const sent = performance.now();
      await socket.ask("draw", { scene });
      window.waits.push(performance.now() - sent);
      await new Promise((resolve) => setTimeout(resolve, 16));
    }
  })();
}"""


def opened(browser: Browser, url: str, query: str) -> Page:
    page = browser.new_page(viewport=PROJECTOR)
    page.add_init_script("performance.setResourceTimingBufferSize(1000)")
    page.goto(f"{url}/?{query}")
    page.wait_for_selector(".verdict", timeout=60_000)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Export").click()
    page.wait_for_selector(".export-tab canvas:not([aria-busy])")
    return page


def export(page: Page, kind: str) -> tuple[float, int]:
    """Seconds and bytes."""
    began = time.perf_counter()
    with page.expect_download(timeout=100_000) as download:
        page.get_by_role("button", name=kind).dispatch_event("click")
    size = Path(download.value.path()).stat().st_size
    return time.perf_counter() - began, size


def measure(page: Page, kind: str) -> str:
    """The median of three, unless one takes over a second."""
    results = [export(page, kind)]
    if results[0][0] < 1:
        results += [export(page, kind), export(page, kind)]
    return f"{kind} {median(seconds for seconds, _ in results):.2f} s ({results[0][1] / 1e6:.2f} MB)"


def waits_during(visitor: Page, work: Callable[[], object]) -> str:
    visitor.evaluate("window.waits = []")
    work()
    return summary(visitor.evaluate("window.waits"))


def main() -> None:
    with serving() as server, chromium() as browser:
        for title, query in SCENES.items():
            with opened(browser, server.url, query) as page:
                print(f"{title}: {', '.join(measure(page, kind) for kind in KINDS)}", flush=True)

        visitor = opened(browser, server.url, "v=1")
        default, longest = (opened(browser, server.url, query) for query in ("v=1", LONGEST))
        print(f"Eight runs of 10,000 steps: {measure(longest, 'CSV')}, {measure(longest, 'Web page')}")
        visitor.evaluate(START_DRAGGING)
        for title, work in {
            "nothing is exported": lambda: visitor.wait_for_timeout(3000),
            "the default scene is exported in every way": lambda: [export(default, kind) for kind in KINDS],
            "the longest CSV is written": lambda: measure(longest, "CSV"),
        }.items():
            print(
                f"Another visitor's slider is answered, while {title}: {waits_during(visitor, work)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
