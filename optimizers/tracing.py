"""Stand-ins for `if` and `list.append` inside a compiled loop, where every shape is fixed."""

from typing import TypeVar

import jax
import jax.numpy as jnp
from jax import Array

Tree = TypeVar("Tree")

LOG_LENGTH = 12


def either(condition: Array, if_true: Tree, if_false: Tree) -> Tree:
    return jax.tree.map(lambda a, b: jnp.where(condition, a, b), if_true, if_false)


def new_log(like: Array) -> Array:
    """Room for the first few entries, with NaN where there is none yet."""
    return jnp.full((LOG_LENGTH, *like.shape), jnp.nan, like.dtype)


def logged(log: Array, index: Array, entry: Array) -> Array:
    slots = jnp.arange(LOG_LENGTH).reshape(-1, *[1] * entry.ndim)
    return jnp.where(slots == index, entry, log)
