import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape import train

ENDLESS = "5000"  # epochs
MARK_COLOUR = [0xD1, 0x49, 0x00]
LOSS_COLOUR = [0x0B, 0x57, 0xD0]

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
        expect(page.locator(".size")).to_have_text("784 → 32 → 10: 25,450 weights")
        return page

    yield open_page
    for page in pages:
        button(page, "Stop").dispatch_event("click")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".run-bar .status")


def type_in(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


def pixels_of(page, colour):
    return page.locator(".chart canvas").first.evaluate(COUNT_PIXELS, colour)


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
    for note in page.locator(".results .note").all():
        expect(note).to_be_in_viewport(ratio=1)


def test_a_run_can_be_steered_paused_found_again_and_stopped(mnist):
    page = mnist(ENDLESS)
    button(page, "Start").click()
    wait_for_steps(page)
    expect(page.get_by_label("Hidden layers")).to_be_disabled()
    assert pixels_of(page, MARK_COLOUR) == 0

    type_in(page, "η step size, typed", "0.02")
    expect(page.locator(".run-bar dd").nth(1)).to_have_text("0.02")
    assert pixels_of(page, MARK_COLOUR) > 50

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
        expect(page.locator(".size")).to_contain_text(words)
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
