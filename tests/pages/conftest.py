import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture
def explorer(server, new_page):
    """Opens the explorer at a query, and waits for its picture."""

    def open_at(query="v=1", **options):
        page = new_page(**options)
        page.goto(f"{server.url}/?{query}")
        expect(page.locator(".verdict").first).to_be_visible()
        expect(page.locator(".stage .xtick, .stage .gl-container canvas").first).to_be_attached()
        return page

    return open_at
