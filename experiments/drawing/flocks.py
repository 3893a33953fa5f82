"""What is animated beside a run's path: its samples, simplices, forbidden regions, population or starts."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...optimizers import Descent, Search, Swarm
from ...optimizers.annealing import Annealing
from ...optimizers.genetic import Genetic
from ...optimizers.homotopy import Homotopy
from ...optimizers.monte_carlo import MonteCarlo
from ...optimizers.simplex import MultiSimplex, NelderMead
from ...optimizers.tabu import Tabu
from ...surfaces import Surface
from ..race import Run

MAX_POINTS = 20_000  # in all of a run's flocks, at 8 bytes each
RECENT = 40  # steps for which a walker's trail and trials stay on screen

Kind = Literal["dots", "rings", "crosses", "triangles", "regions", "trail", "paths"]


@dataclass(frozen=True)
class Flock:
    kind: Kind
    label: str
    points: np.ndarray  # frames × per_frame × 2, NaN where absent
    per_frame: int
    stride: int  # steps in a frame
    lasts: int  # frames that stay on screen, or 0 for all
    radii: tuple[float, float] | None = None


def flocks(run: Run, surface: Surface) -> list[Flock]:
    """Frame t holds what is known after t steps. Other starts may take more steps than the best one."""
    if isinstance(run.descent, Swarm):
        return [_paths(run.descent.members)]
    if not isinstance(run.descent, Search):
        return []
    rule, record = run.rule, run.descent.exploration

    def tried(name: str, where: np.ndarray | bool = True) -> np.ndarray:
        points = np.where(np.expand_dims(where, -1), record[name], np.nan)
        return np.concatenate([np.full_like(points[:1], np.nan), points[:-1]])

    match rule:
        case MonteCarlo():
            return [_flock("dots", "samples", tried("trial"), 0)]
        case Annealing():
            return [
                _flock("crosses", "rejected", tried("trial", record["accepted"] == 0), RECENT, share=1 / 3),
                _flock("dots", "accepted", tried("trial", record["accepted"] == 1), 5 * RECENT, share=1 / 3),
                _flock("trail", "walker", record["walker"], RECENT, share=1 / 3),
            ]
        case MultiSimplex():
            return [_flock("triangles", "simplices", _side_by_side(tried("new_corners"), rule), 1)]
        case NelderMead():
            return [_flock("triangles", "simplex", tried("new_corners"), 3)]
        case Tabu():
            width, height = surface.domain.extent
            radii = rule.radius * width, rule.radius * height
            neighbours = tried("tried")[:, : int(rule.neighbours)]
            return [
                _flock("regions", "forbidden", record["walker"], int(rule.tenure), share=0.51, radii=radii),
                _flock("dots", "neighbours", neighbours, 1, share=0.35),
                _flock("trail", "walker", record["walker"], RECENT, share=0.15),
            ]
        case Homotopy():
            return [
                _flock("trail", "walker", record["walker"], 0, share=0.5),
                _flock("rings", "", record["walker"], 1, share=0.5),
            ]
        case Genetic():
            return [_flock("dots", "population", tried("members")[:, : int(rule.population)], 1)]
    return []


def gauge(run: Run) -> tuple[str, np.ndarray] | None:
    """A symbol, and its value at each step of the search. A polish has none."""
    if not isinstance(run.descent, Search):
        return None
    record = run.descent.exploration
    match run.rule:
        case Annealing():
            return "T", record["temperature"].astype(np.float32)
        case Homotopy():
            return "t", record["t"].astype(np.float32)
        case Genetic():
            return "generation", np.arange(record.steps + 1, dtype=np.float32)
    return None


def _flock(
    kind: Kind,
    label: str,
    points: np.ndarray,
    lasts: int,
    share: float = 1,
    radii: tuple[float, float] | None = None,
) -> Flock:
    """`lasts` counts steps. A long run keeps every `stride`-th one, to fit its share of the points."""
    points = points.reshape(len(points), -1, 2)
    stride = math.ceil(points[..., 0].size / (share * MAX_POINTS))
    with np.errstate(over="ignore"):
        kept = points[::stride].astype(np.float32)
    return Flock(kind, label, kept, kept.shape[1], stride, math.ceil(lasts / stride), radii)


def _side_by_side(moved: np.ndarray, rule: MultiSimplex) -> np.ndarray:
    """Each step moves one simplex. This holds every simplex as it stands after each step."""
    count, steps = int(rule.simplices), np.arange(len(moved))[:, None]
    last_moved = steps - (steps - 1 - np.arange(count)) % count
    return moved[np.maximum(last_moved, 0)]


def _paths(members: tuple[Descent, ...]) -> Flock:
    longest = max(member.steps for member in members)
    stride = math.ceil((longest + 1) * len(members) / MAX_POINTS)
    steps = np.arange(0, longest + stride, stride)
    with np.errstate(over="ignore"):
        points = np.stack([one.path.take(steps, axis=0, mode="clip") for one in members], 1, dtype=np.float32)
    return Flock("paths", "starts", np.where(np.isfinite(points), points, np.nan), len(members), stride, 0)
