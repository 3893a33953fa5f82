"""The η finder: the same short run at many step sizes, and the loss after each."""

import math
from typing import NamedTuple

import jax
import numpy as np

from ...errors import InputError
from ...networks import load_digits
from ...optimizers import PerWeightRule
from ...pace import give_way
from .recipe import Recipe
from .score import compile_examiner
from .steppers import first_weights_and_steppers

ETAS = tuple(float(f"{digit}e{power}") for power in range(-5, 1) for digit in (1, 2, 5))
TRIAL_IMAGES = 12_800
FEWEST_STEPS, MOST_STEPS = 5, 1000
CHUNK_IMAGES = 1024


class EtaTrials(NamedTuple):
    optimizer: str
    steps: int
    etas: tuple[float, ...]
    loss: tuple[float, ...]  # on the validation images; infinite where the numbers overflowed

    @property
    def best(self) -> float:
        return self.etas[int(np.argmin(self.loss))]


def trial_steps(recipe: Recipe) -> int:
    return recipe.steps or min(max(TRIAL_IMAGES // recipe.batch, FEWEST_STEPS), MOST_STEPS)


@jax.enable_x64(False)
def loss_after_trial(recipe: Recipe, eta: float) -> float:
    """The recipe's first rule, from its first weights and on its first batches, with η held constant."""
    if not isinstance(recipe.rule, PerWeightRule):
        raise InputError(f"{recipe.rule.title} has no η: its line search finds the length of each step.")
    if not recipe.validation:
        raise InputError("The η finder scores on the validation images, so it cannot train on them too.")
    rule, left = recipe.rule.adjusted({"eta": eta, "schedule": "constant"}), trial_steps(recipe)
    weights, (stepper,) = first_weights_and_steppers(recipe, recipe.phases[:1])
    stepper.begin(rule, weights, left)
    while left:
        give_way()
        chunk = stepper.take(rule, min(left, math.ceil(CHUNK_IMAGES / recipe.batch)))
        weights, left = chunk.weights, left - len(chunk.losses)
    answers = compile_examiner(recipe.network)(weights, load_digits("validation"))
    return answers.loss if answers.finite else math.inf


def try_etas(recipe: Recipe) -> EtaTrials:
    loss = tuple(loss_after_trial(recipe, eta) for eta in ETAS)
    return EtaTrials(recipe.optimizer, trial_steps(recipe), ETAS, loss)
