"""Surfaces from data in a real browser."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE

# The sheet runs from 0 to 12 across, and from −1 to 6 up.
THREE = "surface=linear-neuron&points=3,1;6,2.5;9,4&optimizer=gd:eta=0.01"


def pixel(page, u, t):
    box = page.locator(".data .area").bounding_box()
    return box["x"] + box["width"] * u / 12, box["y"] + box["height"] * (6 - t) / 7


def points_once(page, pattern):
    expect(page).to_have_url(re.compile(f"points={pattern}&"))
    text = parse_qs(urlsplit(page.url).query)["points"][0]
    return [[float(number) for number in point.split(",")] for point in text.split(";")]


def canvas(page, selector):
    return page.locator(f"{selector} .area canvas").first.evaluate("(canvas) => canvas.toDataURL()")


def test_the_mouse_and_the_keys_move_add_and_remove_points(explorer):
    page = explorer(THREE)
    ground, sheet = canvas(page, ".stage"), page.locator(".data .area").bounding_box()
    page.mouse.move(*pixel(page, 6, 2.5))
    page.mouse.down()
    page.mouse.move(*pixel(page, 7, 5), steps=3)
    page.mouse.up()
    assert points_once(page, r"3,1;(7|6\.9|7\.0)[^;]*;9,4")[1] == pytest.approx([7, 5], abs=0.06)
    assert canvas(page, ".stage") != ground and page.locator(".data .area").bounding_box() == sheet

    page.get_by_role("button", name="Remove", exact=True).click()
    points_once(page, "3,1;9,4")
    page.mouse.click(*pixel(page, 1, 5))
    assert points_once(page, "3,1;9,4;[^;]+")[2] == pytest.approx([1, 5], abs=0.06)
    for key in ["Delete", "Space", "ArrowRight"]:
        page.keyboard.press(key)
    points_once(page, r"3\.\d+,1;9,4")

    page.get_by_role("button", name="Standardised").click()
    expect(page.locator(".condition")).to_have_text("condition number 1")


def test_a_finger_adds_a_point_on_a_phone(explorer):
    page = explorer(THREE, viewport=PHONE, has_touch=True, is_mobile=True)
    page.locator(".data .area").scroll_into_view_if_needed()
    page.touchscreen.tap(*pixel(page, 10, 1))
    assert points_once(page, "3,1;6,2.5;9,4;[^;]+")[3] == pytest.approx([10, 1], abs=0.1)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_batch_s_surface_and_fit_follow_the_playhead_and_all_fits_a_projector(explorer):
    page = explorer(THREE)
    page.get_by_label("Cases in each step").select_option("single cases")
    expect(page.locator(".run .name")).to_contain_text("single cases")
    fit = canvas(page, ".data")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".stage .key")).to_contain_text("this batch's E")
    assert canvas(page, ".data") != fit
    for selector in ["html", ".column.left", ".column.right", ".data"]:
        assert page.locator(selector).evaluate("(e) => e.scrollHeight - e.clientHeight") <= 1, selector


def test_a_table_makes_a_surface_that_no_other_browser_sees(explorer):
    page = explorer(THREE)
    page.get_by_label("Surface", exact=True).select_option("table")
    rows = "".join(f"{row},{3 * row + row % 4}\n" for row in range(20))
    file = {"name": "rods.csv", "mimeType": "text/csv", "buffer": f"<b>length</b>,mass\n{rows}7,\n".encode()}
    page.locator(".table-form input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Make the surface").click()
    expect(page.locator(".data .xtitle")).to_have_text("<b>length</b>")
    expect(page.locator(".data .hint")).to_contain_text("Left out line 22")
    expect(page).to_have_url(re.compile("table="))
    assert page.evaluate("Object.values(localStorage).every((secret) => !location.href.includes(secret))")

    page.reload()
    page.get_by_label("Surface", exact=True).select_option("table")
    expect(page.get_by_label("Target column")).to_have_value("mass")
    expect(explorer(urlsplit(page.url).query).get_by_role("alert")).to_contain_text("The data is missing")
