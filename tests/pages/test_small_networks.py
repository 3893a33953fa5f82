import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape.experiments.teaching.special_pictures import recorded_costs

MARKUP = "<img src=x onerror=alert(1)>"
SLOW = {"timeout": 60_000}  # several rules are compiled first

COLOUR_AT = """(canvas, share) =>
  [...canvas.getContext("2d").getImageData(share * canvas.width, share * canvas.height, 1, 1).data]"""
HAS_THE_FIRST_COLOUR = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Uint32Array(data.buffer).includes(0xff0049d1);
}"""


@pytest.fixture
def networks(server, new_page):
    def open_page(**options):
        page = new_page(**options)
        page.goto(f"{server.url}/small_networks")
        expect(page.locator("article")).to_have_count(4)
        return page

    return open_page


def upload(page, text):
    page.get_by_label("Data", exact=True).select_option("table")
    file = {"name": "<b>mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_the_opening_race_runs_by_itself_and_many_seeds_are_tallied(networks):
    page = networks()
    lm = page.locator("article", has_text="Levenberg")
    expect(lm.locator(".verdict")).to_contain_text("On target", **SLOW)
    middle, corner = (lm.locator("canvas").evaluate(COLOUR_AT, share) for share in (0.5, 0.03))
    assert (middle[2] > middle[0], corner[2] > corner[0]) == (True, False)  # violet inside, gold outside

    page.get_by_role("button", name="Many seeds").click()
    expect(page.locator(".seeds tr", has_text="Levenberg")).to_contain_text(re.compile(r"\d\d of 20"), **SLOW)


def test_a_refusal_shows_its_way_out_which_works(networks):
    page = networks()
    page.get_by_label("Loss", exact=True).select_option("cross-entropy")
    expect(page.locator(".bar .status")).to_contain_text("needs a sum of squares", **SLOW)
    for title in ("Levenberg–Marquardt", "BFGS", "Adam"):
        page.get_by_role("button", name=f"Remove {title}").click()
    page.get_by_label("Add an optimizer").select_option("genetic")
    expect(page.locator("article", has_text="Genetic").locator(".score")).to_contain_text("held out", **SLOW)


def test_an_uploaded_table_is_trained_on_and_its_text_stays_text(networks):
    page = networks(viewport=PHONE)
    upload(page, "a,b\n1,2\n3\n4,5\n")
    expect(page.locator(".upload > p")).to_contain_text("Line 3")

    rows = (f"{i};{i % 2},5;{i % 7};{[MARKUP, '=1+1'][i % 2]}" for i in range(30))
    upload(page, "\n".join([f"Id;{MARKUP};b;kind", *rows]))
    expect(page.locator(".upload > p")).to_contain_text("<b>mine.csv: 30 rows, 3 columns. Left out 'Id'")
    expect(page.locator(".tiles .key")).to_contain_text(f"Across: {MARKUP}", **SLOW)
    page.get_by_role("button", name="What was read").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{MARKUP} (15)")
    expect(page.locator(".errorscape :is(img, b)")).to_have_count(0)
    assert page.locator(".errorscape").evaluate("(root) => root.scrollWidth <= root.clientWidth")


def test_costs_open_as_recorded_and_a_link_to_another_target_measures_it(server, page):
    page.goto(f"{server.url}/speed_against_memory")
    expect(page.locator(".costs [role=status]")).to_contain_text(recorded_costs()["hardware"])
    expect(page.locator(".costs .xtick").first).to_be_attached()
    memory = page.get_by_label("Memory, for each method", exact=True)
    assert memory.locator("canvas").evaluate(HAS_THE_FIRST_COLOUR)
    page.goto(f"{server.url}/speed_against_memory?goal=0.01")
    expect(page.locator(".costs [role=status]")).to_contain_text("Measuring")


def test_costs_are_measured_one_after_another_until_stopped(server, page):
    page.goto(f"{server.url}/speed_against_memory")
    page.get_by_role("button", name="Measure here").click()
    expect(page.locator(".costs [role=status]")).to_contain_text("Measuring CG", **SLOW)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".costs [role=status]")).to_have_text("Stopped.")
    memory = page.get_by_label("Memory, for each method", exact=True)
    assert memory.locator("canvas").evaluate(HAS_THE_FIRST_COLOUR)
