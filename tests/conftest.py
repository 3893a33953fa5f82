import os
from threading import get_ident

import jax
import pytest
from hypothesis import settings

from benchmarks.harness import CHROMIUM, PROJECTOR, chromium, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server():
    """A running app, with its `url` and `process`."""
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def needs():
    """Skips a test for want of a program, except in CI, which skips nothing."""
    return lambda program, why: program or (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


@pytest.fixture(scope="session")
def browser(needs):
    needs(CHROMIUM, "Browser tests need Chromium on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def note_if_outside(url):
        if not url.startswith(("http://localhost:", "ws://localhost:", "blob:", "data:")):
            faults.append(f"contacted {url}")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": PROJECTOR, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("request", lambda request: note_if_outside(request.url))
        page.on("websocket", lambda socket: note_if_outside(socket.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def compilations():
    """What the test's own thread has compiled."""
    seen, thread = [], get_ident()

    def note(event, seconds, **details):
        if event.endswith("backend_compile_duration") and get_ident() == thread:
            seen.append(details)

    jax.monitoring.register_event_duration_secs_listener(note)
    jax.jit(lambda x: x + 1)(1)
    assert seen, "the listener no longer sees compilations"
    seen.clear()
    yield seen
    jax.monitoring.unregister_event_duration_listener(note)
