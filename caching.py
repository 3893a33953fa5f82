"""Caches that many threads can share without waiting for one another's work."""

import functools
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from threading import Lock
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from .pace import compiling

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

__all__ = ["cached_property", "compiled_once"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    def cached_property(function: Callable) -> functools.cached_property:
        """Python 3.11 locks the whole class, so one scene's slow formula would hold up every other scene."""
        unlocked = functools.cached_property(function)
        unlocked.lock = nullcontext()
        return unlocked


def compiled_once(
    kept: int, key: Callable[..., Hashable] = hashkey
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `lru_cache`, but a miss waits for its turn to compile, by when it may be a miss no longer."""

    def decorate(build: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        programs: LRUCache[Hashable, Result] = LRUCache(kept)
        find_or_build = cached(programs, key, Lock())(build)

        @functools.wraps(build)
        def find(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            with nullcontext() if key(*args, **kwargs) in programs else compiling():
                return find_or_build(*args, **kwargs)

        return find

    return decorate
