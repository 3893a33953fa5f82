"""A genetic algorithm whose genes are the weights themselves."""

import jax.numpy as jnp
from jax import Array, lax

from ..settings import setting
from .chance import Dice
from .exploring import Finding, GlobalRule, Sample, Turn, anywhere, sample, share_of_domain
from .leaps import leap, leap_formula
from .problem import Problem
from .rule import rule
from .tracing import either

MAX_POPULATION = 100
RIVALS = 4


@rule("genetic", "Genetic algorithm")
class Genetic(GlobalRule):
    """Breed a population. A child replaces only a worse member like itself, so elite and variety survive."""

    formula = (
        r"\text{parents } a, b \text{: each the better of two random members}",
        r"\text{child: } a \text{ with one weight of } b \text{, or as often}",
        r"a_i + \beta_i (b_i - a_i), \quad \beta_i \sim U(-1/2, 3/2)",
        r"\text{with probability } p \text{ it mutates by a leap}",
        *leap_formula("r^u"),
        rf"\text{{it replaces the nearest of {RIVALS} random members, unless it is worse}}",
    )
    worked = (r"\text{lowest } E: $error \to $lowest, \quad \text{children kept: } $kept",)
    cost = "One E for each of P children; O(Pn) time and memory"
    convention = (
        "Real-coded, with tournaments, blend crossover and crowding. The first generation is random. "
        "SciPy's `differential_evolution` mutates by differences between members instead."
    )

    population: float = setting(
        40, symbol="P", name="population", kind="whole", low=4, high=MAX_POPULATION,
        help="Members, and children in each generation",
    )  # fmt: skip
    mutation: float = setting(0.6, symbol="p", name="mutation", help="Share of the children that mutate")
    shortest: float = share_of_domain(1e-3, "r", "shortest leap", "The least scale of a leap", advanced=True)

    def prepare(self, problem: Problem, start: Sample) -> Sample:
        return start.padded(MAX_POPULATION).with_row(0, start)

    def select(self, members: Sample, dice: Dice) -> Array:
        one, other = members.row(dice.below(self.population)), members.row(dice.below(self.population))
        return either(one.error <= other.error, one.w, other.w)

    def breed(self, problem: Problem, members: Sample, dice: Dice) -> Array:
        a, b = self.select(members, dice), self.select(members, dice)
        swapped = jnp.where(jnp.arange(len(a)) == dice.below(len(a)), b, a)
        blended = problem.clip(a + (2 * dice.uniform(len(a)) - 0.5) * (b - a))
        child = either(dice.uniform() < 0.5, swapped, blended)
        return either(
            dice.uniform() < self.mutation, leap(problem, child, jnp.log(self.shortest), dice), child
        )

    def rival(self, problem: Problem, members: Sample, child: Array, dice: Dice) -> Array:
        rows = (dice.uniform(RIVALS) * self.population).astype(int)
        return rows[(((members.w[rows] - child) / problem.extent) ** 2).sum(axis=1).argmin()]

    def explore(self, problem: Problem, members: Sample, turn: Turn) -> tuple[Finding, Sample]:
        is_first = turn.step == 0

        def birth(index: Array, state: tuple[Sample, Array]) -> tuple[Sample, Array]:
            (members, kept), dice = state, turn.dice.fork(index)
            w = either(is_first, anywhere(problem, dice), self.breed(problem, members, dice))
            child, row = (
                sample(problem, w),
                either(is_first, index + 1, self.rival(problem, members, w, dice)),
            )
            survives = child.error <= members.row(row).error
            return members.with_row(row, either(survives, child, members.row(row))), kept + survives

        # The start is a member of the first generation already.
        births = jnp.minimum(self.population - is_first, turn.left).astype(int)
        members, kept = lax.fori_loop(0, births, birth, (members, jnp.zeros((), int)))
        best = members.lowest()
        return Finding(best, births, {"members": members.w, "lowest": best.error, "kept": kept}), members
