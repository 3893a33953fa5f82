"""From a slider's move to paint in Chromium, beside plain Streamlit. A frame is 16.7 ms."""

from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from .harness import PROJECTOR, chromium, serving, streamlit_run
from .painting import drag, places_on, summary, time_to_paint

HERE = Path(__file__).parent
SIX = [
    "momentum:eta=0.0003",
    "gd:eta=0.001",
    "nag:eta=0.0003",
    "rprop:eta=0.01",
    "rmsprop:eta=0.005",
    "adam:eta=0.02",
]
EIGHT = ["momentum", "steepest:search=exact", "cg-fr:search=exact", "cg-dy", "dfp", "lbfgs", "lm", "newton"]
FORMULAS = [
    "sin(3x)cos(2y) + (x^2 + y^2)/9",
    "(x^2 - y)^2 + ln(1 + x^2)",
    "|x - 1| + y^4 - xy",
    "x^4 + y^4 - 4xy",
]

SWEEP = [0.12 + 0.008 * abs(20 - i % 40) for i in range(121)]


def opened(browser: Browser, url: str, optimizers: list[str], surface: str = "rosenbrock") -> Page:
    page = browser.new_page(viewport=PROJECTOR)
    page.goto(f"{url}/?surface={surface}&steps=500" + "".join(f"&optimizer={spec}" for spec in optimizers))
    page.wait_for_selector(".verdict", timeout=60_000)
    page.wait_for_timeout(3000)
    return page


def ours(browser: Browser, url: str) -> float:
    medians = []
    for title, optimizers, surface, slider, selector in [
        ("η, 6 paths × 500 steps", SIX, "rosenbrock", "η step size", ".run .name"),
        (
            "η, eight methods with line searches and curvature",
            EIGHT,
            "rosenbrock",
            "η step size",
            ".run .name",
        ),
        ("κ, which redraws the contours too", ["gd", "momentum"], "valley", "κ condition", ".limit, .key"),
    ]:
        page = opened(browser, url, optimizers, surface)
        sweep = [4 * share - 0.2 for share in SWEEP] if surface == "valley" else SWEEP
        times = drag(page, page.get_by_role("slider", name=slider), selector, sweep)
        print(f"Errorscape, {title}: {summary(times)}")
        medians.append(median(times))
        page.close()
    return medians[0]


def new_formulas(browser: Browser, url: str) -> None:
    page = opened(browser, url, ["gd", "momentum"], "valley")
    page.get_by_label("Surface", exact=True).select_option("typed")
    page.wait_for_timeout(3000)
    times = []
    for formula in FORMULAS:
        page.get_by_label("Formula for E(x, y)").fill(formula)
        times.append(
            time_to_paint(page, "keydown", ".surface .formula", lambda: page.keyboard.press("Enter"))
        )
    print(f"Errorscape, Enter to a new formula with three paths: {summary(times)}")
    page.close()


def peer(browser: Browser, url: str) -> float:
    page = browser.new_page(viewport=PROJECTOR)
    page.goto(url)
    page.wait_for_selector(".gtitle", timeout=60_000)
    times = []
    for place in places_on(page.get_by_test_id("stSlider"), [0.1 + 0.06 * i for i in range(13)]):
        page.wait_for_timeout(500)
        page.mouse.move(place[0], place[1] + 8)
        page.mouse.down()
        # Its slider reports on release alone, so its clock starts there.
        times.append(time_to_paint(page, "pointerup", ".gtitle", page.mouse.up))
    print(f"Plain Streamlit, 6 paths × 500 steps: {summary(times[1:])}")
    return median(times[1:])


def main() -> None:
    with chromium() as browser:
        with serving() as server:
            our_median = ours(browser, server.url)
            new_formulas(browser, server.url)
        # From another folder, so that the peer runs with Streamlit's own settings and not with ours.
        with serving(streamlit_run(HERE / "plain_streamlit.py"), cwd=HERE) as server:
            print(f"Ratio: {peer(browser, server.url) / our_median:.0f}×")


if __name__ == "__main__":
    main()
