import io
import json
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape import race

VERSION_1 = Path(__file__).parents[1] / "experiments" / "version-1.scene.json"
# As on plain http from another machine.
NO_CLIPBOARD = "Object.defineProperty(navigator, 'clipboard', { value: undefined })"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pasted(page):
    page.keyboard.press("Escape")
    page.evaluate(
        "document.body.appendChild(Object.assign(document.createElement('input'), { id: 'paste' })).focus()"
    )
    page.keyboard.press("ControlOrMeta+V")
    return page.locator("#paste").input_value()


def test_the_code_scans_small_and_dark_and_the_keyboard_copies_the_link(explorer):
    page = explorer("v=1&start=-3,1", color_scheme="dark")
    page.evaluate(NO_CLIPBOARD)
    button(page, "Share").press("Enter")
    expect(page.locator(".sharing .warning")).to_contain_text("errorscape --host 0.0.0.0")
    expect(page.get_by_label("Link", exact=True)).to_have_value(page.url)
    assert "start=-3,1" in page.url and "optimizer=" in page.url
    # From the back row, the whole screen fills a few hundred of a camera's pixels.
    far_away = Image.open(io.BytesIO(page.screenshot())).reduce(3)
    assert zxingcpp.read_barcode(far_away).text == page.url

    button(page, "Copy the link").press("Enter")
    expect(button(page, "Copied")).to_be_focused()
    assert pasted(page) == page.url


def test_a_phone_is_told_of_a_link_too_long_for_a_code_and_every_tab_fits(explorer):
    page = explorer(f"v=1&formula=x^2%2B{'%20' * 1100}y^2&optimizer=gd", viewport=PHONE, has_touch=True)
    button(page, "Share").tap()
    expect(page.get_by_text("too long for a QR code")).to_be_visible()
    for tab in ("Export", "File", "Python", "Link"):
        button(page, tab).tap()
        assert page.get_by_role("dialog").evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")
    button(page, "Close").tap()
    expect(button(page, "Share")).to_be_focused()


def test_a_scene_is_saved_and_opened_and_a_bad_file_changes_nothing(explorer):
    page = explorer("v=1&start=-3,1&steps=50")
    button(page, "Share").click()
    button(page, "File").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the scene").click()
    assert download.value.suggested_filename == "valley.scene.json"
    verdicts = [run.message for run in race(scene=download.value.path())]
    expect(page.locator(".runs .verdict")).to_have_text(verdicts)

    before, fields = page.url, json.loads(VERSION_1.read_bytes())
    for changes, cause in [({"version": 2}, "Update Errorscape"), ({"steps": 50_000}, "at most 10,000")]:
        bad = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(fields | changes).encode()}
        page.get_by_label("Scene file").set_input_files(bad)
        expect(page.locator(".said")).to_contain_text(cause)
    assert page.url == before
    expect(page.locator(".runs .verdict")).to_have_text(verdicts)

    page.get_by_label("Scene file").set_input_files(VERSION_1)
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator(".runs .verdict").last).to_contain_text("(1.414, 1)")
    expect(button(page, "3-D")).to_have_attribute("aria-pressed", "true")


def test_the_python_on_screen_gives_the_paths_in_the_csv(explorer):
    page = explorer("v=1&start=-3,1&optimizer=gd:eta=0.01&optimizer=momentum")
    button(page, "Share").click()
    button(page, "Python").click()
    expect(page.get_by_label("Python for this scene")).not_to_have_value("")
    exec(page.get_by_label("Python for this scene").input_value(), names := {})
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert Path(download.value.path()).read_text() == names["result"].csv()
    assert names["result"][0].path[0] == pytest.approx([-3, 1])
