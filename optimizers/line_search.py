"""The one line search: go out along a direction until a minimum is bracketed, then close in on it."""

from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from .linear import dot
from .problem import Point, Problem
from .tracing import either, logged, new_log

SUFFICIENT_DECREASE = 1e-4  # c₁ of the Wolfe conditions
EXACT = 1e-12  # the c₂ that makes a search exact
MAX_TRIALS = 60
FARTHEST = 1e3  # where E falls without end, a search ends after this many times the size of the scene
NOISE = 1e4  # E is trusted only to this many rounding errors, and below that the slopes decide


class Sample(NamedTuple):
    """E and its slope, at some distance along the line."""

    distance: Array
    error: Array
    slope: Array


class Search(NamedTuple):
    to: Point  # the start again if nothing better was found
    alpha: Array
    tried: Array  # the first few α, in order
    trials: Array


class Bracket(NamedTuple):
    """The loop's state. A minimum lies between `near`, where E still falls, and `far`."""

    near: Sample
    far: Sample  # infinitely far, until a trial has gone past a minimum
    last_width: Array
    next_distance: Array
    found: Search
    done: Array


def search_line(problem: Problem, here: Point, direction: Array, guess: Array, c2: Array) -> Search:
    """Find an α that meets the strong Wolfe conditions, or failing that the lowest point tried.

    E must fall by a share c₁ of what its slope promised, and the slope must shrink to a share c₂ of itself.
    """
    # Slopes along a direction of unit size neither overflow nor vanish.
    size = jnp.abs(direction).max()
    unit = direction / size
    start = Sample(jnp.zeros_like(size), here.error, dot(here.gradient, unit))
    rounding = jnp.finfo(size.dtype).eps
    noise = NOISE * rounding * jnp.abs(here.error)
    farthest = FARTHEST * (problem.extent + jnp.abs(here.w)).max()

    def try_next(last: Bracket) -> Bracket:
        distance, best = last.next_distance, last.found
        point = problem.at(here.w + distance * unit)
        trial = Sample(distance, jnp.where(point.defined, point.error, jnp.nan), dot(point.gradient, unit))

        promised = start.error + SUFFICIENT_DECREASE * distance * start.slope
        low_enough = trial.error <= jnp.minimum(promised, last.near.error) + noise
        accepted = low_enough & (jnp.abs(trial.slope) <= -c2 * start.slope)
        goes_on = low_enough & (trial.slope < 0)
        # The tip of a cone has no gradient, and an E of −∞ ends the run: both are worth going to.
        improved = accepted | (point.error < best.to.error) | (goes_on & (distance >= farthest))
        to, alpha = either(improved, (point, distance / size), (best.to, best.alpha))
        found = Search(to, alpha, logged(best.tried, best.trials, distance / size), best.trials + 1)

        near, far = either(goes_on, (trial, last.far), (last.near, trial))
        width, is_open = far.distance - near.distance, jnp.isinf(far.distance)
        share = _bottom_of_cubic(*either(is_open, (last.near, trial), (near, far)), noise)
        further = jnp.minimum(_extrapolate(last.near, trial, share, found.trials), farthest)
        closer = _interpolate(near, far, share, slow=width > 0.7 * last.last_width)

        # The slope never shrinks at a kink or at the edge of a hole, so a narrow bracket has to do.
        narrow = width <= near.distance * jnp.where(jnp.isnan(far.error), 0.5, 1e-3 * c2)
        no_room = (width * jnp.abs(unit) <= rounding * jnp.abs(point.w)).all()
        done = accepted | narrow | no_room | (near.distance >= farthest) | (found.trials >= MAX_TRIALS)
        last_width = last.far.distance - last.near.distance
        return Bracket(near, far, last_width, jnp.where(is_open, further, closer), found, done)

    endless = jnp.full_like(size, jnp.inf)
    first = Bracket(
        near=start,
        far=Sample(endless, endless, endless),
        last_width=endless,
        next_distance=jnp.minimum(guess * size, farthest),
        found=Search(here, start.distance, new_log(size), jnp.zeros((), int)),
        done=~(start.slope < 0),
    )
    return lax.while_loop(lambda bracket: ~bracket.done, try_next, first).found


def _steepness(a: Sample, b: Sample) -> Array:
    """The mean slope from a to b, as a multiple of the fall at a."""
    return (b.error - a.error) / (b.distance - a.distance) / -a.slope


def _bottom_of_cubic(a: Sample, b: Sample, noise: Array) -> Array:
    """Where the cubic through two samples has its minimum, as a share of the way from a to b."""
    end_slope = b.slope / -a.slope
    mean_slope = jnp.where(jnp.abs(b.error - a.error) > noise, _steepness(a, b), (end_slope - 1) / 2)
    # The cubic is −t + square·t² + cube·t³.
    square, cube = 3 * mean_slope + 2 - end_slope, end_slope - 1 - 2 * mean_slope
    return 1 / (square + jnp.sqrt(square**2 + 3 * cube))


def _extrapolate(a: Sample, b: Sample, share: Array, trials: Array) -> Array:
    """Go on past b, more boldly with each trial, so that a guess of the wrong magnitude costs few."""
    boldest = jnp.exp2(1 + trials / 2)
    share = jnp.where(share > 1, jnp.clip(share, 1.001, boldest), boldest)
    return a.distance + share * (b.distance - a.distance)


def _interpolate(near: Sample, far: Sample, share: Array, slow: Array) -> Array:
    """The cubic's minimum, or the bracket's middle where the cubic cannot be trusted."""
    share = jnp.where((share >= 0) & (share <= 1.001), jnp.clip(share, 0.001, 0.999), 0.5)
    # No cubic fits a hole or a wall, and either can be many magnitudes too far.
    blocked = ~(_steepness(near, far) < 100)
    share = jnp.where(slow, 0.5, jnp.where(blocked, jnp.minimum(share, 0.1), share))
    return near.distance + share * (far.distance - near.distance)
