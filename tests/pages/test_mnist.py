import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape import train
from errorscape.experiments.training.train import find_eta

ENDLESS = "5000"  # epochs
LOSS_COLOUR, SECOND_COLOUR = [0xD1, 0x49, 0x00], [0x0B, 0x57, 0xD0]

COUNT_PIXELS = """(canvas, colour) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((_, at) => at % 4 === 0 && colour.every((value, i) => data[at + i] === value)).length;
}"""


@pytest.fixture
def mnist(server, new_page):
    """Opens the page with a small network, and stops its run afterwards."""
    pages = []

    def open_page(epochs="1", **options):
        pages.append(page := new_page(**options))
        page.goto(f"{server.url}/mnist")
        page.get_by_label("Hidden layers").fill("32")
        type_in(page, "Epochs", epochs)
        expect(page.locator(".network .size")).to_have_text("784 → 32 → 10: 25,450 weights")
        return page

    yield open_page
    for page in pages:
        button(page, "Stop").dispatch_event("click")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".run-bar .status")


def type_in(page, label, text):
    page.get_by_label(label).first.fill(text)
    page.get_by_label(label).first.press("Enter")


def pixels_of(page, colour):
    return page.locator(".chart canvas").first.evaluate(COUNT_PIXELS, colour)


def mark_pixels(page):
    ink = page.locator(".training").evaluate("(root) => getComputedStyle(root).color")
    return pixels_of(page, [int(channel) for channel in re.findall(r"\d+", ink)])


def share_done(page):
    return page.locator("progress").evaluate("(bar) => bar.value")


def wait_for_steps(page, beyond=0):
    page.wait_for_function("(share) => document.querySelector('progress')?.value > share", arg=beyond)


def test_a_run_ends_with_the_same_result_as_python_and_fits_a_projector(mnist):
    page = mnist()
    page.get_by_label("Activation").select_option("tanh")
    page.get_by_role("combobox", name="Optimizer").select_option("adam")
    type_in(page, "Batch size", "250")
    type_in(page, "Seed", "7")
    button(page, "Start").click()

    expected = train("mlp:32", "adam:schedule=cosine", activation="tanh", batch=250, epochs=1, seed=7)
    expect(page.locator(".confusion strong")).to_have_text(f"{expected.test_accuracy:.2%}")
    expect(status(page)).to_have_text(expected.message)
    cells = page.locator(".confusion tr:not(:first-child) td").all_inner_texts()
    assert [int(text or 0) for text in cells] == expected.test.confusion.ravel().tolist()
    expect(page.get_by_role("img", name=re.compile(r"\d read as \d"))).to_have_count(15)
    expect(page.get_by_role("img", name="Weights of unit")).to_have_count(20)
    assert pixels_of(page, LOSS_COLOUR) > 500
    for note in page.locator(".results .note:visible").all():
        expect(note).to_be_in_viewport(ratio=1)


def test_a_run_can_be_steered_paused_found_again_and_stopped(mnist):
    page = mnist(ENDLESS)
    button(page, "Start").click()
    wait_for_steps(page)
    expect(page.get_by_label("Hidden layers")).to_be_disabled()
    assert mark_pixels(page) == 0

    type_in(page, "η step size, typed", "0.02")
    expect(page.locator(".run-bar dd").nth(1)).to_have_text("0.02")
    assert mark_pixels(page) > 20

    button(page, "Pause").click()
    expect(status(page)).to_have_text("Paused")
    paused_at = share_done(page)
    page.reload()
    expect(status(page)).to_have_text("Paused")
    assert share_done(page) == paused_at
    expect(page.get_by_label("η step size, typed")).to_have_value("0.02")
    assert page.evaluate("Object.values(localStorage).every((secret) => !location.href.includes(secret))")

    button(page, "Resume").click()
    page.get_by_role("link", name="Explorer").click()
    expect(page.locator(".verdict").first).to_be_visible()
    page.get_by_role("link", name="MNIST").click()
    wait_for_steps(page, beyond=paused_at)
    expect(status(mnist())).to_contain_text("Press Start")

    button(page, "Stop").click()
    expect(status(page)).to_contain_text("Stopped after")
    expect(page.get_by_role("table", name="Confusion matrix")).to_be_visible()


