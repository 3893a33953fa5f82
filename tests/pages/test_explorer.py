import io
import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import PHONE, serving

EIGHT = "&".join(
    f"optimizer={name}" for name in ["gd", "momentum", "nag", "rprop", "rmsprop", "adam", "gd", "lm"]
)
FIRST_COLOUR = (0xD1, 0x49, 0x00)
INK = (0x17, 0x1C, 0x26)


def paths(page):
    return page.evaluate("document.querySelectorAll('.stage .area canvas')[1].toDataURL()")


def wait_for_new_paths(page, before):
    script = "(before) => document.querySelectorAll('.stage .area canvas')[1].toDataURL() !== before"
    page.wait_for_function(script, arg=before)


def link_once_it_has(page, pattern):
    expect(page).to_have_url(re.compile(pattern))
    return {key: values[-1] for key, values in parse_qs(urlsplit(page.url).query).items()}


def pixel_by_ticks(page, x, y):
    """Where Plotly's own tick marks put a point."""

    def along(axis, value):
        labels = [
            float(text.replace("−", "-"))
            for text in page.locator(f".stage .{axis}tick text").all_text_contents()
        ]
        boxes = [
            tick.evaluate("(t) => t.getBoundingClientRect().toJSON()")
            for tick in page.locator(f".stage .{axis}tick text").all()
        ]
        size = "width" if axis == "x" else "height"
        return np.polyval(np.polyfit(labels, [box[axis] + box[size] / 2 for box in boxes], 1), value)

    return np.array([along("x", x), along("y", y)])


def pixels_of(page, colour, selector):
    box = page.locator(selector).bounding_box()
    image = np.asarray(Image.open(io.BytesIO(page.screenshot(clip=box))).convert("RGB"), int)
    return np.argwhere(np.abs(image - colour).max(axis=-1) < 8)[:, ::-1] + [box["x"], box["y"]]


@pytest.mark.parametrize("query", ["", EIGHT, f"{EIGHT}&selected=5&step=3"])
def test_everything_fits_a_projector_without_scrolling(explorer, query):
    page = explorer(query)
    overflow = "(e) => Math.max(e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth)"
    for selector in ["html", "[data-testid=stMain]", ".column.left", ".column.right"]:
        assert page.locator(selector).evaluate(overflow) <= 1, selector
    for part in [
        page.get_by_role("slider", name="η step size"),
        page.locator(".playback"),
        page.locator(".comparison"),
    ]:
        expect(part).to_be_in_viewport(ratio=1)


def test_a_first_visit_plays_a_race_that_momentum_wins(explorer):
    page = explorer("")
    expect(page.locator(".verdict")).to_have_text(
        [re.compile(r"Converged .* in 3\d\d steps"), re.compile(r"Converged .* in \d\d steps")]
    )
    expect(page.get_by_role("slider", name="γ momentum")).to_be_visible()
    expect(page.locator(".counter")).to_have_text(re.compile(r"step 3\d\d"))


def test_paths_follow_a_slider_while_it_is_held(explorer):
    page = explorer()
    box = page.get_by_role("slider", name="η step size").bounding_box()
    page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.45, 0.35, 0.25):
        before = paths(page)
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        wait_for_new_paths(page, before)


def test_a_typed_value_may_have_a_decimal_comma_and_a_bad_one_changes_nothing(explorer):
    page = explorer("surface=bowl&optimizer=gd")
    box = page.get_by_role("textbox", name="η step size")
    box.fill("0,25")
    box.press("Enter")
    expect(page.locator(".run .name")).to_have_text("Gradient descent η 0.25")
    box.fill("-1")
    box.press("Enter")
    assert "Type a number from" in box.evaluate("(box) => box.validationMessage")
    expect(page.locator(".run .name")).to_have_text("Gradient descent η 0.25")


def test_the_drawn_minimum_and_the_end_of_the_path_are_where_the_axes_say(explorer):
    page = explorer("formula=(x-1)^2%2B10(y%2B2)^2&domain=-4,3,-3,0.5&start=-3,0&optimizer=gd:eta=0.04")
    expect(page.locator(".verdict")).to_contain_text("(1, −2)")
    minimum = pixel_by_ticks(page, 1, -2)
    ink = pixels_of(page, INK, ".stage .area:visible")
    star = ink[np.hypot(*(ink - minimum).T) < 40]
    assert star.mean(axis=0) == pytest.approx(minimum, abs=2.5)
    assert np.hypot(*(pixels_of(page, FIRST_COLOUR, ".stage .area:visible") - minimum).T).min() < 9


def test_a_click_or_an_arrow_key_moves_the_start(explorer):
    page = explorer("surface=bowl")
    page.mouse.click(*pixel_by_ticks(page, 2, -3))
    start = link_once_it_has(page, r"start=(2|1\.9)")["start"]
    assert [float(value) for value in start.split(",")] == pytest.approx([2, -3], abs=0.05)
    page.keyboard.press("ArrowUp")
    link_once_it_has(page, r"start=[\d.]+,-2\.8")


