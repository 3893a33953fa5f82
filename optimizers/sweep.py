"""Run one rule from many starts or with many settings, in slices, and keep only how each run ended."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.tree_util import PyTreeDef
from jax.typing import ArrayLike

from ..caching import compiled_once
from ..compiling import as_one_kernel, in_float64
from ..packing import PACKED, PACKED_MEGABYTES, Packed
from .ends import End, Pair, Peaks, error_and_gradient, hessian, leg_by_leg
from .lanes import LANES, fits_lanes, follow_lanes
from .problem import Problem
from .rule import Rule
from .stepping import Run, Stop, advance, begin

MOST_TILES = 32  # in a slice: a shorter one is padded, so that one compilation serves all
TILE_STEPS = 16_000  # in a slice, at most, which takes a few milliseconds

Schedule = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # works through slices, like `map`


class Swept(NamedTuple):
    """An array for each entry, with the cells on its last axis."""

    end: End
    peaks: Peaks  # one row for each leg
    first_error: Any
    gradient: Pair  # at the end
    hessian: tuple[Pair, Pair]


class Kernel(NamedTuple):
    """It takes a slice's tiles, the legs and the number of tiles in use, and returns rows of `Swept`."""

    follow_tiles: Packed
    shapes: Swept


def _follow_one(rule: Rule, problem: Problem, start: Pair, legs: Array) -> tuple[End, Peaks]:
    """A tile of one run, of any rule, by the very steps that a race takes."""

    def take_step(state: tuple[Run, End, Peaks]) -> tuple[Run, End, Peaks]:
        run, last, peaks = state
        (x, y), error = run.here.w, run.here.error
        after = advance(rule, problem, run, legs[-1])[0]
        end = jax.tree.map(jnp.float64, End(run.step, after.stop, run.evaluations, (x, y), error))
        return after, end, peaks.raised(error, (x - last.w[0], y - last.w[1]), problem)

    def go_on(state: tuple[Run, End], until: Array) -> tuple[tuple[Run, End], Peaks]:
        def goes_on(state: tuple[Run, End, Peaks]) -> Array:
            return (state[0].step <= until) & (state[0].stop == Stop.OUT_OF_STEPS)

        run, end, peaks = lax.while_loop(goes_on, take_step, (*state, Peaks.none(zero)))
        return (run, end), peaks

    zero, (x, y) = jnp.zeros(()), (start[0][0], start[1][0])
    first = begin(rule, problem, jnp.array([x, y])), End(zero, zero, zero, (x, y), zero)
    (_, end), peaks = leg_by_leg(go_on, first, legs)
    return jax.tree.map(lambda entry: entry[..., None], (end, peaks))


@compiled_once(PACKED_MEGABYTES, shelf=PACKED)
def _compile(structure: PyTreeDef, in_lanes: tuple[bool, ...], width: int, leg_count: int) -> Kernel:
    """`in_lanes` says which of the structure's numbers differ between the lanes of a tile."""

    @jax.jit(inline=True)
    def follow_tile(shared: Array, own: Array, legs: Array) -> Swept:
        shared_numbers, own_rows = iter(shared), iter(own)
        rule, problem, start = structure.unflatten(
            next(own_rows if differs else shared_numbers) for differs in in_lanes
        )
        end, peaks = (follow_lanes if width > 1 else _follow_one)(rule, problem, start, legs)
        first_error, gradient = error_and_gradient(problem, start)[0], error_and_gradient(problem, end.w)[1]
        return Swept(end, peaks, first_error, gradient, hessian(problem, end.w))

    def follow_tiles(shared: Array, own: Array, legs: Array, count: Array) -> Array:
        def fill(tile: Array, table: Array) -> Array:
            rows = jnp.vstack(jax.tree.leaves(follow_tile(shared[tile], own[tile], legs)))
            return lax.dynamic_update_index_in_dim(table, rows, tile, 0)

        row_count = sum(entry.size for entry in jax.tree.leaves(shapes)) // width
        return lax.fori_loop(0, count, fill, lax.empty((MOST_TILES, row_count, width), float))

    shared = np.zeros((MOST_TILES, in_lanes.count(False)))
    own, legs = np.zeros((MOST_TILES, in_lanes.count(True), width)), np.zeros(leg_count)
    shapes = follow_tile.eval_shape(shared[0], own[0], legs)
    lowered = jax.jit(as_one_kernel(follow_tiles)).lower(shared, own, legs, 0)
    return Kernel(Packed(lowered.compile({"xla_cpu_prefer_vector_width": "512"})), shapes)


@in_float64
def sweep(
    rule: Rule,
    problem: Problem,
    start: tuple[ArrayLike, ArrayLike],
    settings: Mapping[str, np.ndarray],
    legs: Sequence[int],
    schedule: Schedule = map,
) -> Swept:
    """One run for each cell of the table that the start's coordinates and the settings broadcast to.

    `legs` holds rising step counts, the last of which is the limit. Peaks are kept between each two.
    """
    rows, columns = np.broadcast_shapes(*map(np.shape, [*start, *settings.values()]), (1, 1))
    width = LANES if fits_lanes(rule) else 1
    # Adam raises β₁ to a power, which is far cheaper once for a tile than once for each lane.
    only_eta = all(np.shape(values)[-1] == 1 for key, values in settings.items() if key != "eta")
    in_lanes = {key: width > 1 and (key == "eta" or not only_eta) for key in rule.settings()}
    marked = replace(rule, **in_lanes), jax.tree.map(lambda _: False, problem), (True, True)
    differs = tuple(flag is True for flag in jax.tree.leaves(marked))
    numbers, structure = jax.tree.flatten((replace(rule, **settings), problem, start))
    kernel = _compile(structure, differs, width, len(legs))
    follow_tiles = kernel.follow_tiles.ready()

    across = -(-columns // width)
    tiles = rows * across
    # A row's last tile is filled up with copies of its last cell.
    picks = np.minimum(np.arange(across * width), columns - 1).reshape(across, width)

    def tiled(per_lane: bool) -> np.ndarray:
        chosen = [values for values, flag in zip(numbers, differs, strict=True) if flag == per_lane]
        lanes = picks if per_lane else picks[:, :1]
        table = np.zeros((tiles + MOST_TILES, len(chosen), lanes.shape[1]))
        for slot, values in zip(table[:tiles].swapaxes(0, 1), chosen, strict=True):
            is_table = np.ndim(values) > 0
            slot[:] = (
                np.broadcast_to(values, (rows, columns))[:, lanes].reshape(slot.shape) if is_table else values
            )
        return table

    shared, own = tiled(per_lane=False)[..., 0], tiled(per_lane=True)
    per_slice = int(np.clip(TILE_STEPS // legs[-1], 1, MOST_TILES))

    @in_float64
    def follow_slice(first: int) -> np.ndarray:
        span, count = slice(first, first + MOST_TILES), min(per_slice, tiles - first)
        return np.asarray(follow_tiles(shared[span], own[span], np.array(legs, float), count))[:count]

    table = np.concatenate(list(schedule(follow_slice, range(0, tiles, per_slice))))
    table = table.swapaxes(0, 1).reshape(-1, rows, across * width)[..., :columns].reshape(-1, rows * columns)
    lines = iter(table)
    return jax.tree.map(
        lambda entry: np.array([next(lines) for _ in legs]) if entry.ndim == 2 else next(lines), kernel.shapes
    )
