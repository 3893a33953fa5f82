import ast
from pathlib import Path

import pytest

import errorscape

CHECKOUT = Path(__file__).parents[1]
NOT_SHIPPED = {"tests", "benchmarks", "docs", "build", "dist"}
FOLDERS = [
    folder.name
    for folder in CHECKOUT.iterdir()
    if (folder / "__init__.py").exists() and folder.name not in NOT_SHIPPED
]


def imported_by(folder):
    for file in (CHECKOUT / folder).rglob("*.py"):
        inside = range(1, len(file.relative_to(CHECKOUT).parts))
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level not in inside and node.module:
                yield node.module.split(".")[0]


@pytest.mark.parametrize("folder", ["surfaces", "optimizers", "networks", "experiments"])
def test_imports_run_one_way(folder):
    allowed = {"surfaces", "optimizers", "networks", folder} if folder == "experiments" else {folder}
    imported = set(imported_by(folder))
    assert "jax" in imported
    assert imported & {*FOLDERS, "streamlit"} <= allowed


def test_the_installed_package_has_every_file_of_the_checkout():
    installed = Path(errorscape.__file__).parent
    files = [file for folder in [*FOLDERS, ".streamlit"] for file in (CHECKOUT / folder).rglob("*.*")]
    wanted = [file.relative_to(CHECKOUT) for file in files if file.suffix != ".pyc"]
    assert [file for file in wanted if not (installed / file).exists()] == []
