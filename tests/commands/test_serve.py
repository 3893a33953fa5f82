import shutil
import signal
import socket
import sys
from pathlib import Path

import psutil
from playwright.sync_api import expect

from benchmarks.harness import serving
from errorscape.cli import main

CHECKOUT = Path(__file__).parents[2]


def listening_addresses(server):
    connections = psutil.Process(server.process.pid).net_connections()
    return {connection.laddr.ip for connection in connections if connection.status == "LISTEN"}


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("localhost", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--no-browser", "--port", str(port)]) == 2
    assert f"Port {port} is already in use. Choose another with --port." in capsys.readouterr().err


def test_the_command_serves_localhost_from_any_folder_and_stops_on_ctrl_c(page, tmp_path):
    with serving(cwd=tmp_path) as server:
        assert listening_addresses(server) == {"127.0.0.1"}
        page.goto(server.url)
        expect(page.locator(".verdict")).to_have_count(2, timeout=30_000)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) in (0, 130)


def test_streamlit_runs_a_checkout_under_any_name(page, tmp_path):
    copy = shutil.copytree(
        CHECKOUT, tmp_path / "my copy", ignore=shutil.ignore_patterns(".git", ".venv", "build")
    )
    script = copy / "views/static/explorer/run-list.js"
    script.write_text(script.read_text("utf-8").replace('"The race"', '"The copy"'), "utf-8")
    command = [
        sys.executable,
        "-P",
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.headless=true",
        "--server.port",
    ]
    with serving(command, cwd=copy) as server:
        assert listening_addresses(server) <= {"127.0.0.1", "::1"}
        page.goto(server.url)
        expect(page.get_by_role("heading", name="The copy")).to_be_visible(timeout=30_000)
