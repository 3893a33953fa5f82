"""Each feature through the command line and Python, small and large, beside the least that JAX can take."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import errorscape
from errorscape.commands.output import print_table

FOUR = ["nag", "rmsprop", "cg-hs", "annealing"]
CRAWLERS = [f"gd:eta={n}e-9" for n in range(1, 9)]
# A command, its Python function and their common options. No default was chosen on these.
JOBS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Race, one method": ("race", "race", {"surface": "beale", "optimizers": ["nadam"]}),
    "Race, four on a formula": ("race", "race", {"formula": "cos(xy) + x^4/9 + y^2", "optimizers": FOUR}),
    "Race, 8 × 200,000 steps": (
        "race",
        "race",
        {"surface": "beale", "optimizers": CRAWLERS, "steps": 200_000},
    ),
    "Map, 32 × 32": ("map", "settings_map", {"surface": "ravine", "optimizer": "nag", "size": 32}),
    "Map, 512 × 512": ("map", "settings_map", {"surface": "saddle", "optimizer": "nag", "size": 512}),
    "Tune, two methods": ("tune", "tune", {"surface": "himmelblau", "optimizers": ["rmsprop", "lm"]}),
    "Fit, XOR": ("fit", "fit", {"data": "xor", "optimizers": ["bfgs"]}),
    "Fit, spirals": (
        "fit",
        "fit",
        {"data": "spirals", "model": "mlp:64,64", "optimizers": ["adam"], "steps": 2000},
    ),
    "Train, 100 steps": ("train", "train", {"model": "mlp:64", "steps": 100}),
    "Train, the defaults": ("train", "train", {}),
}
HEADERS = ("Job", "Command", "Times the peer", "Python, first call", "Again")


def seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def seconds_in_python(*arguments: str) -> float:
    return seconds(partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True))


def as_options(keywords: dict[str, Any]) -> Iterator[str]:
    for key, value in keywords.items():
        if key == "optimizers":
            yield from (f"--optimizer={spec}" for spec in value)
        else:
            yield value if key == "data" else f"--{key}={value}"


def main() -> None:
    peer = min(seconds_in_python("-c", "import jax; jax.jit(abs)(1.0)") for _ in range(3))
    rows = []
    for title, (command, function, keywords) in JOBS.items():
        whole = seconds_in_python("-m", "errorscape", command, *as_options(keywords))
        first, again = (seconds(partial(getattr(errorscape, function), **keywords)) for _ in range(2))
        rows.append((title, f"{whole:.1f} s", f"{whole / peer:.1f}×", f"{first:.2f} s", f"{again:.3g} s"))
    print_table(HEADERS, rows)
    print(f"The peer imports JAX and compiles one operation, in {peer:.1f} s.")


if __name__ == "__main__":
    main()
