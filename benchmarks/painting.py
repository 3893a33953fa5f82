"""Time how long a real page takes to answer the hand."""

from collections.abc import Callable, Iterable
from statistics import median, quantiles

from playwright.sync_api import Locator, Page

# From an input event to the start of the first frame that has the change in it.
_WATCH = """([event, selector]) => {
  const text = () => [...document.querySelectorAll(selector)].map((each) => each.textContent).join();
  const before = text();
  window.painted = new Promise((resolve) => {
    const measure = () => {
      const began = performance.now();
      const check = () =>
        text() && text() !== before ? resolve(performance.now() - began) : requestAnimationFrame(check);
      requestAnimationFrame(check);
    };
    addEventListener(event, measure, { once: true, capture: true });
  });
}"""


def time_to_paint(page: Page, event: str, selector: str, act: Callable[[], object]) -> float:
    """Milliseconds from the `event` that `act` causes until the text at `selector` has changed."""
    page.evaluate(_WATCH, [event, selector])
    act()
    return float(page.evaluate("window.painted"))


def places_on(slider: Locator, shares: Iterable[float]) -> list[tuple[float, float]]:
    box = slider.bounding_box()
    assert box
    return [(box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in shares]


def drag(page: Page, slider: Locator, selector: str, shares: Iterable[float]) -> list[float]:
    """Hold a slider and move it to each share of its length."""
    first, *rest = places_on(slider, shares)
    page.mouse.move(*first)
    page.mouse.down()
    page.wait_for_timeout(500)
    times = [time_to_paint(page, "input", selector, lambda at=place: page.mouse.move(*at)) for place in rest]  # type: ignore[misc]
    page.mouse.up()
    return times


def summary(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, p95 {quantiles(times, n=20, method='inclusive')[-1]:.1f} ms"
