"""A reply's bytes: the length of a JSON header, the header, then every array that it refers to."""

from functools import cache
from typing import Any

import numpy as np
from pydantic_core import to_json

ALIGNMENT = 8  # JavaScript's typed arrays must start at a multiple of their item size
_NOT_IN_JAVASCRIPT = set(map(np.dtype, (np.int64, np.uint64, np.bool_)))


@cache
def _name_of(dtype: np.dtype) -> str:
    """NumPy takes longer to spell it than to copy a path."""
    return dtype.name


def encode(reply: dict[str, Any]) -> bytes:
    """Arrays arrive flat, as typed arrays. Outside them, a number that is not finite arrives as null."""
    pieces: list[Any] = []
    size = 0

    def refer(value: np.ndarray | np.generic) -> Any:
        nonlocal size
        if value.ndim == 0:
            return value.item()
        if value.dtype in _NOT_IN_JAVASCRIPT:
            value = value.astype(float)
        offset, padding = size, -value.nbytes % ALIGNMENT
        pieces.extend((value.ravel(), bytes(padding)))
        size += value.nbytes + padding
        return {"$array": _name_of(value.dtype), "offset": offset, "length": value.size}

    header = to_json(reply, inf_nan_mode="null", fallback=refer)
    header += b" " * (-len(header) % ALIGNMENT)
    return b"".join([len(header).to_bytes(ALIGNMENT, "little"), header, *pieces])
