"""A genetic algorithm whose genes are the weights themselves."""

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .chance import Dice
from .exploring import Finding, GlobalRule, Sample, Turn, anywhere, sample_rows, share_of_domain
from .leaps import LEAP_AXES, LEAP_FORMULA, leap
from .problem import Problem
from .rule import rule
from .tracing import either

MAX_POPULATION = 100


@rule("genetic", "Genetic algorithm")
class Genetic(GlobalRule):
    """Breed a population: the fitter become parents, children mix and mutate, and the best is kept."""

    formula = (LEAP_FORMULA, LEAP_AXES)
    worked = (r"\text{lowest } E: $error \to $lowest",)
    cost = "One E for each child; O(Pn) time and memory"
    convention = "Real-coded. SciPy's `differential_evolution` mutates by differences between members."

    population: float = setting(
        40, symbol="P", name="population", kind="whole", low=4, high=MAX_POPULATION, help="Members"
    )
    mutation: float = setting(0.5, symbol="p", name="mutation", help="Share of the children that leap")
    shortest: float = share_of_domain(1e-3, "r", "shortest leap", "The smallest scale of a leap")

    def prepare(self, problem: Problem, start: Sample) -> Sample:
        return start.padded(MAX_POPULATION).with_row(0, start)

    def select(self, members: Sample, dice: Dice) -> Array:
        a, b = members.row(dice.below(self.population)), members.row(dice.below(self.population))
        return either(a.error <= b.error, a.w, b.w)

    def explore(self, problem: Problem, members: Sample, turn: Turn) -> tuple[Finding, Sample]:
        def child(row: Array) -> Array:
            dice = turn.dice.fork(row)
            mother, father = self.select(members, dice), self.select(members, dice)
            w = problem.clip(mother + (2 * dice.uniform(len(mother)) - 0.5) * (father - mother))
            w = either(dice.uniform() < self.mutation, leap(problem, w, self.shortest, dice), w)
            return either(turn.step == 0, anywhere(problem, dice), w)

        count = jnp.minimum(self.population - 1, turn.left)
        bred = sample_rows(problem, members.with_row(0, members.lowest()), 1, count + 1, child)
        return Finding(bred.lowest(), count, {"members": bred.w, "lowest": bred.error.min()}), bred