def test_racers_match_python_and_stay_for_comparison(mnist):
    page = mnist()
    type_in(page, "Batch size", "250")
    page.get_by_label("An η for each layer").check()
    type_in(page, "η of layer 2", "0.03")
    page.get_by_label("Race against").select_option("newton")
    expect(page.locator(".optimizer .size")).to_contain_text("Newton's matrix would take 2.59 GB")
    expect(button(page, "Start")).to_be_disabled()
    page.get_by_role("combobox", name="Optimizer").select_option("adam")
    page.get_by_label("Then switch to").select_option("gd")
    type_in(page, "Switch 1, at percent", "25")
    button(page, "Start").click()

    specs = ["momentum:eta=0.15/0.03,schedule=cosine", "adam:until=0.25 then gd"]
    scores = [f"{train('mlp:32', spec, batch=250, epochs=1).test_accuracy:.2%}" for spec in specs]
    tested = page.get_by_role("table", name="Runs").locator("tbody td:nth-child(4)")
    expect(tested).to_have_text(scores)
    assert min(pixels_of(page, colour) for colour in (LOSS_COLOUR, SECOND_COLOUR)) > 300
    page.get_by_label("Chart against").select_option("images")
    expect(page.locator(".chart .xtick text").last).to_contain_text(re.compile("60|6×10"))

    page.reload()
    expect(tested).to_have_text(scores)
    expect(page.get_by_label("Switch 1, at percent")).to_have_value("25")
    page.locator(".racers button").first.click()
    expect(page.get_by_label("η of layer 2")).to_have_value("0.03")
    button(page, "Remove Momentum").click()
    button(page, "Start").click()
    expect(tested).to_have_text([*scores, scores[1]])
    button(page, "Remove run 1").click()
    expect(tested).to_have_text([scores[1], scores[1]])


def test_a_slider_steers_only_the_selected_racer(mnist):
    page = mnist(ENDLESS)
    page.get_by_label("Race against").select_option("momentum")
    button(page, "Start").click()
    wait_for_steps(page)
    type_in(page, "η step size, typed", "0.02")
    settings = page.get_by_role("table", name="Runs").locator("tbody td:nth-child(7)")
    expect(settings).to_have_text(["η = 0.15, cosine", "η = 0.02, cosine"])


def test_racers_wear_the_numbers_of_their_runs_after_an_earlier_run(mnist):
    page = mnist("0.01")
    button(page, "Start").click()
    expect(button(page, "Save run")).to_be_enabled()
    type_in(page, "Epochs", ENDLESS)
    page.get_by_label("Race against").select_option("momentum")
    button(page, "Start").click()
    expect(page.locator(".racers .swatch")).to_have_text(["2", "3"])


def test_large_first_weights_show_as_saturation(mnist):
    page = mnist("0.01")
    page.get_by_label("Activation").select_option("tanh")
    page.get_by_text("First weights, pixel scale").click()
    page.get_by_role("combobox", name="First weights").select_option("own")
    type_in(page, "Scale r", "100")
    button(page, "Layers").click()
    button(page, "Start").click()
    expect(page.locator(".histograms figcaption")).to_contain_text(re.compile(r"(99|100)% flat"))


def test_the_eta_finder_hands_its_best_to_the_slider(mnist):
    page = mnist()
    type_in(page, "Batch size", "250")
    button(page, "η finder").click()
    button(page, "Try 18 step sizes").click()
    best = find_eta("mlp:32", "momentum", batch=250).best
    button(page, f"Use η = {best:g}").click()
    expect(page.get_by_label("η step size, typed")).to_have_value(f"{best:g}")


def test_a_run_that_blows_up_says_so_and_keeps_its_curve(mnist):
    page = mnist()
    type_in(page, "η step size, typed", "1e12")
    button(page, "Start").click()
    expect(status(page)).to_contain_text("Diverged")
    assert pixels_of(page, LOSS_COLOUR) > 100
    expect(page.locator(".confusion")).to_have_count(0)


def test_a_wrecked_network_is_reported_while_it_still_runs(mnist):
    page = mnist("100")
    type_in(page, "Batch size", "16")
    type_in(page, "η step size, typed", "3")
    button(page, "Start").click()
    expect(status(page)).to_contain_text("only guesses")
    button(page, "Stop").click()
    expect(page.locator(".confusion")).to_be_visible()
    expect(status(page)).to_contain_text("only guesses")


def test_bad_layers_are_explained_as_text_and_the_defaults_come_back(mnist):
    page = mnist()
    for layers, words in {"<b>x</b>": "'<b>x</b>' units", "9000, 9000": "too large"}.items():
        page.get_by_label("Hidden layers").fill(layers)
        expect(page.locator(".network .size")).to_contain_text(words)
        expect(button(page, "Start")).to_be_disabled()
    button(page, "Back to the defaults").click()
    expect(page.get_by_label("Hidden layers")).to_have_value("512, 256")
    expect(button(page, "Start")).to_be_enabled()


def test_a_phone_trains_by_touch_with_nothing_off_the_side(mnist):
    page = mnist(viewport=PHONE, has_touch=True, is_mobile=True)
    button(page, "Start").tap()
    expect(page.locator(".confusion")).to_be_visible()
    edges = page.locator(".training section, .training dd").evaluate_all(
        "(parts) => parts.map((part) => part.getBoundingClientRect().right)"
    )
    assert max(edges) <= PHONE["width"]
