import re

from playwright.sync_api import expect

from benchmarks.harness import PROJECTOR

FONT_SIZE = "(e) => parseFloat(getComputedStyle(e).fontSize)"


def test_presenting_fills_the_screen_with_larger_type(explorer):
    page = explorer()
    root = page.locator(".explorer")
    usual = root.evaluate(FONT_SIZE)
    page.get_by_role("button", name="Present").click()
    assert root.bounding_box() == {"x": 0, "y": 0, **PROJECTOR}
    assert root.evaluate(FONT_SIZE) > 1.4 * usual
    expect(page.get_by_label("Surface", exact=True)).to_be_hidden()
    expect(page.get_by_role("slider", name="η step size")).to_be_in_viewport(ratio=1)
    # The button that was just clicked must not take the space bar.
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Surface", exact=True)).to_be_visible()


def test_keys_step_through_the_race_and_are_listed(explorer):
    page = explorer("v=1&step=5")
    for key, step in [("PageDown", 6), ("ArrowRight", 7), (".", 8), ("PageUp", 7), (",", 6), ("Home", 0)]:
        page.keyboard.press(key)
        expect(page.locator(".counter")).to_have_text(f"step {step}")
    page.keyboard.press("2")
    expect(page.locator(".inspector h2")).to_have_text("Momentum: step 0 → 1")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Play or pause")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog", name="Keys")).to_be_hidden()


def test_a_focused_control_keeps_its_own_keys_but_not_the_clickers(explorer):
    page = explorer("v=1&optimizer=gd:eta=0.01&step=5")
    page.get_by_role("slider", name="η step size").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eta=0\.0102&step=5"))
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile(r"eta=0\.0102&step=6"))
    box = page.get_by_role("textbox", name="Start x")
    box.clear()
    box.press_sequentially("1.5")
    box.press("Enter")
    expect(page).to_have_url(re.compile(r"start=1\.5,.*&step=6"))
