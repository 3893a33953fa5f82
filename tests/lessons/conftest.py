import re
from pathlib import Path

import pytest

from errorscape.server import lessons

GUIDE = Path(__file__).parents[2] / "docs" / "writing-lessons.md"


@pytest.fixture(scope="session")
def example():
    """The whole lesson that the guide shows."""
    return re.search(r"~~~markdown\n(.*?)~~~", GUIDE.read_text("utf-8"), re.S)[1]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads text or bytes as a lecturer's only lesson, until the test ends, and gives its number."""
    monkeypatch.setattr(lessons, "_added", [])

    def load_lesson(content):
        (tmp_path / "mine.md").write_bytes(content if isinstance(content, bytes) else content.encode())
        lessons.load_folder(tmp_path)
        return len(lessons.shelf())

    return load_lesson
