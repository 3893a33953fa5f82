"""The ground under the paths: E itself, or the surface that the selected run really descends."""

from typing import Any

from ..experiments.drawing import contours
from ..experiments.drawing.seen import batch_at, seen_heights, seen_key, seen_minima, seen_title
from ..experiments.race import Run
from ..experiments.scene import Scene
from ..pace import give_way
from ..surfaces import DataSurface, Domain, Surface, heights, survey
from ..surfaces.sampling import GRID

TRACING_SECONDS = 0.01  # roughly, for one ground's contours


def deforms(run: Run | None) -> bool:
    """Whether the ground changes during playback."""
    return run is not None and seen_key(run, 0) != seen_key(run, run.steps)


def _grid_for(surface: Surface) -> int:
    """Each height from data is a sum over the cases, and with noise over several copies of each."""
    if isinstance(surface, DataSurface):
        return 101 if surface.is_noisy else 141
    return GRID


def ground(
    scene: Scene, run: Run | None, step: int, window: Domain, held: str | None
) -> dict[str, Any] | None:
    """None if the page holds this very ground already."""
    surface, mode = scene.ground, scene.view.mode
    # Basins are numbered by the minima of E itself.
    run = None if mode == "basins" else run
    identity = scene.model_dump(include={"surface", "formula", "residuals", "domain", *scene.stated_data})
    key = repr((identity, window, mode, run and seen_key(run, step)))
    if key == held:
        return None
    window.check()
    give_way(TRACING_SECONDS)
    seen = run and seen_heights(run, surface, window, step)
    relief = contours.relief_of(*(seen or heights(surface, window, _grid_for(surface))))
    # A batch's valley is best seen against the minima of E itself.
    is_smoothed = run and not batch_at(run, step)
    minima = seen_minima(*seen) if seen and is_smoothed else survey(surface).minima
    described = {
        "key": key,
        "title": seen_title(run, step) if run else "E",
        "frame": window,
        "levels": relief.levels,
        "minima": [minimum._asdict() for minimum in minima],
    }
    if mode == "3d":
        mesh = {"x": relief.x[::2], "y": relief.y[::2], "errors": relief.errors[::2, ::2]}
        return {**described, "mesh": {**mesh, "ceiling": contours.ceiling(relief)}}
    return {**described, "bands": [band._asdict() for band in contours.bands(relief)]}
