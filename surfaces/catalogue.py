"""The built-in surfaces. The lowest E on each is 0, so that E itself can be drawn on a log axis."""

from collections.abc import Sequence

import jax.numpy as jnp
from jax import Array

from ..settings import setting
from .surface import Domain, Surface, step_sizes_for, surface


@surface("bowl", "Bowl")
class Bowl(Surface):
    """The easy case: the slope is the same in every direction, so the gradient points at the minimum."""

    formula = (r"E = (x^2 + y^2) / 2",)
    domain, start, steps = Domain(-5, 5, -4, 4), (-4.0, 3.0), 200
    racers = ("gd", "momentum:gamma=0.7")
    step_sizes = step_sizes_for(0.1, 0.1, 0.2)
    known_minima = [(0.0, 0.0)]

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return x / 2**0.5, y / 2**0.5


@surface("valley", "Narrow valley")
class Valley(Surface):
    """The steep walls limit η, so plain descent zigzags across the valley and crawls along it."""

    formula = (r"E = (u^2 + \kappa \, v^2) / 2", r"(u, v) = (x, y) \text{ turned by } \theta")
    domain, start, steps = Domain(-9, 3, -7, 4), (-8.0, 0.0), 400
    racers = ("gd", "momentum:gamma=0.75")
    step_sizes = step_sizes_for(0.038, 0.02, 0.2)
    known_minima = [(0.0, 0.0)]

    condition: float = setting(
        50, symbol="κ", name="condition", low=1, high=1e6, slider=(1, 1000), log=True,
        help="Condition number: the curvature across the valley over that along it",
    )  # fmt: skip
    angle: float = setting(
        20, symbol="θ", name="rotation", low=-360, high=360, slider=(-90, 90),
        help="Degrees between the valley and the x axis",
    )  # fmt: skip

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        cos, sin = jnp.cos(jnp.radians(self.angle)), jnp.sin(jnp.radians(self.angle))
        along, across = cos * x + sin * y, cos * y - sin * x
        return along / 2**0.5, across * jnp.sqrt(self.condition / 2)


@surface("rosenbrock", "Rosenbrock's valley")
class Rosenbrock(Surface):
    """The floor is easy to reach and hard to follow, because the valley bends."""

    formula = (r"E = 100 \, (y - x^2)^2 + (1 - x)^2",)
    domain, start, steps = Domain(-2, 2, -1, 3), (-1.2, 1.0), 1000
    racers = ("gd", "momentum:gamma=0.95", "adam")
    step_sizes = step_sizes_for(0.0015, 0.0015, 0.25) | {"nag": 0.0007, "rmsprop": 0.02}
    known_minima = [(1.0, 1.0)]

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return 10 * (y - x**2), 1 - x


@surface("plateau", "Plateau")
class Plateau(Surface):
    """Far from the hollow the gradient all but vanishes: only rules that ignore its size get moving."""

    formula = (r"E = 1 - e^{-(x^2 + 2 y^2) / 2}",)
    domain, start, steps = Domain(-5, 5, -4, 4), (-3.8, 2.0), 300
    racers = ("gd", "rprop", "adam")
    step_sizes = step_sizes_for(0.5, 0.5, 0.1)
    known_minima = [(0.0, 0.0)]

    def error(self, x: Array, y: Array) -> Array:
        return -jnp.expm1(-(x**2 + 2 * y**2) / 2)


@surface("ravine", "Ravine in flat ground")
class Ravine(Surface):
    """An η that is safe in the ravine crawls on the flat, and one that suits the flat leaps the ravine."""

    formula = (r"E = 1 - e^{-4 y^2} + (x^2 + y^2) / 100",)
    domain, start, steps = Domain(-5, 5, -4, 4), (-4.0, 3.2), 400
    racers = ("gd", "gd:eta=1", "rprop")
    step_sizes = step_sizes_for(0.2, 0.1, 0.1)
    known_minima = [(0.0, 0.0)]

    def error(self, x: Array, y: Array) -> Array:
        return -jnp.expm1(-4 * y**2) + (x**2 + y**2) / 100


