"""Say how a run ended. docs/explorer.md lists the tests; all are relative to the surface's own scale."""

from typing import NamedTuple

import numpy as np

from ..optimizers import Descent, Stop
from ..surfaces import Minimum, Surface, survey
from ..wording import counted, point_text
from .surroundings import RADII, surroundings

SAME_PLACE = 1e-3  # lengths here are shares of the domain's extent
FAR_AWAY = 10.0
RECENT = 0.2  # share of a run that shows what it is doing now


class Verdict(NamedTuple):
    status: str
    message: str
    minimum: Minimum | None = None  # the marked minimum that the run converged to


def judge(descent: Descent, surface: Surface) -> Verdict:
    if descent.stop == Stop.ARRIVED and (minimum := _minimum_at(descent.path[-1], surface)):
        return _converged(descent, surface, minimum)
    # A run that blew up holds numbers whose squares overflow.
    with np.errstate(over="ignore", invalid="ignore"):
        domain = surface.domain
        track = (descent.path - domain.low) / domain.extent - 0.5
        if descent.stop == Stop.NOT_FINITE:
            return _broke_down(descent, track)
        if descent.stop == Stop.OUT_OF_STEPS and _runs_away(descent, track):
            return Verdict("diverged", f"Diverged: still running away after {counted(descent.steps, 'step')}")
        return _on_the_ground(descent, track, surface)


def _minimum_at(w: np.ndarray, surface: Surface) -> Minimum | None:
    (x, y), (width, height) = w.tolist(), surface.domain.extent
    for minimum in survey(surface).minima:
        if abs(minimum.x - x) <= SAME_PLACE * width and abs(minimum.y - y) <= SAME_PLACE * height:
            return minimum
    return None


def _converged(descent: Descent, surface: Surface, minimum: Minimum | None) -> Verdict:
    if minimum is None:
        kind, place = "a", descent.path[-1]
    else:
        only_one = sum(other.is_global for other in survey(surface).minima) == 1
        kind = "a local" if not minimum.is_global else "the global" if only_one else "a global"
        place = minimum[:2]
    where = point_text(place, surface.domain.extent)
    return Verdict(
        "converged", f"Converged to {kind} minimum {where} in {counted(descent.steps, 'step')}", minimum
    )


def _broke_down(descent: Descent, track: np.ndarray) -> Verdict:
    reach, error = np.abs(track[-1]).max(), descent.loss[-1]
    overflowed = np.isinf(error) or abs(error) > 1e100 or np.abs(descent.loss[:-1]).max(initial=0) > 1e100
    if descent.steps and (not np.isfinite(reach) or (reach > 0.5 and overflowed)):
        return Verdict("diverged", f"Diverged: the numbers overflowed at step {descent.steps:,}")
    what = "its gradient" if np.isfinite(error) else "E"
    x, y = descent.path[-1]
    return Verdict("undefined", f"Stopped at ({x:.4g}, {y:.4g}): {what} is undefined here")


def _halves(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stretch before the recent one, and the recent one."""
    length = min(max(2, round(RECENT * len(values))), len(values) // 2) or 1
    return values[-2 * length : -length], values[-length:]


def _runs_away(descent: Descent, track: np.ndarray) -> bool:
    reach, strides = np.abs(track).max(axis=1), np.abs(np.diff(track, axis=0)).max(axis=1)
    if len(strides) < 2:
        return bool(reach[-1] > FAR_AWAY and descent.loss[-1] > descent.loss[0])
    earlier_strides, recent_strides = _halves(strides)
    earlier_reach, recent_reach = _halves(reach)
    spreading = recent_reach.max() > earlier_reach.max()
    if recent_reach.max() > FAR_AWAY:
        return bool(spreading and recent_strides.max() >= 0.999 * earlier_strides.max())
    earlier_loss, recent_loss = _halves(descent.loss)
    climbing = recent_loss.max() > max(earlier_loss.max(), descent.loss[0])
    plunging = recent_loss.max() < earlier_loss.min()
    accelerating = recent_strides.max() > 1.05 * strides[: -len(recent_strides)].max()
    return bool(spreading and accelerating and recent_reach.max() > 0.5 and (climbing or plunging))


def _on_the_ground(descent: Descent, track: np.ndarray, surface: Surface) -> Verdict:
    end, after = descent.path[-1], f"after {counted(descent.steps, 'step')}"
    around = surroundings(surface, end)
    strides = np.linalg.norm(np.diff(track, axis=0), axis=1)
    earlier_strides, recent_strides = _halves(strides)
    stopped = descent.stop != Stop.OUT_OF_STEPS
    last_stride = 0 if stopped else strides[-2:].max()

    # Where rounding hides the closest ring's shape, the next one decides.
    closest = around.touching if around.touching.relief > 0 else around.near
    if last_stride <= RADII[0] and closest.is_minimum:
        return _converged(descent, surface, _minimum_at(end, surface))
    if last_stride <= RADII[1]:
        where = point_text(end, surface.domain.extent)
        level = descent.stop == Stop.ARRIVED or not descent["gradient"][-1].any()
        if around.near.is_maximum:
            return Verdict("maximum", f"At a maximum {where} {after}")
        if around.near.is_saddle or (level and (around.near.rise < 0).any()):
            return Verdict("saddle", f"At a saddle {where} {after}")

    travelled = 0 if stopped else recent_strides.sum()
    if not stopped and len(strides) >= 4 and travelled > 0:
        # Comparing mean positions cancels the swings, whatever their period.
        earlier_track, recent_track = _halves(track)
        drift = np.linalg.norm(recent_track.mean(axis=0) - earlier_track.mean(axis=0))
        dying_away = travelled < 0.8 * earlier_strides.sum()
        if drift < 0.1 * travelled and not dying_away:
            return Verdict("oscillating", f"Oscillating {after}")

    scale = survey(surface)
    recent_loss = _halves(descent.loss)[1]
    no_progress = stopped or recent_loss[0] - recent_loss[-1] <= 0.01 * abs(recent_loss[0] - scale.floor)
    if travelled < 0.01 and no_progress and around.wide.relief <= 1e-3 * scale.height:
        return Verdict("stalled", f"Stalled on flat ground {after}")
    if stopped:
        return Verdict("stalled", f"Stalled {after}: the rule finds no way on")
    return Verdict("moving", f"Still moving {after}")
