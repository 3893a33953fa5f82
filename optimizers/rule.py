"""What every rule has in common, and the register of rules by name."""

import math
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, TypeVar, dataclass_transform

from jax import Array
from jax.typing import ArrayLike

from ..errors import chosen
from ..settings import Adjustable, adjustable, choice, entering, setting, split_spec
from .problem import Point, Problem

MAX_STARTS = 100
ORDERS = ("random", "fixed")


class Limits(NamedTuple):
    """What a run may spend, and the seed of its random numbers."""

    steps: int
    budget: float = math.inf  # evaluations
    seed: int = 0


class Clock(NamedTuple):
    """Where a run stands."""

    step: Array  # steps taken so far
    steps: Array  # steps in the whole run


class Step(NamedTuple):
    """Where a rule went, what that cost, and the numbers that explain it."""

    to: Point
    evaluations: ArrayLike  # E, a gradient or a Hessian at one point each count 1
    arrows: dict[str, Array] = {}  # parts that add up to the move
    notes: dict[str, Any] = {}  # the values that `Rule.worked` and the step inspector name
    stuck: ArrayLike = False  # no later step could move either, so this one is not taken

    def noting(self, **notes: Any) -> "Step":
        return self._replace(notes=self.notes | notes)


class Rule(Adjustable):
    """A way to get from one point to the next. Its docstring's first paragraph is shown to students."""

    family: ClassVar[str]  # its group in the picker
    worked: ClassVar[tuple[str, ...]]  # the formula with $names for one step's numbers
    cost: ClassVar[str]  # of one step with n weights
    convention: ClassVar[str] = ""  # how it compares with other libraries
    needs_residuals: ClassVar[bool] = False
    eta_like: ClassVar[str] = ""  # the rule whose suggested η suits this one too
    start_cost: ClassVar[int] = 0  # evaluations at the start that the first step does not count
    finishes_fast: ClassVar[bool] = False  # near a minimum, it gains ever more digits a step
    dead_end: ClassVar[str] = "the rule finds no way on"  # why it got stuck, if it does

    @property
    def is_random(self) -> bool:
        """Whether its run depends on the seed."""
        return False

    @property
    def reused_evaluations(self) -> ArrayLike:
        """Those that a step takes over from the last one. Under noise it must make them anew."""
        return self.start_cost

    def begin(self, problem: Problem, start: Point) -> Any:
        """The rule's memory before its first step."""
        return ()

    def advance(self, problem: Problem, here: Point, memory: Any, clock: Clock) -> tuple[Step, Any]:
        """One step, and the memory after it."""
        raise NotImplementedError


_BATCHING = {"advanced": True, "races_only": True, "needs_cases": True}


def _noise(symbol: str, name: str, most: float, help: str) -> Any:
    return setting(
        0, symbol=symbol, name=name, high=1e30, slider=(0, most), advanced=True, races_only=True, help=help
    )


@adjustable
class GradientRule(Rule):
    """A rule that follows the slope, with the ways out of a local minimum that suit any such rule."""

    starts: float = setting(
        1, name="starts", kind="whole", low=1, high=MAX_STARTS, advanced=True, races_only=True,
        help="Run from this many starts, all but the first at random, and keep the best",
    )  # fmt: skip
    weight_noise: float = _noise(
        "σ", "weight noise", 2, "Read the slope at a random point about this far away, which blurs E"
    )
    gradient_noise: float = _noise("τ", "gradient noise", 20, "Add noise of this size to the gradient")
    batch: float = setting(
        0, name="batch size", kind="whole", high=1000, help="Cases in each step; 0 for all", **_BATCHING
    )
    order: float = choice(
        "random", ORDERS, name="order", help="Shuffle the cases for each epoch, or not", **_BATCHING
    )

    @property
    def is_noisy(self) -> bool:
        return self.weight_noise > 0 or self.gradient_noise > 0

    @property
    def is_random(self) -> bool:
        return self.starts > 1 or self.is_noisy or self.batch > 0


ARule = TypeVar("ARule", bound=Rule)

RULES: dict[str, type[Rule]] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True)
def rule(name: str, title: str) -> Callable[[type[ARule]], type[ARule]]:
    """Register a rule, which puts it in the picker, the command line and the reference."""
    return entering(RULES, name, title)


def find_rule(name: str) -> type[Rule]:
    return chosen("optimizer", name, RULES)


def parse_rule(spec: str) -> Rule:
    """Build a rule from text such as `momentum:eta=0.1,gamma=0.9`."""
    name, values = split_spec(spec)
    return find_rule(name)().adjusted(values)
