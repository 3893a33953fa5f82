"""Caches that many threads can share without waiting for one another's work."""

import functools
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

from cachetools import LRUCache
from cachetools.keys import hashkey

from .pace import compiling

MAX_PROGRAM_MEGABYTES = 600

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


class Kept(NamedTuple):
    program: Any
    megabytes: float


_programs: LRUCache[Hashable, Kept] = LRUCache(MAX_PROGRAM_MEGABYTES, lambda kept: kept.megabytes)
_lock = Lock()


def _recall(name: Hashable) -> Kept | None:
    with _lock:
        return _programs.get(name)


def _keep(name: Hashable, kept: Kept) -> Kept:
    with _lock:
        return _programs.setdefault(name, kept)


def compiled_once(
    megabytes: float, key: Callable[..., Hashable] = hashkey
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep what a function compiles, which takes about so many `megabytes`, with all other programs.

    A miss waits for its turn to compile, by when it may be a miss no longer.
    """

    def decorate(build: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @functools.wraps(build)
        def find(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            name = build, key(*args, **kwargs)
            if (kept := _recall(name)) is None:
                with compiling():
                    if (kept := _recall(name)) is None:
                        kept = _keep(name, Kept(build(*args, **kwargs), megabytes))
            return kept.program  # type: ignore[no-any-return]

        return find

    return decorate
