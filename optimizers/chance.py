"""Random numbers inside a compiled loop. Each is a hash of the seed and its place in the run."""

import math

import jax.numpy as jnp
from jax import Array
from jax.scipy.special import ndtri
from jax.typing import ArrayLike

MAX_SEED = 2**32 - 1


def _hash(state: Array, label: ArrayLike) -> Array:
    """MurmurHash3's finaliser. `jax.random` would cost more than the rest of a step on two weights."""
    x = state + jnp.asarray(label).astype(jnp.uint32) * jnp.uint32(0x9E3779B9)
    x = (x ^ (x >> 16)) * jnp.uint32(0x85EBCA6B)
    x = (x ^ (x >> 13)) * jnp.uint32(0xC2B2AE35)
    return x ^ (x >> 16)


class Dice:
    """Each call gives new numbers. A loop's body is traced only once, so it takes a `fork` for each turn."""

    def __init__(self, seed: ArrayLike) -> None:
        self._state = _hash(jnp.asarray(seed).astype(jnp.uint32), 1)
        self._throws = 0

    def _throw(self) -> Array:
        self._throws += 1
        return _hash(self._state, self._throws)

    def fork(self, turn: ArrayLike) -> "Dice":
        return Dice(_hash(self._throw(), turn))

    def uniform(self, *shape: int) -> Array:
        """Strictly between 0 and 1, even in float32."""
        bits = _hash(self._throw(), jnp.arange(math.prod(shape)).reshape(shape))
        return ((bits >> 9).astype(float) + 0.5) / 2**23

    def normal(self, *shape: int) -> Array:
        return ndtri(self.uniform(*shape))

    def below(self, count: ArrayLike) -> Array:
        """One of 0, 1, …, count − 1."""
        return (self.uniform() * count).astype(int)
