import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import free_port, serving

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SCENE = "?surface=bowl&optimizer=gd:eta=0.1"
CRAMPED = """
import sys
from errorscape.cli import main
from errorscape.server import seats, training_room
seats.MAX_SEATS, seats.SEATS_FOR_THIS_MACHINE, training_room.MAX_BROWSERS = 3, 0, 1
main(sys.argv[1:])
"""


class WiFi:
    """Relays connections to a server, and can hold them up or lose them."""

    def __init__(self, port):
        self._listener, self._port = socket.create_server(("localhost", 0)), port
        self.url = f"http://localhost:{self._listener.getsockname()[1]}"
        self.is_up, self._ends, self._dead = True, [], set()
        self.is_flowing = Event()
        self.is_flowing.set()
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            near, _ = self._listener.accept()
            if not self.is_up:
                near.close()
                continue
            far = socket.create_connection(("localhost", self._port))
            self._ends += [near, far]
            for pair in ((near, far), (far, near)):
                Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self.is_flowing.wait()
                if source not in self._dead:
                    sink.sendall(data)
            if source not in self._dead:
                sink.shutdown(socket.SHUT_RDWR)

    def drop(self):
        self.is_up = False
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def fall_silent(self):
        """As after a phone's sleep: the connections so far carry nothing, and neither end is told."""
        self._dead = set(self._ends)


def eta(page):
    return page.get_by_role("slider", name="η step size")


def open_scene(page, url):
    page.goto(f"{url}/{SCENE}")
    expect(page.locator(".run .name")).to_have_text("Gradient descent η 0.1", timeout=60_000)


def test_a_page_whose_socket_died_in_silence_says_so_and_reconnects(server, page):
    wifi = WiFi(server.port)
    open_scene(page, wifi.url)
    wifi.fall_silent()
    eta(page).press("ArrowRight")
    page.wait_for_function("document.querySelector('.notice').textContent.includes('connection')", polling=20)
    expect(page.locator(".run .name")).to_have_text("Gradient descent η 0.102")
    expect(page.locator(".notice")).to_be_hidden()


def test_the_explorer_shows_that_it_is_waiting_until_a_new_scene_arrives(server, page):
    wifi = WiFi(server.port)
    open_scene(page, wifi.url)
    wifi.is_flowing.clear()
    page.get_by_label("Surface", exact=True).select_option("rosenbrock")
    expect(page.locator(".waiting")).to_have_text("Getting ready…")
    expect(page.locator(".pictures")).to_have_css("opacity", "0.5")
    wifi.is_flowing.set()
    expect(page).to_have_url(re.compile("surface=rosenbrock"))
    expect(page.locator(".waiting")).to_have_count(0)
    expect(page.locator(".pictures")).to_have_css("opacity", "1")
    expect(page.locator(".column.left")).to_have_css("opacity", "1")


def test_the_explorer_shows_no_empty_controls_before_its_first_picture(server, page):
    held = []

    def hold_drawings(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda text: held.append(text) if '"ask":"draw"' in text else upstream.send(text))

    page.route_web_socket(re.compile("/live"), hold_drawings)
    page.goto(server.url)
    expect(page.locator(".column.left")).to_have_css("opacity", "0", timeout=60_000)
    page.wait_for_timeout(1000)  # the start and the drawing each have time to raise a sign
    expect(page.locator(".waiting")).to_have_text(["Getting ready…"])
    assert held


def start_endless_training(page, url):
    page.goto(f"{url}/mnist?model=mlp:32&epochs=5000")
    page.get_by_role("button", name="Start", exact=True).click()
    return page.locator(".run-bar .status")


