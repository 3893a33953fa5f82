import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from errorscape.cli import build_parser
from errorscape.commands import serve, study, train
from errorscape.experiments.reference import reference

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
# Serving never ends, and the study trains a dozen networks. tests/commands runs both.
ONLY_PARSED = (serve, study)
FLOWERS = "length,width,species\n" + "".join(f"{i % 7},{i % 5},{'ab'[i % 7 > 3]}\n" for i in range(40))


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    return [text for language, text in fenced if language in languages]


def commands(page):
    lines = "".join(blocks(page, "sh", "bash", "")).replace("\\\n", " ").splitlines()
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


@pytest.mark.parametrize(
    "arguments", dict.fromkeys(tuple(command) for page in PAGES for command in commands(page)), ids=" ".join
)
def test_commands_run(arguments, tmp_path, monkeypatch, capsys):
    options = build_parser().parse_args(arguments)
    if options.command is train:
        options.epochs, options.steps = None, 2
    if options.command not in ONLY_PARSED:
        monkeypatch.chdir(tmp_path)
        Path("table.csv").write_text(FLOWERS)
        options.command.run(options)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`|\$\$.*?\$\$", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
