"""What the catalogue's author chooses for a built-in surface, worked out for a typed one."""

import math
from typing import NamedTuple

import numpy as np

from .sampling import errors_at, heights, lattice
from .surface import Domain, Surface, step_sizes_for
from .survey import survey

LEAST_REACH = 5.0  # from the origin to the edge of a domain
LOPSIDED = 1e3  # E changing this much more along one weight than the other means that their units differ
SPOTS = np.linspace(0.08, 0.92, 15)  # where a start may lie, as shares of the extent
# Off the axes and the diagonals, along which symmetric surfaces make every rule draw one straight line.
FAVOURITE_SPOTS = np.array([[0.14, 0.74], [0.86, 0.26]])
ALLOWED_ETA = (1e-30, 1e30)
FINE, MEDIUM, WIDE = 1e-4, 1e-3, 5e-3  # steps for differences, as shares of the extent


def domain_around(surface: Surface, start: tuple[float, float] | None) -> Domain:
    """A round square about the origin, narrowed along a weight that is on a much smaller scale."""
    point = np.array(start or (0.0, 0.0))
    reach = np.full(2, next(size for size in _round_sizes() if size >= max(LEAST_REACH, *1.5 * abs(point))))
    small = int(np.abs(point).argmin())
    if abs(point[small]) < 0.1 * abs(point[1 - small]):
        for size in reversed(
            [size for size in _round_sizes() if 2 * abs(point[small]) <= size < reach[small]]
        ):
            with np.errstate(invalid="ignore"):
                ends = errors_at(surface, point + np.stack([np.diag(reach), -np.diag(reach)]))
                change = np.fmax(*np.abs(ends - errors_at(surface, point)))
            if not change[small] / LOPSIDED > change[1 - small] > 0:
                break
            reach[small] = size
    x, y = reach.tolist()
    return Domain(-x, x, -y, y)


def _round_sizes() -> list[float]:
    return [float(f"{digit}e{exponent}") for exponent in range(-12, 309) for digit in (1, 2, 5)]


@np.errstate(all="ignore")
def telling_start(surface: Surface) -> tuple[float, float]:
    """A round point on sloping ground, away from the lowest minimum and below the steepest walls."""
    scale, low, extent = survey(surface), np.array(surface.domain.low), np.array(surface.domain.extent)
    goal = np.array(scale.minima[0][:2]) if scale.minima else low + extent / 2
    # On a plateau, the only way down may lie between the usual points, inside the minimum's hollow.
    close_up = Domain(*(goal[:, None] + np.outer(extent, [-0.02, 0.02])).ravel())
    points = np.concatenate([_round_points(surface.domain), _round_points(close_up)])
    spots = (points - low) / extent
    errors, slopes, _ = _probe(surface, points)
    defined = np.isfinite(errors + slopes.sum(axis=1)) & (np.abs(spots - 0.5) < 0.5).all(axis=1)
    if not defined.any():
        x, y, grid = heights(surface, surface.domain)
        inside = lattice(x, y)[np.isfinite(grid)]
        return _pair(inside[np.linalg.norm(inside - inside.mean(axis=0), axis=1).argmin()])
    favourite = FAVOURITE_SPOTS[int(np.linalg.norm(FAVOURITE_SPOTS[0] - (goal - low) / extent) < 0.3)]
    sloping = np.abs(slopes * extent).max(axis=1) > 0.3 * scale.height
    sloping[SPOTS.size**2 :] &= errors[SPOTS.size**2 :] < scale.floor + 0.9 * scale.height
    moderate = errors <= errors[defined].min() + 3 * scale.height
    distance = np.linalg.norm(spots - favourite, axis=1)
    return _pair(points[np.lexsort([distance, ~moderate, ~sloping, ~defined])[0]])


@np.errstate(all="ignore")
def telling_step_sizes(surface: Surface) -> dict[str, float]:
    """η is stable on the ground below the start, and small enough there for the path to be seen."""
    landmarks = [surface.start, *(minimum[:2] for minimum in survey(surface).minima[:1])]
    errors, slopes, curvatures = _probe(surface, np.concatenate([landmarks, _round_points(surface.domain)]))
    reachable = (errors <= errors[0]) & np.isfinite(curvatures)
    limits = []
    if reachable.any():
        sharpest = max(np.quantile(curvatures[reachable], 0.9), *np.nan_to_num(curvatures[: len(landmarks)]))
        crossing_rate = np.abs(slopes[reachable] / surface.domain.extent).max(axis=1)
        limits = [1.5 / sharpest, 0.05 / max(crossing_rate[0], np.median(crossing_rate))]
    eta = min((limit for limit in limits if limit < math.inf), default=0.1)
    sizes = step_sizes_for(eta, eta / 2, min(surface.domain.extent) / 50)
    return {name: float(f"{np.clip(size, *ALLOWED_ETA):.2g}") for name, size in sizes.items()}


def _round_points(domain: Domain) -> np.ndarray:
    x, y = (
        (low + SPOTS * extent).round(2 - math.floor(math.log10(extent)))
        for low, extent in zip(domain.low, domain.extent, strict=True)
    )
    return lattice(x, y).reshape(-1, 2)


def _probe(surface: Surface, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """E, its gradient and its largest curvature in size, by differences, which need no compiling."""
    probes = [differences(surface, points, step) for step in (FINE, MEDIUM, WIDE)]
    (errors, slopes, _), *_ = probes
    fine, medium, wide = (np.abs(probe.curvatures).max(axis=0) for probe in probes)
    # A kink's curvature grows as the step shrinks. The wide step's keeps the bouncing there small but seen.
    return errors, slopes, np.where(fine < 2 * medium, fine, wide)


class Differences(NamedTuple):
    errors: np.ndarray
    slopes: np.ndarray
    curvatures: np.ndarray  # a row of the Hessians' lower eigenvalues, and a row of the higher


def differences(surface: Surface, points: np.ndarray, step: float) -> Differences:
    dx, dy = step * np.array(surface.domain.extent)
    offsets = lattice(np.array([-dx, 0, dx]), np.array([-dy, 0, dy]))
    (sw, s, se), (w, centre, e), (nw, n, ne) = errors_at(surface, offsets[:, :, None] + points)
    xx, yy, xy = (
        (e - 2 * centre + w) / dx**2,
        (n - 2 * centre + s) / dy**2,
        (ne - nw - se + sw) / (4 * dx * dy),
    )
    slopes = np.stack([(e - w) / (2 * dx), (n - s) / (2 * dy)], axis=1)
    return Differences(centre, slopes, (xx + yy) / 2 + np.outer([-1, 1], np.hypot((xx - yy) / 2, xy)))


def _pair(point: np.ndarray) -> tuple[float, float]:
    return float(point[0]), float(point[1])
