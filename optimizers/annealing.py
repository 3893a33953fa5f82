"""Simulated annealing."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .exploring import Finding, GlobalRule, Sample, Turn, sample, share_of_domain
from .leaps import leap, leap_formula
from .problem import Problem
from .rule import rule
from .tracing import either


class Walker(NamedTuple):
    at: Sample
    scale: Array  # s, which gives T the units of E
    cycle: Array


@rule("annealing", "Simulated annealing")
class Annealing(GlobalRule):
    """Leap at random, and accept a rise less often as the temperature falls. Once frozen, reheat."""

    formula = (
        *leap_formula(r"\ell^u"),
        r"\text{accept with probability } \min(1, e^{-\Delta E / T}), \quad T = h \, s \, c^\phi",
        r"\text{first half: } k \text{ coolings, each } \phi: 0 \to 1, \; \ell = r^\phi",
        r"\text{then from the best point: } \phi: 1/2 \to 1, \; \ell = r",
        r"s \text{ is the first rise, then } 0.8 \, s \text{ after a smaller one, else } 1.1 \, s",
    )
    worked = (
        r"\Delta E = $trial_error - $walker_error = $rise",
        r"p = \min(1, e^{-\Delta E / $temperature}) = $chance",
    )
    cost = "One E; O(n) time and memory"
    convention = "Metropolis's test, with T free of E's units. SciPy's `dual_annealing` uses Tsallis's."

    heat: float = setting(
        3, symbol="h", name="heat", low=1e-6, high=1e6, slider=(1e-3, 100), log=True,
        help="The temperature after reheating, as a multiple of a typical rise of E",
    )  # fmt: skip
    cooling: float = setting(
        0.01, symbol="c", name="cooling", low=1e-30, slider=(1e-6, 1), log=True,
        help="Share of the heat that is left when it counts as frozen",
    )  # fmt: skip
    cycles: float = setting(
        6, symbol="k", name="cycles", kind="whole", low=1, high=1000, slider=(1, 50),
        help="Coolings in the first half of the run",
    )  # fmt: skip
    shortest: float = share_of_domain(1e-3, "r", "shortest leap", "The least scale of a leap", advanced=True)

    def prepare(self, problem: Problem, start: Sample) -> Walker:
        zero = jnp.zeros_like(start.error)
        return Walker(start, zero, zero)

    def explore(self, problem: Problem, walker: Walker, turn: Turn) -> tuple[Finding, Walker]:
        is_last = turn.progress >= 0.5
        coolings = jnp.minimum(2 * turn.progress, 1) * self.cycles
        cycle = jnp.floor(coolings)
        phase = jnp.where(is_last, turn.progress, coolings - cycle)
        reheated = cycle > walker.cycle
        here = either(reheated & is_last, turn.best, walker.at)

        log_shortest = jnp.log(self.shortest) * jnp.where(is_last, 1, phase)
        trial = sample(problem, leap(problem, here.w, log_shortest, turn.dice))
        rise = trial.error - here.error
        rises = (rise > 0) & jnp.isfinite(rise)
        scale = jnp.where(rises & (walker.scale == 0), rise, walker.scale)
        temperature = self.heat * scale * jnp.exp(phase * jnp.log(self.cooling))
        chance = jnp.where(trial.error <= here.error, 1, jnp.exp(-rise / temperature))
        accepted = turn.dice.uniform() < chance

        notes = {
            "walker": here.w, "walker_error": here.error, "trial": trial.w, "trial_error": trial.error,
            "rise": rise, "temperature": temperature, "chance": chance, "accepted": accepted,
            "reheated": reheated,
        }  # fmt: skip
        # These factors balance where about three rises in ten are smaller than s.
        scale *= jnp.where(rises, jnp.where(rise < scale, 0.8, 1.1), 1)
        return Finding(trial, 1, notes), Walker(either(accepted, trial, here), scale, cycle)
