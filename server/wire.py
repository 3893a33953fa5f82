"""A reply's bytes: the length of a JSON header, the header, then every array that it refers to."""

from functools import cache
from typing import Any

import numpy as np
from pydantic_core import to_json

ALIGNMENT = 8  # JavaScript's typed arrays must start at a multiple of their item size


@cache
def _name_of(dtype: np.dtype) -> str:
    """NumPy takes longer to spell it than to copy a path."""
    return dtype.name


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % ALIGNMENT)


def encode(reply: dict[str, Any]) -> bytes:
    """Arrays arrive flat, as typed arrays. Outside them, a number that is not finite arrives as null."""
    arrays = bytearray()

    def refer(value: np.ndarray | np.generic) -> Any:
        if value.ndim == 0:
            return value.item()
        if value.dtype in (np.int64, np.uint64, np.bool_):
            value = value.astype(float)
        reference = {"$array": _name_of(value.dtype), "offset": len(arrays), "length": value.size}
        arrays.extend(_padded(value.tobytes(), b"\0"))
        return reference

    header = _padded(to_json(reply, inf_nan_mode="null", fallback=refer), b" ")
    return len(header).to_bytes(ALIGNMENT, "little") + header + arrays
