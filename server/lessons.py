"""What the lessons page asks of the socket."""

from collections.abc import Callable
from typing import Any

HANDLERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {}
