"""A hall asks for hundreds of programs, too many to keep ready. Packed, each is a hundredth of its size."""

import zlib
from pickle import PicklingError
from typing import Any

import jax
from jax.experimental.serialize_executable import deserialize_and_load, serialize
from jax.stages import Compiled

from .caching import LOADED, Shelf
from .pace import give_way

PACKED = Shelf(megabytes=100)
PACKED_MEGABYTES, LOADED_MEGABYTES = 0.1, 6
UNPACKING_SECONDS = 0.04  # about a tenth of compiling


class Packed:
    """A program for the CPU. It stays ready while it is in use, and is unpacked again when needed."""

    def __init__(self, compiled: Compiled) -> None:
        self._never_packed = None
        try:
            code, self._inputs, self._outputs = serialize(compiled)
        except (AttributeError, PicklingError):  # it calls back into Python, as `jax.debug.print` does
            self._never_packed = compiled
        else:
            self._code = zlib.compress(code, level=1)
            LOADED.keep(self, compiled, LOADED_MEGABYTES)

    def ready(self) -> Compiled:
        compiled: Any = self._never_packed or LOADED.find(self)
        return compiled or LOADED.keep(self, self._unpacked(), LOADED_MEGABYTES)

    def _unpacked(self) -> Compiled:
        give_way(UNPACKING_SECONDS)
        code, cpu = zlib.decompress(self._code), jax.devices("cpu")[:1]
        return deserialize_and_load(code, self._inputs, self._outputs, backend="cpu", execution_devices=cpu)