@surface("saddle", "Saddle")
class Saddle(Surface):
    """The gradient vanishes at the pass between two minima, and a run that comes close lingers there."""

    formula = (r"E = x^2 / 2 + (y^2 - 1)^2 / 4",)
    domain, start, steps = Domain(-2.5, 2.5, -1.9, 1.9), (-2.2, 1e-6), 150
    racers = ("gd", "momentum:gamma=0.7", "rprop")
    step_sizes = step_sizes_for(0.05, 0.1, 0.05)
    known_minima = [(0.0, -1.0), (0.0, 1.0)]

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return x / 2**0.5, (y**2 - 1) / 2


@surface("local-minima", "Shallow local minima")
class LocalMinima(Surface):
    """Plain descent stops in the first dip that it meets, while momentum can coast through."""

    formula = (r"E = (x^2 + y^2) / 10 + (\sin^2 2x + \sin^2 2y) / 3",)
    domain, start, steps = Domain(-5, 5, -4, 4), (-4.1, 2.5), 400
    step_sizes = step_sizes_for(0.06, 0.06, 0.3)

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return x / 10**0.5, y / 10**0.5, jnp.sin(2 * x) / 3**0.5, jnp.sin(2 * y) / 3**0.5


@surface("himmelblau", "Himmelblau")
class Himmelblau(Surface):
    """Four minima are equally good, and the start and the rule decide which one a run finds."""

    formula = (r"E = (x^2 + y - 11)^2 + (x + y^2 - 7)^2",)
    domain, start, steps = Domain(-5, 5, -5, 5), (-0.3, -4.6), 300
    racers = ("gd", "momentum", "adam")
    step_sizes = step_sizes_for(0.005, 0.003, 0.2)

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return x**2 + y - 11, x + y**2 - 7


@surface("beale", "Beale")
class Beale(Surface):
    """Steep corners surround nearly flat valleys, and some of those lead away from the minimum for ever."""

    formula = (r"E = (1.5 - x + x y)^2 + (2.25 - x + x y^2)^2", r"\quad + \, (2.625 - x + x y^3)^2")
    domain, start, steps = Domain(-4.5, 4.5, -4.5, 4.5), (1.0, -2.5), 1000
    racers = ("gd", "momentum", "rprop")
    step_sizes = step_sizes_for(0.002, 0.001, 0.2)
    known_minima = [(3.0, 0.5)]

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        return 1.5 - x + x * y, 2.25 - x + x * y**2, 2.625 - x + x * y**3


@surface("rastrigin", "Rastrigin")
class Rastrigin(Surface):
    """Deep minima cover a bowl, so a gradient says little about where the best one lies."""

    formula = (r"E = 20 + x^2 + y^2 - 10 \cos 2 \pi x - 10 \cos 2 \pi y",)
    domain, start, steps = Domain(-5.12, 5.12, -5.12, 5.12), (3.3, -2.6), 300
    racers = ("gd", "momentum", "adam")
    step_sizes = step_sizes_for(0.002, 0.002, 0.8)

    def residuals(self, x: Array, y: Array) -> Sequence[Array]:
        # 10 − 10 cos 2πx = 20 sin² πx
        return x, y, 20**0.5 * jnp.sin(jnp.pi * x), 20**0.5 * jnp.sin(jnp.pi * y)


@surface("ackley", "Ackley")
class Ackley(Surface):
    """Ripples line a funnel: small steps are trapped by the first one, and large ones skip a few."""

    formula = (
        r"E = 20 + e - 20 \, e^{-0.2 \sqrt{(x^2 + y^2) / 2}}",
        r"\quad - \, e^{(\cos 2 \pi x + \cos 2 \pi y) / 2}",
    )
    domain, start, steps = Domain(-5, 5, -5, 5), (3.3, -2.6), 300
    racers = ("gd", "momentum", "adam")
    step_sizes = step_sizes_for(0.02, 0.02, 0.6)

    def error(self, x: Array, y: Array) -> Array:
        funnel = -20 * jnp.expm1(-0.2 * jnp.sqrt((x**2 + y**2) / 2))
        ripples = -jnp.e * jnp.expm1(-(jnp.sin(jnp.pi * x) ** 2) - jnp.sin(jnp.pi * y) ** 2)
        return funnel + ripples
