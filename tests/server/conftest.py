import json

import numpy as np
import pytest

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
