"""E on a circle about a spot. If the whole rim is higher than its centre, a minimum lies inside."""

from typing import NamedTuple

import numpy as np

from .sampling import Terrain

ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
NOTCHES = 2  # a valley crosses the rim on its way in and on its way out


class Passes(NamedTuple):
    """The lowest place on each rim."""

    spots: np.ndarray
    errors: np.ndarray


def _around(centres: np.ndarray, radius: float, angles: np.ndarray) -> np.ndarray:
    return centres[..., None, :] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def rims(terrain: Terrain, centres: np.ndarray, radius: float) -> np.ndarray:
    """E in evenly spaced directions, one row for each centre."""
    return terrain(_around(centres, radius, ANGLES))


def lowest_passes(terrain: Terrain, centres: np.ndarray, radius: float) -> Passes:
    """Zoom in on the deepest notches of each rim, since a valley can be narrower than any fixed spacing."""
    errors = rims(terrain, centres, radius)
    is_notch = (errors <= np.roll(errors, 1, axis=1)) & (errors < np.roll(errors, -1, axis=1))
    angles = ANGLES[np.where(is_notch, errors, np.inf).argsort(axis=1)[:, :NOTCHES]]
    zoom = max(4, 64 // angles.size)
    spacing = ANGLES[1]
    while True:
        spacing /= zoom
        fans = angles[..., None] + spacing * np.arange(-zoom, zoom + 1)
        errors = terrain(_around(centres[:, None], radius, fans))
        angles = np.take_along_axis(fans, errors.argmin(axis=2)[..., None], axis=2)[..., 0]
        if spacing * radius < terrain.grain / 10:
            break
    lower = np.arange(len(centres)), errors.min(axis=2).argmin(axis=1)
    return Passes(_around(centres, radius, angles)[lower], errors.min(axis=(1, 2)))


def follow_valley(terrain: Terrain, spot: np.ndarray) -> np.ndarray:
    """Walk from pass to pass. This is slow, but follows creases in which a simplex jams."""
    error, radius = terrain(spot), 0.05
    for _ in range(80):
        (onward,), (onward_error,) = lowest_passes(terrain, spot[None], radius)
        if onward_error < error:
            spot, error = onward, onward_error
        else:
            radius /= 4
        if radius < 1e-10 or not terrain.holds(spot):
            break
    return spot
