from playwright.sync_api import expect

from benchmarks.harness import PHONE
from errorscape.experiments.study.files import SHIPPED, Study


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def accuracy(page, row):
    return page.locator(".figures tbody tr").nth(row).locator("td").nth(3)


def picture(page):
    return page.locator(".chart canvas").evaluate("(canvas) => canvas.toDataURL()")


def test_it_opens_with_the_labelled_full_run_and_offers_the_literal_one(server, page):
    page.goto(f"{server.url}/study")
    for name, file in (("Tuned η", "study.json"), ("Its own η = 1e-6", "literal.json")):
        study = Study.read(SHIPPED / file)
        scores = [100 * run.test_accuracy for run in study.runs if run.row == "momentum"]
        button(page, name).click()
        expect(page.locator(".origin")).to_contain_text(f"{study.command} on {study.hardware}")
        expect(accuracy(page, 3)).to_contain_text(f"{sum(scores) / len(scores):.2f}")
    expect(page.locator(".findings article")).to_have_count(5)
    expect(page.get_by_role("columnheader", name="Signs flipped")).to_be_attached()

    with_it = picture(page)
    page.get_by_label("Draw RPROP at batch 64").uncheck()
    page.mouse.move(0, 0)
    assert picture(page) != with_it
    page.get_by_label("Draw RPROP at batch 64").check()
    page.mouse.move(0, 0)
    assert picture(page) == with_it


def test_a_rerun_on_a_phone_fills_the_table_and_outlasts_a_reload(server, new_page):
    page = new_page(viewport=PHONE)
    page.goto(f"{server.url}/study")
    button(page, "Run here").click()
    expect(button(page, "Your run")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".origin")).to_contain_text("errorscape study --steps 3000 on")
    expect(accuracy(page, 0)).to_contain_text("%")
    button(page, "Pause").click()
    expect(page.locator(".rerun .status")).to_contain_text("Paused")
    first = accuracy(page, 0).inner_text()
    assert float(first.rstrip("%")) > 50

    page.reload()
    expect(button(page, "Resume")).to_be_visible()
    expect(accuracy(page, 0)).to_have_text(first)
    expect(accuracy(page, 7)).to_be_empty()
    assert page.locator(".study").evaluate("(root) => root.scrollWidth <= root.clientWidth")

    button(page, "Clear").click()
    expect(button(page, "Your run")).to_be_disabled()
    expect(accuracy(page, 7)).to_contain_text("%")