def test_a_reload_and_a_pasted_link_give_the_same_picture(explorer):
    page = explorer("surface=rosenbrock")
    page.get_by_label("Add an optimizer").select_option("nag")
    page.get_by_role("slider", name="γ momentum").press("ArrowLeft")
    page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("application").press("Shift+ArrowLeft")
    page.get_by_role("slider", name="Step shown").fill("30")
    assert link_once_it_has(page, "window=.*step=30")["v"] == "1"
    picture = paths(page)
    assert paths(explorer(urlsplit(page.url).query)) == picture
    page.reload()
    expect(page.locator(".inspector")).to_be_visible()
    assert paths(page) == picture


def test_the_scene_waits_while_another_page_is_visited(explorer):
    page = explorer("surface=beale&optimizer=adam:eta=0.123")
    link_once_it_has(page, "v=1")
    page.get_by_role("link", name="MNIST").click()
    expect(page.locator(".explorer")).to_have_count(0)
    page.get_by_role("link", name="Explorer").click()
    expect(page.locator(".run .name")).to_have_text("Adam η 0.123")
    link_once_it_has(page, "surface=beale")


def test_a_damaged_link_says_why_and_keeps_its_text_as_text(explorer):
    page = explorer("v=1&optimizer=<img src=x>")
    expect(page.get_by_role("alert").first).to_contain_text("no optimizer '<img src=x>'")
    expect(page.locator(".errorscape img")).to_have_count(0)


def test_a_diverging_run_leaves_the_axes_and_the_other_run_alone(explorer):
    page = explorer("surface=bowl&optimizer=gd:eta=0.3&optimizer=momentum")
    ticks, other = (
        page.locator(".xtick, .ytick").all_text_contents(),
        page.locator(".verdict").last.inner_text(),
    )
    page.get_by_role("textbox", name="η step size").fill("2.1")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text([re.compile("Diverged"), other])
    page.wait_for_timeout(600)
    assert page.locator(".xtick, .ytick").all_text_contents() == ticks


def test_playback_steps_scrubs_and_plays_to_the_end(explorer):
    page = explorer("surface=bowl&optimizer=gd:eta=0.01&steps=40")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".counter")).to_have_text("step 39")
    page.get_by_role("slider", name="Step shown").fill("5")
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".inspector h2")).to_have_text("Gradient descent: step 6 → 7")
    page.get_by_label("Playback speed").select_option("100")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".counter")).to_have_text("step 40")
    expect(page.locator(".inspector")).to_be_hidden()


def test_one_rule_races_itself_and_eight_is_the_most(explorer):
    page = explorer(EIGHT)
    expect(page.get_by_label("Add an optimizer")).to_be_disabled()
    page.get_by_role("button", name="Remove optimizer 2").click()
    page.get_by_label("Add an optimizer").select_option("gd")
    expect(page.locator(".run b", has_text="Gradient descent")).to_have_count(3)


def test_the_camera_survives_every_change_and_a_reload(explorer):
    page = explorer("mode=3d")
    eye = "Object.values(document.querySelector('.scene')._fullLayout.scene._scene.getCamera().eye)"
    first = page.evaluate(eye)
    page.mouse.move(600, 300)
    page.mouse.down()
    page.mouse.move(700, 330, steps=6)
    page.mouse.up()
    link_once_it_has(page, "camera=")
    turned = page.evaluate(eye)
    assert turned != pytest.approx(first, abs=0.1)
    page.get_by_role("slider", name="η step size").press("ArrowLeft")
    page.get_by_role("slider", name="κ condition").press("ArrowLeft")
    page.get_by_label("Surface", exact=True).select_option("himmelblau")
    link_once_it_has(page, "himmelblau")
    assert page.evaluate(eye) == pytest.approx(turned, abs=0.01)
    assert explorer(urlsplit(page.url).query).evaluate(eye) == pytest.approx(turned, abs=0.01)


def test_3d_paths_lie_where_plotly_itself_would_draw_them(explorer):
    page = explorer("surface=bowl&start=3,2&optimizer=gd:eta=1e-9&steps=1&mode=3d")
    page.evaluate(
        """Plotly.addTraces(document.querySelector('.landscape .scene'),
        {type: 'scatter3d', x: [3], y: [2], z: [6.5], marker: {color: '#00ff00', size: 14}})"""
    )
    page.wait_for_timeout(500)
    ours = page.locator(".landscape > canvas").evaluate(
        """(canvas) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const { x, y } = canvas.getBoundingClientRect();
          return [...Array(data.length / 4).keys()].filter((i) => data[4 * i + 3] > 200)
            .map((i) => [x + (i % canvas.width), y + Math.floor(i / canvas.width)]);
        }"""
    )
    theirs = pixels_of(page, (0, 255, 0), ".landscape")
    centre = np.array(
        [(theirs[:, 0].min() + theirs[:, 0].max()) / 2, theirs[:, 1].min() + np.ptp(theirs[:, 0]) / 2]
    )
    ring = np.array(ours)[np.hypot(*(ours - centre).T) < 11]
    assert len(ring) > 150
    assert ring.mean(axis=0) == pytest.approx(centre, abs=3)


