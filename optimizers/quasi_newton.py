"""Variable-metric rules: learn M ≈ H⁻¹ from each step s, and the change y of the gradient over it."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array, lax

from ..settings import adjustable, setting
from .linear import dot
from .newton import FAMILY
from .problem import Point
from .rule import Step, rule
from .searching import RESTART_FORMULA, SEARCH_FORMULA, SEARCH_WORKED, Searching, slope_left
from .tracing import either

MAX_PAIRS = 20

_DIRECTION = r"d = -M g, \quad s = \Delta w, \quad y = \Delta g"
_FIRST_ESTIMATE = (
    r"M \text{ starts as } \frac{s^\top y}{y^\top y} I \text{, and learns only if } s^\top y > 0"
)


class Estimate(NamedTuple):
    inverse: Array  # M
    has_learned: Array


@adjustable
class VariableMetric(Searching):
    """Subclasses write `updated`, which must make M y = s."""

    family = FAMILY
    worked = (r"d = -$model_inverse $gradient", SEARCH_WORKED)
    cost = "One line search; O(n²) time and memory"
    knows_length = True
    finishes_fast = True

    def updated(self, m: Array, s: Array, y: Array) -> Array:
        raise NotImplementedError

    def fresh(self, w: Array) -> Estimate:
        return Estimate(jnp.eye(len(w), dtype=w.dtype), jnp.array(False))

    def direction(self, g: Array, estimate: Estimate) -> Array:
        return -dot(estimate.inverse, g)

    def restart_is_due(self, estimate: Estimate) -> Array:
        return ~estimate.has_learned

    def remember(self, estimate: Estimate, here: Point, d: Array, there: Point) -> Estimate:
        s, y = there.w - here.w, there.gradient - here.gradient
        m = estimate.inverse * jnp.where(estimate.has_learned, 1, dot(s, y) / dot(y, y))
        return either(dot(s, y) > 0, Estimate(self.updated(m, s, y), jnp.array(True)), estimate)

    def explain(self, step: Step, g: Array, estimate: Estimate) -> Step:
        return step.noting(model_inverse=estimate.inverse)


@rule("dfp", "DFP")
class DavidonFletcherPowell(VariableMetric):
    """Davidon–Fletcher–Powell learns the curvature from its own steps, if its searches are accurate."""

    formula = (
        _DIRECTION,
        SEARCH_FORMULA,
        r"M \leftarrow M + \frac{s s^\top}{s^\top y} - \frac{M y y^\top M}{y^\top M y}",
        _FIRST_ESTIMATE,
        RESTART_FORMULA,
    )
    convention = "With exact searches it takes the same path as BFGS. SciPy, PyTorch and optax lack it."

    def updated(self, m: Array, s: Array, y: Array) -> Array:
        my = dot(m, y)
        return m + jnp.outer(s, s) / dot(s, y) - jnp.outer(my, my) / dot(y, my)


@rule("bfgs", "BFGS")
class BFGS(VariableMetric):
    """Learn the curvature from the steps taken, and end nearly as fast as Newton with gradients alone."""

    formula = (
        _DIRECTION,
        SEARCH_FORMULA,
        r"M \leftarrow V M V^\top + \frac{s s^\top}{s^\top y}, \quad V = I - \frac{s y^\top}{s^\top y}",
        _FIRST_ESTIMATE,
        RESTART_FORMULA,
    )
    convention = "SciPy's BFGS has the same update, but starts from M = I, so its path depends on E's units."

    c2: float = slope_left(0.9)

    def updated(self, m: Array, s: Array, y: Array) -> Array:
        # Multiplied out, the update is M + u sᵀ + s uᵀ, which takes O(n²) and not O(n³).
        sy, my = dot(s, y), dot(m, y)
        u = ((1 + dot(y, my) / sy) * s / 2 - my) / sy
        return m + (jnp.outer(u, s) + jnp.outer(s, u))


class Pairs(NamedTuple):
    """The last steps, newest first."""

    s: Array
    y: Array
    kept: Array


@rule("lbfgs", "L-BFGS")
class LimitedMemoryBFGS(Searching):
    """BFGS that keeps its last few steps and no matrix, so that it fits millions of weights."""

    family = FAMILY
    formula = (
        _DIRECTION,
        SEARCH_FORMULA,
        r"M = \text{BFGS on the last } m \text{ pairs with } s^\top y > 0,",
        r"\text{from } \frac{s^\top y}{y^\top y} I \text{ of the newest}",
        RESTART_FORMULA,
    )
    worked = VariableMetric.worked
    cost = "One line search; O(mn) time and memory"
    convention = "The direction of optax's and PyTorch's L-BFGS. PyTorch's has no line search by default."
    knows_length = True
    finishes_fast = True

    c2: float = slope_left(0.9)
    memory: float = setting(
        10, symbol="m", name="memory", kind="whole", low=1, high=MAX_PAIRS, help="Steps remembered"
    )

    def fresh(self, w: Array) -> Pairs:
        nothing = jnp.zeros((MAX_PAIRS, len(w)), w.dtype)
        return Pairs(nothing, nothing, jnp.zeros((), int))

    def direction(self, g: Array, pairs: Pairs) -> Array:
        """Nocedal's two loops: peel off the updates from the newest, then put them back from the oldest."""

        def peel(q: Array, pair: tuple[Array, Array, Array]) -> tuple[Array, Array]:
            s, y, rho = pair
            a = rho * dot(s, q)
            return q - a * y, a

        def put_back(r: Array, pair: tuple[Array, Array, Array, Array]) -> tuple[Array, None]:
            s, y, rho, a = pair
            return r + (a - rho * dot(y, r)) * s, None

        s, y, kept = pairs
        rho = jnp.where(jnp.arange(MAX_PAIRS) < kept, 1 / dot(s, y), 0)
        scale = jnp.where(kept > 0, dot(s[0], y[0]) / dot(y[0], y[0]), 1)
        q, a = lax.scan(peel, -g, (s, y, rho))
        return lax.scan(put_back, scale * q, (s, y, rho, a), reverse=True)[0]

    def restart_is_due(self, pairs: Pairs) -> Array:
        return pairs.kept == 0

    def remember(self, pairs: Pairs, here: Point, d: Array, there: Point) -> Pairs:
        s, y = there.w - here.w, there.gradient - here.gradient
        kept = pairs.kept + (pairs.kept < self.memory)
        longer = Pairs(jnp.vstack([s, pairs.s[:-1]]), jnp.vstack([y, pairs.y[:-1]]), kept)
        return either(dot(s, y) > 0, longer, pairs)

    def explain(self, step: Step, g: Array, pairs: Pairs) -> Step:
        # The matrix is built only to be drawn, which takes two weights.
        if len(g) != 2:
            return step
        return step.noting(model_inverse=jax.vmap(self.direction, (0, None))(-jnp.eye(2), pairs))
