import json
import math
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ERRORSCAPE, PHONE, serving
from errorscape.experiments.fitting.costs import measure_costs
from errorscape.experiments.teaching.special_pictures import COSTS
from errorscape.server.lessons import list_lessons, open_lesson
from errorscape.server.small_networks import PAGE_ROOM

BUILT_IN = list_lessons({})["lessons"]
BOWL, VIEWS = len(BUILT_IN) + 1, len(BUILT_IN) + 2
OVERFLOW = "(e) => Math.max(e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth)"
# Pixels in the first run's orange, however faint, on the right of the start.
PATH_AHEAD = """(canvas) => {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0.25 * width, 0, 0.75 * width, height);
  return data.filter((red, i) => i % 4 === 0 && red > 180 && data[i + 2] < 40 && data[i + 3] > 0).length;
}"""


@pytest.fixture(scope="module")
def school():
    *command, port = ERRORSCAPE
    with serving([*command, "--lessons", str(Path(__file__).with_name("lessons")), port]) as running:
        yield running


@pytest.fixture
def lessons(school, new_page):
    def open_at(query="", **options):
        page = new_page(**options)
        page.goto(f"{school.url}/lessons?{query}")
        expect(page.locator(".lessons h1")).to_be_visible(timeout=60_000)
        return page

    return open_at


def type_in(page, name, value):
    box = page.get_by_role("textbox", name=name)
    box.fill(str(value))
    box.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def path_ahead(page):
    return page.locator(".stage .area canvas").nth(1).evaluate(PATH_AHEAD)


def title(page):
    return page.locator(".text h2")


def first_step_with(picture):
    return next(
        f"lesson={entry['number']}&step={number}"
        for entry in BUILT_IN
        for number, step in enumerate(open_lesson({"number": entry["number"]})["steps"], 1)
        if step["picture"] == picture
    )


def test_a_newcomer_is_led_from_the_home_page_to_the_first_lesson_and_back(school, page):
    page.goto(school.url)
    page.get_by_role("link", name="Lessons: start here").click()
    page.get_by_role("link", name="Begin with lesson 1").click()
    expect(page.locator(".lesson h1")).to_contain_text(f"1. {BUILT_IN[0]['title']}")
    button(page, "Next").click()
    expect(page).to_have_url(f"{school.url}/lessons?lesson=1&step=2")
    page.go_back()
    expect(page.locator(".index li")).to_have_count(VIEWS)
    page.go_forward()
    expect(page.locator(".dots [aria-current]")).to_have_text("2")
    page.get_by_role("link", name="Lessons: start here").click()
    expect(page.locator(".index")).to_be_visible()


@pytest.mark.parametrize("way_out", ["answer", "play"])
def test_a_question_hides_the_outcome_until_it_is_answered_or_played(lessons, way_out):
    page = lessons(f"lesson={BOWL}")
    chart = page.get_by_role("img", name="Chart of each run's progress")
    expect(page.locator(".verdict")).to_have_text("")
    expect(chart).to_be_hidden()
    expect(page.get_by_role("slider", name="η step size")).to_be_disabled()
    assert path_ahead(page) == 0

    page.get_by_role("button", name="Far away" if way_out == "answer" else "Play").click()
    expect(page.locator(".verdict")).to_contain_text("Converged")
    expect(chart).to_be_visible()
    assert path_ahead(page) > 50
    explanation = "Not quite. Each step keeps four fifths of the distance."
    expect(page.locator(".question [role=status]")).to_have_text(explanation if way_out == "answer" else "")


def test_only_what_the_step_names_can_be_changed(lessons):
    page = lessons(f"lesson={BOWL}")
    page.get_by_role("button", name="At the bottom").click()
    expect(page.locator(".controls input[type=range]")).to_have_count(1)
    link = page.get_by_role("link", name="Open in the explorer")
    box = page.locator(".stage .area").first.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 4
    page.mouse.click(*middle)
    type_in(page, "η step size, typed", 0.25)
    expect(link).to_have_attribute("href", re.compile(r"start=-3,0&.*eta=0\.25"))

    button(page, "Next").click()
    expect(title(page)).to_have_text("Try")
    page.mouse.click(*middle)
    expect(link).to_have_attribute("href", re.compile(r"start=-?0[.\d]*,2\.\d+&.*eta=0\.1\b"))


def test_a_challenge_follows_the_hand_and_finishes_the_lesson(lessons):
    page = lessons(f"lesson={BOWL}&step=2")
    challenge = page.locator(".challenge")
    expect(challenge).to_have_attribute("data-solved", "false")
    page.get_by_text("Hint").click()
    expect(page.get_by_text("Make 1 − 2η vanish.")).to_be_visible()
    type_in(page, "η step size, typed", 0.5)
    expect(challenge).to_have_attribute("data-solved", "true")
    button(page, "Reset").click()
    expect(challenge).to_have_attribute("data-solved", "false")

    page.get_by_role("link", name="All lessons").click()
    page.reload()
    expect(page.locator(".index .finished")).to_have_text([re.compile("A bowl ✓ finished")])
    expect(page.get_by_role("link", name=f"Go on with lesson {VIEWS}")).to_be_visible()


def test_one_click_opens_the_scene_as_it_stands_in_the_explorer(lessons):
    page = lessons(f"lesson={BOWL}&step=2")
    type_in(page, "η step size, typed", 0.5)
    expect(page.locator(".verdict")).to_contain_text("in 1 step")
    page.get_by_role("link", name="Open in the explorer").click()
    expect(page.locator(".explorer .verdict")).to_contain_text("in 1 step")


