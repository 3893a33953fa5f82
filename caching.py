"""Caches that many threads can share without waiting for one another's work."""

import functools
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from threading import Lock
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from cachetools import LRUCache
from cachetools.keys import hashkey

from .pace import compiling

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

__all__ = ["LOADED", "LOADED_FOR_TRAINING", "Shelf", "cached_property", "compiled_once"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    def cached_property(function: Callable) -> functools.cached_property:
        """Python 3.11 locks the whole class, so one scene's slow formula would hold up every other scene."""
        unlocked = functools.cached_property(function)
        unlocked.lock = nullcontext()
        return unlocked


class Shelf:
    """It holds things of roughly known size. When it is full, the least recently used go."""

    def __init__(self, megabytes: float) -> None:
        self._things: LRUCache[Hashable, tuple[Any, float]] = LRUCache(megabytes, lambda kept: kept[1])
        self._lock = Lock()

    def find(self, name: Hashable) -> Any:
        """None if it is not here."""
        with self._lock:
            return self._things.get(name, (None,))[0]

    def keep(self, name: Hashable, thing: Result, megabytes: float) -> Result:
        with self._lock:
            self._things[name] = thing, megabytes
        return thing


# Compiled programs that are ready to run. A hall's sliders would push training's out between two runs.
LOADED, LOADED_FOR_TRAINING = Shelf(megabytes=550), Shelf(megabytes=100)


def compiled_once(
    megabytes: float, key: Callable[..., Hashable] = hashkey, shelf: Shelf = LOADED
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `lru_cache`, but a miss waits for its turn to compile, by when it may be a miss no longer."""

    def decorate(build: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @functools.wraps(build)
        def find(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            name = build, key(*args, **kwargs)
            found: Result | None = shelf.find(name)
            if found is None:
                with compiling():
                    if (found := shelf.find(name)) is None:
                        found = shelf.keep(name, build(*args, **kwargs), megabytes)
            return found

        return find

    return decorate
