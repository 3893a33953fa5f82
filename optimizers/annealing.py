"""Simulated annealing."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .exploring import Finding, GlobalRule, Sample, Turn, sample, share_of_domain
from .leaps import LEAP_AXES, LEAP_FORMULA, leap
from .problem import Problem
from .rule import rule
from .tracing import either


class Walker(NamedTuple):
    at: Sample
    rise: Array  # the typical rise of a leap, which gives T the units of E
    heated: Array  # the run's progress at the last reheating
    idle: Array  # leaps since the last one was accepted


@rule("annealing", "Simulated annealing")
class Annealing(GlobalRule):
    """Leap at random, and accept a rise less and less often as the temperature falls."""

    formula = (
        LEAP_FORMULA,
        LEAP_AXES,
        r"\text{accept with probability } \min(1, e^{-\Delta E / T})",
    )
    worked = (
        r"\Delta E = $trial_error - $walker_error = $rise",
        r"p = \min(1, e^{-\Delta E / $temperature}) = $chance",
    )
    cost = "One E; O(n) time and memory"
    convention = "Metropolis's test. SciPy's `dual_annealing` uses Tsallis's, with T in fixed units."

    heat: float = setting(1, symbol="h", name="heat", low=1e-6, high=1e3, log=True, help="First T")
    cooling: float = setting(1e-3, symbol="c", name="cooling", low=1e-300, log=True, help="Share of T left")
    patience: float = setting(100, symbol="k", name="patience", kind="whole", low=1, high=1e6, help="Frozen")
    shortest: float = share_of_domain(1e-3, "r", "shortest leap", "The smallest scale of a leap")

    def prepare(self, problem: Problem, start: Sample) -> Walker:
        zero = jnp.zeros_like(start.error)
        return Walker(start, zero, zero, zero)

    def explore(self, problem: Problem, walker: Walker, turn: Turn) -> tuple[Finding, Walker]:
        frozen = walker.idle >= self.patience
        heated = jnp.where(frozen, turn.progress, walker.heated)
        temperature = self.heat * walker.rise * self.cooling ** (turn.progress - heated)
        trial = sample(problem, leap(problem, walker.at.w, self.shortest, turn.dice))
        rise = trial.error - walker.at.error
        chance = jnp.where(trial.error <= walker.at.error, 1, jnp.exp(-rise / temperature))
        accepted = turn.dice.uniform() < chance
        typical = jnp.where(
            walker.rise > 0, walker.rise * jnp.where(rise > walker.rise, 1.05, 1 / 1.05), rise
        )
        typical = jnp.where((rise > 0) & jnp.isfinite(rise), typical, walker.rise)
        notes = {
            "walker": walker.at.w, "walker_error": walker.at.error, "trial": trial.w,
            "trial_error": trial.error, "rise": rise, "temperature": temperature, "chance": chance,
            "accepted": accepted, "reheated": frozen,
        }  # fmt: skip
        idle = jnp.where(accepted | frozen, 0, walker.idle + 1)
        return Finding(trial, 1, notes), Walker(either(accepted, trial, walker.at), typical, heated, idle)
