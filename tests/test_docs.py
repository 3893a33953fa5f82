import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from errorscape.cli import build_parser, main
from errorscape.experiments.reference import reference

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    lines = "".join(blocks(page, "(?:sh|bash)")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("errorscape")]


def test_the_reference_is_what_the_code_says():
    assert (CHECKOUT / "docs/methods.md").read_text("utf-8") == reference(), (
        "errorscape methods > docs/methods.md"
    )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path):
    script = "\n".join(blocks(page, "python"))
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("arguments", [command for page in PAGES for command in commands(page)], ids=" ".join)
def test_commands_are_understood_and_the_quick_ones_run(arguments):
    options = build_parser().parse_args(arguments)
    if options.command.__name__.endswith((".race", ".map", ".tune")):
        assert main(arguments) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`|\$\$.*?\$\$", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
