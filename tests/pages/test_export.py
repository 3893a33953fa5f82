import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

MARKUP = "</script><img src=x onerror=alert(1)>&"
FIRST, SECOND = (0xD1, 0x49, 0x00), (0x0B, 0x57, 0xD0)
# The sheet's plot is 760 × 564 from (104, 88), so this window puts a unit on every ten pixels.
WINDOW = "window=-38,38,-28.2,28.2"
# Gradient descent halves the way to the minimum at each step.
HALVING = f"v=1&surface=valley:condition=1&start=-32,16&optimizer=gd:eta=0.5&{WINDOW}"

FRAME_AT = """async ([source, share]) => {
  const video = Object.assign(document.createElement("video"), { src: source, muted: true });
  await new Promise((resolve) => video.addEventListener("loadeddata", resolve));
  video.currentTime = share * 1e6;
  await new Promise((resolve) => video.addEventListener("seeked", resolve));
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.toDataURL();
}"""


@pytest.fixture
def export(tmp_path):
    def export(page, kind):
        if not page.get_by_role("dialog").is_visible():
            page.get_by_role("button", name="Share").click()
            page.get_by_role("button", name="Export").click()
        with page.expect_download(timeout=90_000) as download:
            page.get_by_role("button", name=kind).click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        return file

    return export


def pixels_of(file):
    return np.asarray(Image.open(file).convert("RGB").resize((1280, 720), Image.Resampling.BOX), int)


def decoded(address):
    return pixels_of(io.BytesIO(base64.b64decode(address.partition(",")[2])))


def is_coloured(pixels, x, y, colour=FIRST):
    return np.abs(pixels[88 + round(282 - 10 * y), 104 + round(380 + 10 * x)] - colour).max() < 45


def words_in(svg):
    return " ".join(" ".join(ElementTree.parse(svg).getroot().itertext()).split())


def assert_same_picture(page, svg, png):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(svg.as_uri())
    differences = np.abs(pixels_of(io.BytesIO(page.screenshot())) - pixels_of(png)).max(axis=2)
    assert (differences[88:652, 104:864] > 90).mean() < 0.003


@pytest.fixture
def offline(browser):
    """A page with no network, which lists what it asks for and any script error."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    page.events = []
    page.on("request", lambda request: request.url.startswith("data:") or page.events.append(request.url))
    page.on("pageerror", lambda error: page.events.append(error.message))
    page.on("console", lambda message: page.events.append(message.text))
    yield page
    context.close()


def test_the_picture_and_the_film_have_the_path_where_it_belongs(explorer, export, offline):
    page = explorer(HALVING)
    png, svg = export(page, "PNG"), export(page, "SVG")
    assert Image.open(png).size == (2560, 1440)
    still = pixels_of(png)
    assert [is_coloured(still, x, y) for x, y in [(-16, 8), (-8, 4), (-16, -8), (16, 8)]] == [1, 1, 0, 0]
    for words in ("Narrow valley", "−30 −20 −10 0 10 20 30", "Gradient descent η = 0.5", "Converged to"):
        assert words in words_in(svg)
    assert_same_picture(offline, svg, png)

    page.get_by_role("button", name="Video").click()
    page.wait_for_function("document.querySelector('.sharing progress').value > 0.02")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".sharing progress")).to_be_hidden()
    film = export(page, "Video")
    source = f"data:video/{film.suffix[1:]};base64,{base64.b64encode(film.read_bytes()).decode()}"
    first, last = (decoded(page.evaluate(FRAME_AT, [source, share])) for share in (0, 1))
    assert (is_coloured(first, -16, 8), is_coloured(last, -16, 8)) == (False, True)
    assert np.abs(last - still).mean() < 6


def test_the_web_page_plays_offline_and_a_tables_names_stay_text(explorer, export, offline):
    page = explorer()
    page.get_by_label("Surface", exact=True).select_option("table")
    rows = f'"{MARKUP}",price\n1,3\n2,5\n3,7\n4,9\n'
    page.locator(".upload input[type=file]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    page.get_by_role("button", name="Make the surface").click()
    expect(page.locator(".verdict").first).to_contain_text(", 6)")
    assert f"price from {MARKUP}" in words_in(export(page, "SVG"))
    png, html = export(page, "PNG"), export(page, "Web page")
    assert "onerror=alert" not in html.read_text("utf-8")

    offline.set_viewport_size({"width": 1293, "height": 900})
    offline.goto(html.as_uri())
    expect(offline.get_by_role("button", name="Pause")).to_be_visible()
    expect(offline.locator(".counter")).not_to_have_text("step 0")
    shown = {}
    for key in ("Home", "End"):
        offline.get_by_label("Step shown").press(key)
        shown[key] = np.abs(
            decoded(offline.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")) - pixels_of(png)
        )
    assert shown["End"].mean() < 1.5 and shown["Home"].mean() > shown["End"].mean() + 0.2
    expect(offline.locator("li").first).to_contain_text(page.locator(".verdict").first.inner_text())
    assert offline.events == [html.as_uri()]


def test_a_ground_that_changes_with_each_batch_changes_in_the_web_page(explorer, export, offline):
    page = explorer("v=1&surface=linear-neuron&optimizer=gd:batch=1&steps=4&step=1")
    assert "this batch's E" in words_in(export(page, "SVG"))
    offline.goto(export(page, "Web page").as_uri())
    corners = set()
    for step in range(1, 5):
        expect(offline.locator(".counter")).to_have_text(f"step {step}")
        corners.add(
            decoded(offline.locator("canvas").evaluate("(canvas) => canvas.toDataURL()"))[
                95:150, 110:860
            ].tobytes()
        )
        offline.get_by_role("button", name="Step forward").click()
    assert len(corners) == 4


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            "formula=sqrt(x)%2By^2&optimizer=lm&optimizer=gd" + "&optimizer=gd:eta=9" * 6,
            ["E = sqrt(x)+y^2", "needs a sum of squares", "8 Gradient descent", "hatched: E is undefined"],
        ),
        (
            "optimizer=gd&optimizer=tabu&selected=1&step=30",
            ["step 30 of", "forbidden", "the search's bounds"],
        ),
        ("mode=3d", ["Momentum", "error E"]),
        ("surface=himmelblau&mode=basins&optimizer=adam&optimizer=gd&selected=1", ["100% reach a global"]),
    ],
    ids=["eight runs that fail", "global search", "3-D", "basins"],
)
def test_every_kind_of_scene_is_one_picture_in_png_and_svg(explorer, export, offline, query, words):
    page = explorer(f"v=1&{query}")
    png, svg = export(page, "PNG"), export(page, "SVG")
    assert [phrase for phrase in words if phrase not in words_in(svg)] == []
    assert (pixels_of(png)[88:652, 104:864] == SECOND).all(axis=2).sum() > 30
    assert_same_picture(offline, svg, png)
