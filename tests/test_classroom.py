import asyncio
from concurrent.futures import ThreadPoolExecutor

from benchmarks.classroom.hall import lecture
from benchmarks.classroom.recording import record_pages


def test_a_small_class_drags_and_trains_without_an_error(server, browser):
    pages = record_pages(browser, server.url)
    assert any(file.endswith("explorer/main.js") for file in pages.explorer.first_files)
    # Playwright keeps an event loop running on this thread.
    with ThreadPoolExecutor(1) as thread:
        figures = thread.submit(asyncio.run, lecture(server, pages, students=4, seconds=15)).result()
    assert (figures["errors"], figures["turned_away"], figures["trainers"]) == (0, 0, 1)
    assert figures["slider_replies"] > 0
    assert figures["slowest_trainer_steps"] > 0
