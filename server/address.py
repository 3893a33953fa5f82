"""Whether a request comes from the machine that the server runs on."""

from contextvars import ContextVar
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

LOOPBACK = ("localhost", "127.0.0.1", "::1")

asked_from_this_machine = ContextVar("asked_from_this_machine", default=False)


def is_this_machine(connection: HTTPConnection) -> bool:
    """The name counts too, because another site can point a name of its own at this machine."""
    name = urlsplit(f"//{connection.headers.get('host')}").hostname
    return bool(connection.client and connection.client.host in LOOPBACK and name in LOOPBACK)
