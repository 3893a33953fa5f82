"""Take one phase's steps, on batches or on the whole set, so that a run can treat both alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...networks import Digits, Weights, load_all_digits, load_digits
from ...networks.initialisation import first_weights, parse_initialisation
from .batches import Batches
from .method import Phase, needs_whole_set
from .recipe import Recipe
from .searches import compile_searches
from .steps import chunk_capacity, compile_program


class Chunk(NamedTuple):
    """Some steps that were taken."""

    losses: np.ndarray  # one before each step
    weights: Weights  # after the last; they live only until the next chunk
    eta: float  # of the last
    images_a_step: float
    stuck: bool = False


class BatchStepper:
    def __init__(self, recipe: Recipe, phase: Phase, digits: Digits, batches: Batches) -> None:
        self._program = compile_program(recipe.network, phase.rule.name, recipe.batch, recipe.images)
        self._factors = np.array(phase.layer_factors, np.float32)
        self._digits, self._batches, self._size = digits, batches, recipe.batch

    def begin(self, rule: Any, weights: Weights, steps: int) -> None:
        self._state = self._program.first_state(rule, weights, steps, self._factors)

    def take(self, rule: Any, at_most: int) -> Chunk:
        rows = np.zeros((chunk_capacity(self._size), self._size), np.int32)
        count = min(at_most, len(rows))
        rows[:count] = self._batches.deal(count)
        self._state, losses = self._program.take_steps(rule, self._state, self._digits, rows, count)
        return Chunk(np.asarray(losses)[:count], self._state.weights, float(self._state.eta), self._size)


class SearchStepper:
    def __init__(self, recipe: Recipe, phase: Phase, digits: Digits) -> None:
        self._program = compile_searches(recipe.network, phase.rule.name, recipe.images)
        self._digits = digits

    def begin(self, rule: Any, weights: Weights, steps: int) -> None:
        self._state = self._program.first_state(rule, weights, self._digits)

    def take(self, rule: Any, at_most: int) -> Chunk:
        self._state, (loss, alpha, passes, stuck) = self._program.search(rule, self._state, self._digits)
        images = float(passes) * len(self._digits.labels)
        return Chunk(np.array([loss]), self._state.weights, float(alpha), images, bool(stuck))


Stepper = BatchStepper | SearchStepper


def training_digits(recipe: Recipe) -> Digits:
    return load_digits("training") if recipe.validation else load_all_digits()


def first_weights_and_steppers(recipe: Recipe, phases: Sequence[Phase]) -> tuple[Weights, list[Stepper]]:
    """This compiles. The steppers draw on one stream of batches."""
    digits = training_digits(recipe)
    # Two streams, so that every network sees the same batches for a seed.
    for_weights, for_batches = np.random.default_rng(recipe.seed).spawn(2)
    batches = Batches(np.asarray(digits.labels), recipe.batch, for_batches, recipe.shuffle)
    return first_weights(recipe.network, parse_initialisation(recipe.init), for_weights), [
        SearchStepper(recipe, phase, digits)
        if needs_whole_set(phase.rule)
        else BatchStepper(recipe, phase, digits, batches)
        for phase in phases
    ]