def test_a_cramped_server_shows_places_in_the_queue_and_then_that_it_is_full(new_page):
    with serving([sys.executable, "-c", CRAMPED, "--no-browser", "--port"]) as server:
        first, second, third, fourth = (new_page() for _ in range(4))
        expect(start_endless_training(first, server.url)).to_contain_text("Training", timeout=60_000)
        expect(start_endless_training(second, server.url)).to_contain_text("number 1 in the queue")
        expect(status := start_endless_training(third, server.url)).to_contain_text("number 2 in the queue")
        fourth.goto(server.url)
        expect(fourth.locator(".notice")).to_contain_text("Errorscape is full")

        second.get_by_role("button", name="Stop", exact=True).click()
        expect(status).to_contain_text("number 1 in the queue")
        first.get_by_role("button", name="Stop", exact=True).click()
        first.get_by_role("button", name="Compare", exact=True).click()
        first.get_by_role("button", name="Clear").click()
        expect(status).to_contain_text("Training")


def test_a_short_drop_does_not_lose_a_training_run(server, page):
    wifi = WiFi(server.port)
    start_endless_training(page, wifi.url)
    page.wait_for_function("document.querySelector('progress').value > 0")
    wifi.drop()
    expect(page.locator(".notice")).to_contain_text("connection")
    streamlits_own = page.get_by_test_id("stDialog")
    expect(streamlits_own).to_be_attached()
    expect(streamlits_own).to_be_hidden()
    reached = page.locator("progress").evaluate("(bar) => bar.value")
    wifi.is_up = True
    expect(page.locator(".notice")).to_be_hidden()
    page.wait_for_function(f"document.querySelector('progress').value > {reached}")
    page.get_by_role("button", name="Stop", exact=True).click()


@contextmanager
def nginx(folder, replicas, prefix):
    """The configuration that ships, with other ports."""
    port, text = free_port(), (Path(__file__).parents[2] / "deploy/nginx.conf").read_text("utf-8")
    changes = {
        "listen 8080": f"listen 127.0.0.1:{port}",
        ":8501": f":{replicas[0].port}",
        ":8502": f":{replicas[1].port}",
        "location / ": f"location {prefix}/ ",
    }
    (folder / "nginx.conf").write_text(re.sub("|".join(changes), lambda found: changes[found[0]], text))
    command = [NGINX, "-p", folder, "-c", "nginx.conf"]
    subprocess.run(command, check=True)
    try:
        yield f"http://localhost:{port}{prefix}"
    finally:
        subprocess.run([*command, "-s", "stop"], check=True)


def sockets_open(replica):
    return sum(link.status == "ESTABLISHED" for link in psutil.Process(replica.process.pid).net_connections())


@pytest.mark.parametrize("prefix", ["", "/course/errorscape"])
def test_students_carry_on_when_their_replica_stops_during_a_drag(needs, new_page, tmp_path, prefix):
    needs(NGINX, "This test needs nginx.")
    with ExitStack() as running:
        replicas = [running.enter_context(serving()) for _ in range(2)]
        url, page = running.enter_context(nginx(tmp_path, replicas, prefix)), new_page()
        open_scene(page, url)
        page.wait_for_load_state("networkidle")
        spare, used = sorted(replicas, key=sockets_open)
        assert sockets_open(spare) == 0

        track = eta(page).bounding_box()
        page.mouse.move(track["x"] + 0.5 * track["width"], track["y"] + track["height"] / 2)
        page.mouse.down()
        page.mouse.move(track["x"] + 0.4 * track["width"], track["y"] + track["height"] / 2, steps=5)
        used.process.kill()
        page.mouse.move(track["x"] + 0.3 * track["width"], track["y"] + track["height"] / 2, steps=5)
        page.mouse.up()
        held = page.get_by_label("η step size, typed").input_value()
        expect(page.locator(".run .name")).to_have_text(f"Gradient descent η {held}")
        expect(page.locator(".notice")).to_be_hidden()
        expect(page).to_have_url(re.compile(f"^{url}/\\?.*eta={held}"))

        page.goto(f"{url}/mnist")
        expect(page.get_by_role("button", name="Start", exact=True)).to_be_visible()
        page.get_by_role("link", name="Explorer").click()
        expect(page.locator(".run .name")).to_have_text(f"Gradient descent η {held}")
        expect(page).to_have_url(re.compile(f"^{url}/\\?"))
