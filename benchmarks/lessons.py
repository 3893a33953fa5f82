"""From a press on Next to the painted step, through every lesson on a fresh server. The target is 200 ms.

A step's text, paths and contours are painted together. A basin map and the 3-D surface follow them.
"""

import argparse

from playwright.sync_api import Page

from errorscape.server.lessons import list_lessons

from .harness import PROJECTOR, chromium, serving
from .painting import summary

TARGET_MS = 200

# Until the frame after the one that first has the new step, so that drawing it is counted too.
_PRESS_NEXT = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const heading = () => document.querySelector(".lesson h1").textContent;
  const [before, began] = [heading(), performance.now()];
  document.querySelector(".lesson footer .primary").click();
  do await frame();
  while (heading() === before);
  await frame();
  return performance.now() - began;
}"""


def read_on(page: Page, seconds: float) -> float:
    page.wait_for_timeout(1000 * seconds)
    return float(page.evaluate(_PRESS_NEXT))


def main() -> None:
    lessons = list_lessons({})["lessons"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="lesson")
    parser.add_argument("--last", type=int, default=len(lessons), help="lesson")
    parser.add_argument("--reading", type=float, default=3, help="seconds spent on each step")
    options = parser.parse_args()
    steps = [f"{each['number']}.{step + 1}" for each in lessons for step in range(each["steps"])]
    chosen = [step for step in steps if options.first <= int(step.split(".")[0]) <= options.last]

    with chromium() as browser, serving() as server:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{server.url}/lessons?lesson={options.first}")
        page.wait_for_selector(".lesson h1", timeout=120_000)
        times = {step: read_on(page, options.reading) for step in chosen[1:]}
    print(f"{len(times)} steps: {summary(list(times.values()))}, slowest {max(times.values()):.0f} ms")
    slow = [f"{step} ({time:.0f} ms)" for step, time in times.items() if time > TARGET_MS]
    print(f"Over {TARGET_MS} ms: {', '.join(slow) or 'none'}")


if __name__ == "__main__":
    main()
