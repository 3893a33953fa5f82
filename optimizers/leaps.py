"""The random move of annealing and of genetic mutation."""

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from .chance import Dice
from .problem import Problem

LEAP_FORMULA = r"\text{leap: } \Delta w_i = r^u v_i D_i, \; u \sim U(0, 1), \; v_i \sim U(-1, 1)"
LEAP_AXES = r"\text{half the leaps move one weight only; a wall stops them}"


def leap(problem: Problem, w: Array, shortest: ArrayLike, dice: Dice) -> Array:
    """Every magnitude from `shortest` to the whole domain is as likely, since no one knows the right one."""
    size = jnp.exp(jnp.log(shortest) * dice.uniform())
    moves = (dice.uniform() < 0.5) | (jnp.arange(len(w)) == dice.below(len(w)))
    return problem.clip(w + moves * size * problem.extent * (2 * dice.uniform(len(w)) - 1))
