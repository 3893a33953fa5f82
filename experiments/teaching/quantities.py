"""The quantities of a run and of a surface that claims may name. docs/writing-lessons.md lists them."""

import math
import re
from collections.abc import Callable

import numpy as np

from ...errors import InputError, chosen, unknown
from ...surfaces import DataSurface, Surface, survey
from ..drawing.progress import measured
from ..judging.lowest import found_lowest
from ..mapping.success import success_curve
from ..race import Run
from ..scene import Scene
from ..theory import condition_number, stability_limit
from .picture import Gauge

_STATUSES = {
    "converged": "rest in a minimum",
    "diverged": "divergence",
    "saddle": "a saddle",
    "maximum": "a maximum",
    "oscillating": "oscillation",
    "stalled": "a stall",
    "undefined": "an undefined E",
    "moving": "steady movement",
    "searched": "a finished search",
}
_MINIMA = {"global": "the global minimum", "local": "a local minimum", "none": "no minimum"}

_AT_A_STEP = re.compile(r"(.*?)(?: at (\d{1,7}))?")


def _moves(run: Run) -> np.ndarray:
    """Row t is the move that led to point t."""
    return np.diff(run.path, axis=0, prepend=np.nan)


def _turns(run: Run) -> np.ndarray:
    headings = np.arctan2(*_moves(run).T)
    return np.abs((np.degrees(np.diff(headings, prepend=np.nan)) + 180) % 360 - 180)


def _noted(name: str) -> Callable[[Run, Surface], np.ndarray]:
    def series(run: Run, surface: Surface) -> np.ndarray:
        if name not in run.descent.columns:
            raise InputError(f"{run.rule.title} has no {name}. Choose another quantity.")
        return np.append(np.nan, run.descent[name][: run.steps])

    return series


def _if_converged(run: Run, count: int) -> float:
    return count if run.status == "converged" else math.inf


def _minimum(run: Run, surface: Surface) -> str:
    if found_lowest(run.descent, surface):
        return "global"
    return "local" if run.status == "converged" else "none"


def _jitter(run: Run, surface: Surface) -> float:
    return float(measured(run, surface, "distance")[run.steps // 2 :].mean())


def _lowest_point(surface: Surface) -> tuple[float, float]:
    return next(((low.x, low.y) for low in survey(surface).minima), (math.nan, math.nan))


def _cases(surface: Surface) -> int:
    return len(surface.cases.points) if isinstance(surface, DataSurface) else 0


def _known(value: float | None) -> float:
    return math.nan if value is None else value


# One value for each point of the path.
_SERIES: dict[str, tuple[str, Callable[[Run, Surface], np.ndarray]]] = {
    "error": ("E", lambda run, surface: run.loss),
    "x": ("x", lambda run, surface: run.path[:, 0]),
    "y": ("y", lambda run, surface: run.path[:, 1]),
    "distance": ("distance from the minimum", lambda run, surface: measured(run, surface, "distance")),
    "gradient": ("|g|", lambda run, surface: measured(run, surface, "gradient")),
    "move": ("step length", lambda run, surface: measured(run, surface, "step")),
    "move-x": ("step along x", lambda run, surface: _moves(run)[:, 0]),
    "move-y": ("step along y", lambda run, surface: _moves(run)[:, 1]),
    "turn": ("turn in degrees", lambda run, surface: _turns(run)),
    "eta": ("η", _noted("eta")),
    "mu": ("μ", _noted("mu")),
}

_TOTALS: dict[str, tuple[str, Callable[[Run, Surface], float]]] = {
    "steps": (" took {} steps", lambda run, surface: _if_converged(run, run.steps)),
    "evaluations": (" took {} evaluations", lambda run, surface: _if_converged(run, run.evaluations)),
    "taken": (" took {} steps", lambda run, surface: run.steps),
    "spent": (" spent {} evaluations", lambda run, surface: run.evaluations),
    "rises": (" raised E in {} steps", lambda run, surface: int((np.diff(run.loss) > 0).sum())),
    "zigzags": (" turned back {} times", lambda run, surface: int((_turns(run) > 90.1).sum())),
    "jitter": (" keeps {} from the minimum on average", _jitter),
    "limit": (" is stable up to η = {}", lambda run, surface: _known(stability_limit(run.rule, surface))),
    "share": (
        " found the global minimum from {} of its starts",
        lambda run, _: _known(run.verdict.global_share),
    ),
}

_WORDS: dict[str, tuple[str, Callable[[Run, Surface], str], dict[str, str]]] = {
    "status": (" ends with {}", lambda run, surface: run.status, _STATUSES),
    "minimum": (" ends in {}", _minimum, _MINIMA),
}

_OF_A_SURFACE: dict[str, tuple[str, Callable[[Surface], float]]] = {
    "condition": ("The condition number is {}", lambda surface: _known(condition_number(surface))),
    "minima": ("The surface has {} minima", lambda surface: len(survey(surface).minima)),
    "error": ("The lowest E is {}", lambda surface: survey(surface).floor),
    "x": ("The minimum is at x = {}", lambda surface: _lowest_point(surface)[0]),
    "y": ("The minimum is at y = {}", lambda surface: _lowest_point(surface)[1]),
    "cases": ("There are {} cases", _cases),
}


def run_gauge(scene: Scene, index: int, run: Callable[[], Run], quantity: str) -> Gauge:
    rule, surface = scene.rules[index], scene.ground
    has_twin = [other.name for other in scene.rules].count(rule.name) > 1
    is_alone = len(scene.rules) == 1
    title = "It" if is_alone else f"Run {index + 1}" if has_twin else rule.title
    name, step = _AT_A_STEP.fullmatch(quantity).groups()  # type: ignore[union-attr]

    def verdict() -> str:
        return run().message if is_alone else f"{title}: {run().message[0].lower()}{run().message[1:]}"

    if name in _SERIES:
        noun, series = _SERIES[name]

        @np.errstate(all="ignore")
        def read() -> float:
            values = series(run(), surface)
            if step and int(step) > run().steps and run().status != "converged":
                return math.nan
            return float(values[min(int(step or run().steps), run().steps)])

        when = "at the end" if step is None else f"at step {step}" if int(step) else "at the start"
        whose = "Its" if is_alone else f"{title}’s"
        return Gauge(read, f"{whose} {noun} {when} is {{}}", instead=verdict, unit=f"for {noun}")
    if step and name in (*_TOTALS, *_WORDS, "success"):
        raise InputError(f"{name} belongs to the whole run, so leave out `at {step}`.")
    if name in _TOTALS:
        sentence, total = _TOTALS[name]
        quietly = np.errstate(all="ignore")(lambda: total(run(), surface))
        if name in ("steps", "evaluations"):
            return Gauge(quietly, title + sentence, instead=verdict, unit=name)
        return Gauge(quietly, title + sentence)
    if name in _WORDS:
        sentence, word, words = _WORDS[name]
        return Gauge(lambda: word(run(), surface), title + sentence, words)
    if name == "success":
        sentence = f"{title} finds the global minimum in {{}} of its tries"
        return Gauge(lambda: float(success_curve(scene, rule).rates[-1]), sentence, is_slow=True)
    raise unknown("quantity", name, [*_WORDS, *_TOTALS, *_SERIES, "success"])


def surface_gauge(surface: Surface, quantity: str) -> Gauge:
    sentence, value = chosen("quantity of a surface", quantity, _OF_A_SURFACE)
    return Gauge(lambda: value(surface), sentence)