def test_each_view_that_a_scene_asks_for_is_shown(lessons):
    page = lessons(f"lesson={VIEWS}")
    expect(page.locator(".inspector h2")).to_have_text("Momentum: step 3 → 4")
    type_in(page, "κ condition, typed", 7)
    expect(page.locator(".full-page")).to_have_attribute("href", re.compile("condition=7,"))

    button(page, "Next").click()
    expect(page.locator(".basins figcaption").first).to_contain_text("% reach a global minimum")
    expect(page.get_by_role("table", name="Ranking")).to_be_visible()

    button(page, "Next").click()
    expect(page.locator(".settings-map .key")).to_contain_text("diverges")

    button(page, "Next").click()
    expect(page.locator(".data .hint")).to_contain_text("Drag a point")
    page.get_by_label("Cases in each step").select_option("single cases")
    page.locator(".controls").get_by_label("inputs").select_option("standardised")
    expect(page.locator(".condition b")).to_have_text("1")
    expect(page.locator(".run .name")).to_contain_text("single cases")


def test_the_network_shows_its_numbers_stage_by_stage(lessons):
    page = lessons(f"lesson={VIEWS}&step=5")
    hidden, loss = page.locator("[data-unit=h1] b"), page.locator("[data-unit=E] b")
    page.keyboard.press("Home")
    expect(hidden).to_have_text(["0.10", "?", "?", "?"])
    page.keyboard.press(".")
    expect(hidden).to_have_text(["0.10", "0.50", "?", "?"])
    type_in(page, "x₁ input, typed", 2)
    page.get_by_role("slider", name="Step shown").fill("7")

    h1, h2 = math.tanh(1.1), math.tanh(1.2)
    miss = 0.9 * h1 - 0.5 * h2 + 0.1 - 1
    delta = 2 * miss * 0.9 * (1 - h1**2)
    expect(hidden).to_have_text(["0.10", "1.10", f"{h1:.2f}", f"−{-delta:.2f}"])
    expect(loss).to_have_text(f"{miss**2:.2f}")
    expect(page.locator("[data-weight=w11] b")).to_have_text(["0.60", f"−{-2 * delta:.2f}"])


def test_the_study_and_the_costs_appear_inside_a_lesson(lessons):
    page = lessons(first_step_with("study"))
    page.keyboard.press("a")
    expect(page.get_by_role("row", name=re.compile("Adam")).first).to_contain_text(re.compile(r"9\d\.\d"))
    page = lessons(first_step_with("speed-memory"))
    expect(page.locator(".costs-view .legend")).to_contain_text("L-BFGS")
    expect(page.locator(".costs-view .plot")).to_have_count(4)


def test_a_clicker_plays_answers_and_moves_on_into_the_next_lesson(lessons):
    page = lessons(f"lesson={BOWL}")
    usual = page.locator(".stage .area").first.bounding_box()["width"]
    button(page, "Present").click()
    expect(page.get_by_text("The words that a lecturer speaks.")).to_be_hidden()
    expect(page.locator(".prose math")).to_be_visible()
    assert page.locator(".stage .area").first.bounding_box()["width"] > 1.2 * usual
    page.keyboard.press("t")
    expect(page.get_by_text("The words that a lecturer speaks.")).to_be_visible()

    page.keyboard.press("PageDown")
    expect(page.locator(".verdict")).to_contain_text("Converged")
    page.keyboard.press("PageDown")
    expect(page.locator(".question [role=status]")).to_contain_text("four fifths")
    page.keyboard.press("ArrowRight")
    expect(title(page)).to_have_text("Try")
    expect(page.locator(".counter")).to_have_text("step 0")

    page.get_by_role("slider", name="η step size").click()
    page.keyboard.press("ArrowRight")
    expect(title(page)).to_have_text("Paused")
    page.keyboard.press("PageUp")
    expect(title(page)).to_have_text("Try")
    page.keyboard.press("Escape")
    expect(button(page, "Next lesson")).to_be_visible()


def test_a_bad_address_is_explained(school, page):
    for query, message, heading in [
        ("lesson=99", f"There is no lesson “99”. Choose one of the {VIEWS} here.", "Lessons"),
        ("lesson=<b>", "There is no lesson “<b>”.", "Lessons"),
        (f"lesson={BOWL}&step=0", f"Lesson {BOWL} has no step “0”, only 1 to 2.", "A bowl"),
    ]:
        page.goto(f"{school.url}/lessons?{query}")
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.locator(".lessons h1")).to_contain_text(heading)


def test_a_step_fits_a_projector_and_a_phones_width(lessons):
    page = lessons("lesson=5")
    page.keyboard.press("1")
    for selector in ["[data-testid=stMain]", ".text", ".side"]:
        assert page.locator(selector).evaluate(OVERFLOW) <= 1, selector
    page.set_viewport_size(PHONE)
    expect(button(page, "Next")).to_be_in_viewport(ratio=1)
    assert page.locator("[data-testid=stMain]").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0


def test_the_recorded_costs_are_of_the_methods_and_sizes_that_the_page_measures():
    record = json.loads(COSTS.read_bytes())
    plan = next(measure_costs(record["goal"], PAGE_ROOM))
    del plan["cells"]
    assert {key: record[key] for key in plan} == plan, "python -m benchmarks.costs"
    assert len(record["cells"]) == len(plan["methods"]) * len(plan["sizes"])
