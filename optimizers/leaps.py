"""The random move of annealing and of genetic mutation."""

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from .chance import Dice
from .problem import Problem


def leap_formula(shortest: str) -> tuple[str, ...]:
    return (
        rf"\text{{leap: }} \Delta w_i = {shortest} v_i D_i, \quad u \sim U(0, 1), \; v_i \sim U(-1, 1)",
        r"\text{half the leaps move one weight only, and a wall stops them}",
    )


def leap(problem: Problem, w: Array, log_shortest: ArrayLike, dice: Dice) -> Array:
    """Every magnitude from the shortest to the whole domain is as likely, as no one knows the right one."""
    size = jnp.exp(log_shortest * dice.uniform())
    moves = (dice.uniform() < 0.5) | (jnp.arange(len(w)) == dice.below(len(w)))
    return problem.clip(w + moves * size * problem.extent * (2 * dice.uniform(len(w)) - 1))
