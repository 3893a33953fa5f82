"""A 128 × 128 map of 500 steps, beside vectorised NumPy with a hand-derived gradient.

NumPy only takes the steps, in place where it can. Errorscape also tests for arrival and judges every cell.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from errorscape.commands.output import print_table
from errorscape.experiments.mapping.maps import BasinMap, SettingsMap, basin_map, settings_map
from errorscape.server.answering import answer

SIZE, STEPS, REPEATS = 128, 500, 5
TARGET_RATIO, TARGET_RATE = 2, 15
COS, SIN = np.cos(np.radians(20)), np.sin(np.radians(20))

Pair = tuple[np.ndarray, np.ndarray]
Gradient = Callable[[np.ndarray, np.ndarray], Pair]


def valley(x: np.ndarray, y: np.ndarray) -> Pair:
    xx, xy, yy = COS**2 + 50 * SIN**2, -49 * COS * SIN, SIN**2 + 50 * COS**2
    return xx * x + xy * y, xy * x + yy * y


def rosenbrock(x: np.ndarray, y: np.ndarray) -> Pair:
    wall = 200 * (y - x * x)
    return 2 * (x - 1 - x * wall), wall


def himmelblau(x: np.ndarray, y: np.ndarray) -> Pair:
    first, second = 2 * (x * x + y - 11), 2 * (x + y * y - 7)
    return 2 * x * first + second, first + 2 * y * second


def local_minima(x: np.ndarray, y: np.ndarray) -> Pair:
    return x / 5 + 2 / 3 * np.sin(4 * x), y / 5 + 2 / 3 * np.sin(4 * y)


def momentum(gradient: Gradient, w: Pair, eta: Any, gamma: Any, **_: Any) -> Pair:
    last_steps = [np.zeros_like(part) for part in w]
    for _step in range(STEPS):
        for part, step, g in zip(w, last_steps, gradient(*w), strict=True):
            step *= gamma
            step -= eta * g
            part += step
    return w


def adam(gradient: Gradient, w: Pair, eta: Any, beta1: Any, beta2: float, epsilon: float, **_: Any) -> Pair:
    means, squares = ([np.zeros_like(part) for part in w] for _ in range(2))
    power1 = power2 = 1.0
    for _step in range(STEPS):
        power1, power2 = power1 * beta1, power2 * beta2
        size = eta / (1 - power1)
        for part, m, v, g in zip(w, means, squares, gradient(*w), strict=True):
            m += (1 - beta1) * (g - m)
            v += (1 - beta2) * (g * g - v)
            part -= size * m / (np.sqrt(v / (1 - power2)) + epsilon)
    return w


CASES: list[tuple[Callable[..., Any], Gradient, Callable[..., Pair]]] = [
    (settings_map, valley, momentum),
    (settings_map, rosenbrock, momentum),
    (settings_map, rosenbrock, adam),
    (settings_map, local_minima, momentum),
    (basin_map, himmelblau, momentum),
    (basin_map, himmelblau, adam),
]


def in_numpy(drawn: SettingsMap | BasinMap, gradient: Gradient, rule: Callable[..., Pair]) -> Pair:
    """The end points of the same cells."""
    settings: dict[str, Any] = drawn.rule.values()
    if isinstance(drawn, BasinMap):
        start = list(np.meshgrid(drawn.x, drawn.y))
    else:
        assert drawn.y
        settings[drawn.x.key], settings[drawn.y.key] = np.meshgrid(drawn.x.values, drawn.y.values)
        start = [np.full(drawn.steps.shape, part) for part in drawn.scene.first_point]
    with np.errstate(all="ignore"):
        return rule(gradient, tuple(start), **settings)


def request_for(drawn: SettingsMap | BasinMap) -> str:
    scene = {"scene": drawn.scene.model_dump(), "run": 0, "size": SIZE}
    if isinstance(drawn, BasinMap):
        return json.dumps({"ask": "basin-map", "frame": drawn.frame, **scene})
    return json.dumps({"ask": "settings-map", "x": drawn.x.key, "y": drawn.y and drawn.y.key, **scene})


def least_seconds(jobs: list[Callable[[], Any]]) -> np.ndarray:
    """The jobs take turns, so that a busy moment on the machine hits them alike."""

    def seconds(job: Callable[[], Any]) -> float:
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    return np.min([[seconds(job) for job in jobs] for _ in range(REPEATS)], axis=0)


def main() -> None:
    rows = []
    for kind, gradient, rule in CASES:
        surface = gradient.__name__.replace("_", "-")
        draw = partial(kind, surface, rule.__name__, size=SIZE, steps=STEPS)
        drawn = draw()
        jobs = [partial(in_numpy, drawn, gradient, rule), draw, partial(answer, request_for(drawn))]
        peer, ours, served = least_seconds(list(jobs))
        is_met = peer / ours >= TARGET_RATIO and 1 / served >= TARGET_RATE
        figures = [f"{1e3 * peer:.1f}", f"{1e3 * ours:.1f}", f"{peer / ours:.1f}×", f"{1 / served:.0f}"]
        rows.append([kind.__name__, surface, rule.__name__, *figures, "met" if is_met else "MISSED"])
    target = f"{TARGET_RATIO}× and {TARGET_RATE} a second"
    print_table(
        ["Map", "Surface", "Rule", "NumPy, ms", "Ours, ms", "Ratio", "Replies a second", target], rows
    )


if __name__ == "__main__":
    main()
