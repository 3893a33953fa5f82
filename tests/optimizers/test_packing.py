import gc

import jax
import numpy as np
import pytest
from cachetools import LRUCache

from errorscape import basin_map, caching, race


def executables():
    gc.collect()
    return len(jax.devices("cpu")[0].client.live_executables())


@pytest.mark.parametrize(
    "run",
    [
        lambda: race("rosenbrock", "adam")[0].path,
        lambda: race("xor-net", "gd:batch=2")[0].path,
        lambda: basin_map("himmelblau", "momentum", size=16).steps,
    ],
    ids=["on a tape", "compiled in", "a map"],
)
def test_a_loop_that_was_packed_away_gives_the_same_digits_without_compiling(run, compilations, monkeypatch):
    monkeypatch.setattr(caching.LOADED, "_things", loaded := LRUCache(100))
    expected, before = run(), executables()
    loops = [name for name in loaded if not isinstance(name, tuple)]
    for loop in loops:
        del loaded[loop]
    assert before - executables() == len(loops) > 0

    compilations.clear()
    np.testing.assert_array_equal(run(), expected)
    assert not compilations
