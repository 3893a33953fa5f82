import json
from contextlib import ExitStack

import numpy as np
import pytest
from websockets.sync.client import connect

from errorscape.server.answering import answer


def decode(data):
    length = int.from_bytes(data[:8], "little")

    def revive(value):
        if "$array" not in value:
            return value
        offset = 8 + length + value["offset"]
        assert offset % 8 == 0
        return np.frombuffer(data, value["$array"], value["length"], offset)

    return json.loads(data[8 : 8 + length], object_hook=revive, parse_constant=pytest.fail)


@pytest.fixture(scope="session")
def ask():
    """Sends the socket's handler one request, given as its fields or as raw text, and decodes the reply."""
    return lambda name=None, text=None, **body: decode(answer(text or json.dumps({"ask": name, **body})))


class Live:
    """The live socket of a real server."""

    def __init__(self, socket):
        self.socket = socket

    def reply(self):
        while isinstance(message := self.socket.recv(60), str):
            pass
        return decode(message)

    def ask(self, name, **body):
        self.socket.send(json.dumps({"ask": name, **body}))
        return self.reply()

    def is_served(self):
        scene = {"surface": "bowl", "start": [4, -2], "steps": 1, "optimizers": ["gd:eta=0.25"]}
        return self.ask("draw", scene=scene)["runs"][0]["path"].tolist() == [4, -2, 3, -1.5]


@pytest.fixture
def live():
    """Opens a server's live socket, as some browser, until the test ends."""
    with ExitStack() as sockets:

        def open_socket(server, browser="", **options):
            address = f"ws://localhost:{server.port}/errorscape/live?browser={browser}"
            return Live(
                sockets.enter_context(
                    connect(address, proxy=None, close_timeout=0.1, max_size=None, **options)
                )
            )

        yield open_socket
