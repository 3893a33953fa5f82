"""axe looks at our own components. Streamlit's frame around them is not ours to mend."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# Each address, and something that shows once the page is complete.
PAGES = {
    "?v=1&step=3": ".inspector",
    "?surface=sigmoid-neuron&mode=basins": ".data .xtick",
    "lessons": ".index li",
    "lessons?lesson=1&step=4": ".diagram .unit",
    "lessons?lesson=5": ".options button",
    "lessons?lesson=5&step=5": ".standing:not(:empty)",
    "small_networks": ".plot .xtick",
    "speed_against_memory": ".legend .swatch",
    "mnist": "button.primary",
    "network": ".errorscape a, .errorscape button:visible",
    "study": ".findings strong",
    "methods": "h1",
}


def serious_findings(page, within=".errorscape"):
    violations = Axe().run(page, within).response["violations"]
    return [
        f"{violation['id']} at {node['target']}: {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("address", PAGES)
def test_axe_finds_nothing_serious_in_light_or_dark(server, page, address):
    page.goto(f"{server.url}/{address}")
    expect(page.locator(PAGES[address]).first).to_be_attached(timeout=60_000)
    within = "[data-testid=stMainBlockContainer]"
    assert serious_findings(page, within) == []
    page.emulate_media(color_scheme="dark")
    expect(page.locator("[data-testid=stApp]")).to_have_css("background-color", "rgb(15, 19, 26)")
    page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
    assert serious_findings(page, within) == []


def test_axe_finds_nothing_serious_while_presenting_or_in_the_dialogs(explorer):
    page = explorer()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog", name="Share")).to_be_visible()
    assert serious_findings(page) == []
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Present").click()
    assert serious_findings(page) == []
    page.keyboard.press("?")
    assert serious_findings(page) == []


def test_axe_would_notice_a_button_with_no_name(explorer):
    page = explorer()
    page.locator(".errorscape").evaluate("(root) => root.append(document.createElement('button'))")
    assert [finding.split()[0] for finding in serious_findings(page)] == ["button-name"]
