"""From a data point's move to the repainted surface and paths, in Chromium. The target is 20 a second."""

import math
from functools import partial
from statistics import median

from playwright.sync_api import Page

from .harness import PROJECTOR, chromium, serving
from .painting import summary, time_to_paint

MOVES = 80
MANY_POINTS = ";".join(f"{index / 5 - 2:g},{index % 3 == 0 or index > 20:d}" for index in range(30))
SIX = "".join(f"&optimizer={name}" for name in ["gd:batch=2", "momentum", "rprop", "adam", "bfgs", "lm"])
SCENES = {
    "Linear neuron": "surface=linear-neuron",
    "Sigmoid neuron": "surface=sigmoid-neuron",
    "XOR network": "surface=xor-net",
    "1-2-1 curve fit": "surface=curve-net",
    "Cross-entropy with input noise": "surface=sigmoid-neuron:loss=cross-entropy,noise=0.5",
    "XOR network with input noise": "surface=xor-net:noise=0.3",
    "Sigmoid neuron, 31 points, 6 paths": f"surface=sigmoid-neuron&points={MANY_POINTS}{SIX}",
}

# The ground and the paths are painted in one task, so each wipe of the ground's canvas marks a whole repaint.
_COUNT_REPAINTS = """() => {
  const counter = document.body.appendChild(Object.assign(document.createElement("p"), { id: "repaints" }));
  const context = document.querySelector(".stage .area canvas").getContext("2d");
  const clear = context.clearRect;
  context.clearRect = (...box) => {
    counter.textContent = Number(counter.textContent) + 1;
    clear.apply(context, box);
  };
}"""


def drag_a_new_point(page: Page) -> list[float]:
    box = page.locator(".data .area").bounding_box()
    assert box
    first, *rest = (
        (
            box["x"] + box["width"] * (0.15 + 0.7 * turn / MOVES),
            box["y"] + box["height"] * (0.3 + 0.15 * math.cos(turn / 14)),
        )
        for turn in range(MOVES + 1)
    )
    page.evaluate(_COUNT_REPAINTS)
    page.mouse.move(*first)
    page.mouse.down()
    page.wait_for_selector("#repaints:not(:empty)", state="attached")
    page.wait_for_timeout(500)
    times = [time_to_paint(page, "pointermove", "#repaints", partial(page.mouse.move, *at)) for at in rest]
    page.mouse.up()
    return times


def main() -> None:
    with chromium() as browser, serving() as server:
        for title, query in SCENES.items():
            page = browser.new_page(viewport=PROJECTOR)
            page.goto(f"{server.url}/?{query}")
            page.wait_for_selector(".data .xtick", state="attached", timeout=120_000)
            times = drag_a_new_point(page)
            print(f"{title}: {summary(times)}, {1000 / median(times):.0f} a second", flush=True)
            page.close()


if __name__ == "__main__":
    main()
