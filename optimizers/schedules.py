"""Step sizes that change over time."""

from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array

from ..settings import adjustable, choice, setting
from .rule import Clock, GradientRule

SCHEDULE_FORMULAS = {
    "constant": r"\eta(t) = \eta",
    "step": r"\eta(t) = \eta \, d^{\lfloor s t / T \rfloor}",
    "exponential": r"\eta(t) = \eta \, d^{s t / T}",
    "cosine": r"\eta(t) = \eta \, (1 + \cos (\pi t / T)) / 2",
    "adaptive": r"\eta \leftarrow u \eta \text{ if } E \text{ falls, else } c \eta"
    r"\text{ (a race also undoes it and restarts)}",
}
SCHEDULES = tuple(SCHEDULE_FORMULAS)

_DECAYING = {"only_with": ("schedule", ("step", "exponential")), "advanced": True}
_ADAPTING = {"only_with": ("schedule", ("adaptive",)), "advanced": True}


def step_size(default: float, name: str = "step size", help: str = "How far each step goes") -> Any:
    return setting(
        default, symbol="η", name=name, low=1e-30, high=1e30, slider=(1e-5, 10), log=True, help=help
    )


class Trend(NamedTuple):
    """What the adaptive schedule remembers."""

    gain: Array
    last_error: Array

    @classmethod
    def unknown(cls) -> "Trend":
        return cls(jnp.ones(()), jnp.full((), jnp.nan))

    def after_a_rise(self) -> "Trend":
        return Trend(self.gain, jnp.full_like(self.last_error, -jnp.inf))


@adjustable
class Scheduled(GradientRule):
    """A rule with a step size η, which may follow a schedule over the run's T steps."""

    eta: float = step_size(0.1)
    schedule: float = choice(
        "constant", SCHEDULES, name="schedule", help="How η changes over the run", advanced=True
    )
    decay: float = setting(
        0.5, symbol="d", name="decay", low=0.001, high=1, help="Share of η left after each stage", **_DECAYING
    )
    stages: float = setting(
        4, symbol="s", name="stages", kind="whole", low=1, high=1000, slider=(1, 20),
        help="Equal stages in the run", **_DECAYING,
    )  # fmt: skip
    boost: float = setting(
        1.05, symbol="u", name="boost", low=1, high=2, help="Factor on η after E fell", **_ADAPTING
    )
    cut: float = setting(
        0.5, symbol="c", name="cut", low=0.01, high=1, help="Factor on η after E rose", **_ADAPTING
    )

    def follows(self, schedule: str) -> Any:
        return self.schedule == SCHEDULES.index(schedule)

    @property
    def reused_evaluations(self) -> Any:
        return self.follows("adaptive")

    def eta_now(self, clock: Clock, error: Array, trend: Trend) -> tuple[Array, Trend]:
        # An E that is level to the last digit counts as falling: that is the flattest plateau of all.
        fell, rose = error <= trend.last_error, error > trend.last_error
        gain = trend.gain * jnp.where(fell, self.boost, jnp.where(rose, self.cut, 1))
        gain = jnp.where(self.follows("adaptive"), jnp.minimum(gain, 1e30), 1)
        # Each factor is exactly 1 under the other schedules, which also makes it quick to work out.
        stage = self.stages * clock.step / clock.steps
        decays = jnp.where(self.follows("step"), jnp.floor(stage), self.follows("exponential") * stage)
        angle = self.follows("cosine") * jnp.pi * clock.step / clock.steps
        share = gain * self.decay**decays * (1 + jnp.cos(angle)) / 2
        return self.eta * share, Trend(gain, error)