def test_a_phone_shows_the_map_and_eta_together_and_takes_a_tap(explorer):
    page = explorer("surface=bowl", viewport=PHONE, has_touch=True, is_mobile=True)
    assert page.locator("[data-testid=stMain]").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0
    expect(page.get_by_role("slider", name="η step size")).to_be_in_viewport()
    page.touchscreen.tap(*pixel_by_ticks(page, 2.5, 1.5))
    link_once_it_has(page, r"start=2\.[45]\d*,1\.[45]")


def test_the_picture_follows_the_theme(explorer):
    page = explorer(color_scheme="dark")
    assert len(pixels_of(page, (0xFF, 0x94, 0x40), ".stage .area:visible")) > 500
    before = paths(page)
    page.emulate_media(color_scheme="light")
    wait_for_new_paths(page, before)
    assert len(pixels_of(page, FIRST_COLOUR, ".stage .area:visible")) > 500


def test_a_wrong_formula_is_pointed_at_and_the_last_good_surface_stays(explorer):
    page = explorer("formula=x^2%2By^2&start=1,1&optimizer=newton")
    before = paths(page)
    page.get_by_label("Formula for E(x, y)").fill("y + 0,5x")
    page.keyboard.press("Enter")
    expect(page.locator(".typing mark")).to_have_text(",")
    assert paths(page) == before
    page.get_by_label("Formula for E(x, y)").fill("f(x, y) = (x − 1)² + 3y²")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_have_text("Converged to the global minimum (1, 0) in 1 step")
    expect(page.locator(".typing mark")).to_have_count(0)


def test_a_rule_that_cannot_run_says_why_while_the_others_race(explorer):
    page = explorer("surface=ackley&optimizer=lm&optimizer=bfgs")
    expect(page.locator(".verdict")).to_have_text(
        [re.compile("needs a sum of squares"), re.compile("Converged")]
    )


def test_the_stability_limit_is_marked_on_quadratics_alone(explorer):
    page = explorer("surface=valley:condition=20&optimizer=momentum:gamma=0.5")
    expect(page.locator(".limit:visible")).to_have_text("diverges above 0.15")
    page.get_by_label("Surface", exact=True).select_option("rosenbrock")
    expect(page.locator(".limit:visible")).to_have_count(0)


def test_the_ranking_follows_steps_or_evaluations(explorer):
    page = explorer(
        "surface=bowl&optimizer=gd:eta=0.9&optimizer=steepest:search=exact&optimizer=gd:eta=1&optimizer=gd:eta=3"
    )
    page.get_by_role("button", name="Ranking").click()
    expect(page.locator(".ranking .swatch")).to_have_text(["2", "3", "1", "4"])
    page.get_by_label("Rank", exact=True).select_option("evaluations")
    expect(page.locator(".ranking .swatch").first).to_have_text("3")


def test_the_page_carries_on_after_the_server_restarts(page):
    with serving() as first:
        page.goto(f"{first.url}/?surface=bowl&optimizer=gd:eta=0.1")
        expect(page.locator(".xtick").first).to_be_attached()
    expect(page.locator(".notice")).to_contain_text("connection")
    with serving(port=first.port):
        expect(page.locator(".notice")).to_be_hidden()
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_role("slider", name="η step size").press("ArrowRight")
        expect(page.locator(".run .name")).to_have_text("Gradient descent η 0.102")


def test_a_browser_that_forbids_storage_still_gets_a_picture_and_a_link(server, page):
    page.add_init_script(
        """const get = Storage.prototype.getItem;
        Storage.prototype.getItem = Storage.prototype.setItem = function (key) {
          if (key.startsWith("errorscape")) throw new DOMException("Denied", "SecurityError");
          return get.call(this, key);
        };"""
    )
    page.goto(server.url)
    expect(page.locator(".verdict").first).to_contain_text("Converged")
    expect(page).to_have_url(re.compile("surface=valley"))


def test_a_slider_restyles_only_what_it_changes(explorer, browser):
    page = explorer(f"surface=rosenbrock&{EIGHT}")
    slider = page.get_by_role("slider", name="η step size")
    slider.focus()
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    for _ in range(9):
        before = paths(page)
        slider.press("ArrowLeft")
        wait_for_new_paths(page, before)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [
        event["args"].get("elementCount", 0) for event in events if event["name"] == "UpdateLayoutTree"
    ]
    # The page has some 900 elements, and one careless `:has()` would restyle them all at every move.
    assert 0 < sum(restyled) < 9 * 300
