from playwright.sync_api import expect

from benchmarks.harness import PHONE


def test_every_settings_meaning_is_in_sight_on_a_phone(server, new_page):
    page = new_page(viewport=PHONE)
    page.goto(f"{server.url}/methods")
    expect(page.get_by_text("Share of the last step kept").first).to_be_visible(timeout=60_000)
    # Streamlit can show the table a moment before its style.
    page.wait_for_function(
        "[...document.querySelectorAll('td')].every((td) => td.getBoundingClientRect().right <= innerWidth)"
    )
