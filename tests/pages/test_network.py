from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape import open_run, save_run, train

ONE = [(0.6, 0), (0.55, 0.5), (0.5, 1)]
SEVEN = [(0.1, 0.03), (0.8, 0), (0.4, 1)]

PAINTED = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size > 16;
}"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    save_run(train("mlp:64", epochs=2), file := tmp_path_factory.mktemp("runs") / "mine.run")
    return file


@pytest.fixture
def opened(server, new_page, saved):
    def open_page(**options):
        page = new_page(**options)
        page.goto(f"{server.url}/network")
        page.get_by_label("Saved run").set_input_files(saved)
        expect(page.locator(".about")).to_contain_text("mlp:64")
        return page

    return open_page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def on_pad(page, points, size, corner):
    page.locator(".pad").scroll_into_view_if_needed()
    box = page.locator(".pad").bounding_box()
    return [(box["x"] + corner + size * x, box["y"] + corner + size * y) for x, y in points]


def test_a_newcomer_trains_and_sees_every_cut(server, page):
    page.goto(f"{server.url}/network")
    button(page, "Train one now").click()
    finding = page.locator(".headline strong")
    expect(finding).to_contain_text("% of the path through 203,530 weights", timeout=90_000)
    expect(page.locator(".stage > p")).to_contain_text("first 100 training images of each digit")
    for canvas in page.locator("[role=application] canvas").all():
        assert canvas.evaluate(PAINTED)

    button(page, "3-D").click()
    page.wait_for_function(f"({PAINTED})(document.querySelector('.landscape > canvas'))")
    button(page, "Contours").click()
    button(page, "Random plane").click()
    expect(finding).to_contain_text("captures 0.0")
    button(page, "Line").click()
    expect(finding).to_contain_text("A hill lies between")
    page.get_by_label("The line's other end").select_option("")
    expect(finding).to_contain_text("No hill lies between")


def test_small_and_large_mouse_strokes_are_read_before_the_button_is_released(opened):
    page = opened()
    for digit, points, size, corner in [("7", SEVEN, 24, 8), ("1", ONE, 250, 30)]:
        first, *rest = on_pad(page, points, size, corner)
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point, steps=4)
        expect(page.locator(".digit")).to_have_text(digit)
        page.mouse.up()
        assert page.locator(".seen canvas").evaluate(PAINTED)
        button(page, "Clear").click()
        expect(page.locator(".digit")).to_have_text("?")


def test_a_finger_draws_on_a_phone(opened):
    page = opened(viewport=PHONE, has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    for at, (x, y) in enumerate(on_pad(page, SEVEN, 90, 120)):
        kind = "touchMove" if at else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(page.locator(".digit")).to_have_text("7")
    assert page.locator(".errorscape").evaluate("(root) => root.scrollWidth <= root.clientWidth")


def test_a_run_survives_a_damaged_file_and_a_reload_and_downloads_whole(opened, saved):
    page = opened()
    damaged = {"name": "cut.run", "mimeType": "application/zip", "buffer": saved.read_bytes()[:9000]}
    page.get_by_label("Saved run").set_input_files(damaged)
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    page.reload()
    with page.expect_download() as download:
        button(page, "Save run").click()
    assert open_run(download.value.path()).as_dict() == open_run(saved).as_dict()
    with page.expect_download() as download:
        button(page, "Curves as CSV").click()
    assert Path(download.value.path()).read_text("utf-8-sig").startswith("run,step,images,seconds,loss,")
    page.get_by_role("link", name="MNIST", exact=True).click()
    expect(page.locator(".errorscape.training")).to_contain_text(f"{open_run(saved).test_accuracy:.2%}")
