"""Spell out a function of tiny vectors and matrices as arithmetic on their entries, one by one.

`vmap` over such a function gives arrays like (lanes, 2, 2), whose short inner loops keep XLA from using
SIMD instructions. Spelled out first, it gives plain rows of lanes, and runs several times faster.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.extend.core import ClosedJaxpr, JaxprEqn
from jax.typing import ArrayLike

from .interpreting import interpret

_FOLDS = {
    "reduce_and": jnp.logical_and,
    "reduce_or": jnp.logical_or,
    "reduce_sum": jnp.add,
    "reduce_max": jnp.maximum,
    "reduce_min": jnp.minimum,
}


def entrywise(function: Callable[..., Array]) -> Callable[..., Array]:
    """The same function from scalars to a scalar, with no array in between."""

    def spelled_out(*scalars: ArrayLike) -> Array:
        entries = _Entries()
        (result,) = entries.evaluate(jax.make_jaxpr(function)(*scalars), *map(entries.split, scalars))
        return entries.scalars[int(result)]

    return spelled_out


class _Entries:
    """An array is stood in for by its entries' places in a list of scalars, which NumPy can rearrange."""

    def __init__(self) -> None:
        self.scalars: list[Any] = []

    def keep(self, scalar: ArrayLike) -> int:
        self.scalars.append(scalar)
        return len(self.scalars) - 1

    def split(self, array: Any) -> np.ndarray:
        entries = array.ravel() if np.ndim(array) else [array]
        return np.reshape([self.keep(entry) for entry in entries], np.shape(array))

    def evaluate(self, program: ClosedJaxpr, *arguments: np.ndarray) -> list[np.ndarray]:
        return interpret(
            program, arguments, lambda line, places: map(np.asarray, self.apply(line, *places)), self.split
        )

    def apply(self, line: JaxprEqn, *places: np.ndarray) -> list[np.ndarray]:
        name, options = line.primitive.name, line.params
        shape = line.outvars[0].aval.shape  # type: ignore[attr-defined]
        match name:
            case "jit":
                return self.evaluate(options["jaxpr"], *places)
            case "iota":
                return [self.split(np.indices(shape, options["dtype"])[options["dimension"]])]
            case "reshape" | "squeeze":
                return [places[0].reshape(shape)]
            case "broadcast_in_dim":
                new_axes = tuple(set(range(len(shape))) - set(options["broadcast_dimensions"]))
                return [np.broadcast_to(np.expand_dims(places[0], new_axes), shape)]
            case "slice":
                return [places[0][tuple(map(slice, options["start_indices"], options["limit_indices"]))]]
            case "concatenate":
                return [np.concatenate(places, options["dimension"])]
            case "stack":
                return [np.stack(places, options["axis"])]
            case "unstack":
                return list(np.moveaxis(places[0], options["axis"], 0))
            case _ if name in _FOLDS:
                terms = np.moveaxis(places[0], options["axes"], range(len(options["axes"]))).reshape(
                    -1, *shape
                )
                return [self.each(lambda *entries: reduce(_FOLDS[name], entries), *terms)]
            case _:
                return [self.each(lambda *entries: line.primitive.bind(*entries, **options), *places)]

    def each(self, operation: Callable[..., Any], *places: np.ndarray) -> np.ndarray:
        def one(*place: int) -> int:
            return self.keep(operation(*(self.scalars[index] for index in place)))

        return np.vectorize(one, otypes=[int])(*places)
