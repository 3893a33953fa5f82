"""A small network's error over its training rows, and the derivatives that the rules ask for.

Everything is summed block by block, so the memory for working it out does not grow with the rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from .losses import cross_entropy
from .small_network import SmallNetwork

LOSSES = {"cross-entropy": "Cross-entropy", "squared": "Squared error"}
BLOCK_ROWS = 512
DIRECTIONS_AT_ONCE = 16  # of the Hessian's rows


class Blocks(NamedTuple):
    """Rows in blocks of equal size. Those that only fill up the last block have no share in E."""

    x: Any
    wanted: Any  # outputs
    share: Any

    @classmethod
    def of(cls, x: np.ndarray, wanted: np.ndarray) -> "Blocks":
        count = -(-len(x) // BLOCK_ROWS)

        def in_blocks(rows: np.ndarray) -> Array:
            padding = np.zeros((-len(x) % count, *rows.shape[1:]))
            return jax.device_put(np.concatenate([rows, padding]).reshape(count, -1, *rows.shape[1:]))

        return cls(in_blocks(x), in_blocks(wanted), in_blocks(np.full(len(x), 1 / len(x))))

    def total(self, of_block: Callable[["Blocks"], Any]) -> Any:
        first = jax.tree.map(lambda rows: rows[0], self)
        if len(self.x) == 1:
            return of_block(first)

        def add(so_far: Any, block: Blocks) -> tuple[Any, None]:
            return jax.tree.map(jnp.add, so_far, jax.checkpoint(of_block)(block)), None

        return lax.scan(add, jax.tree.map(jnp.zeros_like, jax.eval_shape(of_block, first)), self)[0]


@dataclass(frozen=True)
class Objective:
    """E is the mean over the rows of the cross-entropy, or of the outputs' summed squared errors."""

    network: SmallNetwork
    loss: str

    def error(self, blocks: Blocks, w: Array) -> Array:
        return blocks.total(partial(self._block_error, w))

    def residuals(self, blocks: Blocks, w: Array) -> Array:
        """Their squares add up to the squared error."""
        return self._residuals(w, blocks).ravel()

    def jacobian(self, rows: Blocks, w: Array) -> Array:
        """Of one block's residuals. Back-propagating each row on its own is n times less work than jacfwd."""
        return jax.vmap(jax.jacrev(self._residuals), (None, 0))(w, rows).reshape(-1, len(w))

    def normal_matrix(self, blocks: Blocks, w: Array) -> Array:
        """JᵀJ."""

        def of_block(block: Blocks) -> Array:
            jacobian = self.jacobian(block, w)
            return jacobian.T @ jacobian

        return blocks.total(of_block)

    def _residuals(self, w: Array, rows: Blocks) -> Array:
        return jnp.sqrt(rows.share)[..., None] * (self.network.answers(w, rows.x) - rows.wanted)

    def _block_error(self, w: Array, block: Blocks) -> Array:
        scores = self.network.answers(w, block.x)
        if self.loss == "squared":
            each = ((scores - block.wanted) ** 2).sum(axis=-1)
        elif self.network.outputs == 1:
            each = -jax.nn.log_sigmoid(scores * block.wanted)[:, 0]  # two classes, wanted as −1 and 1
        else:
            each = jax.vmap(cross_entropy)(scores, block.wanted.argmax(axis=-1))
        return (block.share * each).sum()


def hessian_rows(error: Callable[[Array], Array], w: Array, keep: Callable[[Array, Array], Array]) -> Array:
    """`keep(row, i)` for each row of the Hessian. All at once would take n copies of each activation."""

    def row(i: Array) -> Array:
        return keep(jax.jvp(jax.grad(error), (w,), (jax.nn.one_hot(i, len(w), dtype=w.dtype),))[1], i)

    # A last batch of another size would be compiled on its own, so it is filled up.
    padded = jnp.arange(len(w) + -len(w) % DIRECTIONS_AT_ONCE)
    return lax.map(row, padded, batch_size=DIRECTIONS_AT_ONCE)[: len(w)]
