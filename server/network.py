"""What the page Trained network asks of the server."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..errors import validated
from ..experiments.drawing import contours
from ..experiments.trained import network_error as measuring
from ..experiments.trained.coarse_to_fine import FIRST_SIDE, refined
from ..experiments.trained.plane import Plane, main_plane, random_plane
from ..experiments.training.recipe import MAX_SEED
from ..experiments.training.run import Trained
from ..experiments.training.verdict import GUESSING_LOSS
from ..networks import Network
from ..networks.drawing import image_of
from ..surfaces import Domain
from .finished_runs import with_weights
from .slices import Owner, Report, Work, slices
from .uploads import Token

DRAWN_SIDE = 129  # points along each side of the grid that the contours follow
VECTORS_HELD = 6  # a plane's end and two directions, in NumPy and in JAX

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


class Cut(Owner):
    run: str
    kind: Literal["path", "random", "line"]
    seed: int = Field(0, ge=0, le=MAX_SEED)  # of random directions
    other: str | None = None  # the run whose end a line starts from, if not from this run's own start
    window: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None


class Drawing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: Token
    run: str
    strokes: list[list[tuple[Coordinate, Coordinate]]]


def read_drawing(request: dict[str, Any]) -> dict[str, Any]:
    drawing = validated(Drawing, request)
    run, image = with_weights(drawing.token, drawing.run), image_of(drawing.strokes)
    chances = measuring.chances(run.recipe.network, run.weights or [], image)
    return {"image": image, "chances": chances, "digit": chances.argmax()}


def start(request: dict[str, Any]) -> Report:
    cut = validated(Cut, request)
    return slices.start(cut.key, lambda: _plan(cut))


def _plan(cut: Cut) -> Work:
    run = with_weights(cut.token, cut.run)
    network, path = run.recipe.network, [weights for _, weights in run.snapshots]
    if cut.kind == "line":
        reports = _line(run, None if cut.other is None else with_weights(cut.token, cut.other))
    else:
        plane = main_plane(path) if cut.kind == "path" else random_plane(path, cut.seed)
        # The page first learns the plane's extent, and then asks for the window that fits its screen.
        outline = {"surface": {"domain": plane.domain, "path": plane.path, "share": plane.share}}
        reports = _grounds(network, plane, Domain(*cut.window)) if cut.window else iter([outline])
    return Work(reports, VECTORS_HELD * 4 * network.weight_count)


def _grounds(network: Network, plane: Plane, window: Domain) -> Iterator[Report]:
    window.check()
    due, points = FIRST_SIDE**2, measuring.PLANE_SIDE**2
    for errors, measured in measuring.plane_errors(network, plane, window):
        report: Report = {"done": measured / points}
        # The 3-D view is slow to redraw, so a new picture waits until it has twice the points of the last.
        if measured >= due:
            report["ground"], due = _ground(errors, window), min(2 * measured, points)
        yield report


def _ground(errors: np.ndarray, window: Domain) -> Report:
    """In the form that the explorer's views draw, both as bands and as a mesh."""
    x, y = np.linspace(window.low, window.high, DRAWN_SIDE).T
    relief = contours.relief_of(x, y, refined(errors, DRAWN_SIDE))
    # The path starts where the network only guesses, and the 3-D view must not cut that off.
    ceiling = max(contours.ceiling(relief), min(relief.levels[-1], 1.25 * GUESSING_LOSS))
    return {
        "title": "E",
        "basis": measuring.BASIS,
        "frame": window,
        "levels": relief.levels,
        "bands": [band._asdict() for band in contours.bands(relief)],
        "mesh": {"x": x[::2], "y": y[::2], "errors": relief.errors[::2, ::2], "ceiling": ceiling},
    }


def _line(run: Trained, other: Trained | None) -> Iterator[Report]:
    network, shares = run.recipe.network, measuring.LINE_SHARES
    if other:
        measuring.require_same_network(network, other.recipe.network)
    start = other.snapshots[-1] if other else run.snapshots[0]
    for errors, measured in measuring.line_errors(network, start.weights, run.snapshots[-1].weights):
        errors = refined(errors, len(shares))
        hill = measuring.hill_height(errors) if measured == len(shares) else None
        line = {"shares": shares, "errors": errors, "hill": hill, "basis": measuring.BASIS}
        yield {"done": measured / len(shares), "line": line}
