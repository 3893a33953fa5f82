"""A race as a Plotly figure, for a notebook."""

from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from ...surfaces import Domain, heights, survey
from ..drawing import contours
from .captions import captions_of, settings_text

if TYPE_CHECKING:
    from ..race import Race, Run

# As on the page, in views/static/shared/theme.js and markers.js.
COLOURS = ["#d14900", "#0b57d0", "#00805c", "#b0208c", "#222831", "#967000", "#6b3fd4", "#007f9e"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "star-diamond", "pentagon", "x"]
GROUND = ["#fcfdfe", "#96adc4"]
INK = "#222831"

FAR = 1e3  # windows away. Plotly leaves out a line to a point much farther than this


def figure_of(race: "Race") -> go.Figure:
    scene = race.scene
    window = Domain(*scene.view.window or scene.ground.domain)
    relief = contours.relief_of(*heights(scene.ground, window))
    captions = captions_of(scene)
    width, height = window.extent
    # Plotly reads some HTML in its text, and a title may hold what a user typed.
    title, subtitle = escape(captions.title, quote=False), escape(captions.subtitle, quote=False)
    return go.Figure(
        [_ground(relief), *(_path(run, place, window) for place, run in enumerate(race)), *_marks(race)],
        {
            "template": "simple_white",
            "title": {"text": title, "subtitle": {"text": subtitle}},
            "width": 900,
            "height": 600,
            "xaxis": {"title": captions.axes[0], "range": window[:2], "constrain": "domain"},
            "yaxis": {
                "title": captions.axes[1],
                "range": window[2:],
                "constrain": "domain",
                "scaleanchor": "x" if 1 / 3 <= width / height <= 3 else None,
            },
        },
    )


def _ground(relief: contours.Relief) -> go.Contour:
    """Plotly spaces its contours evenly, so it is given each height's place among the page's levels."""
    places = np.interp(relief.errors, relief.levels, np.arange(len(relief.levels)))
    return go.Contour(
        x=relief.x,
        y=relief.y,
        z=places.astype(np.float32),
        customdata=relief.errors,
        contours={"start": 1, "end": contours.BANDS - 1, "size": 1},
        colorscale=GROUND,
        line={"color": "rgba(70,88,112,0.35)", "width": 1},
        showscale=False,
        hovertemplate="E(%{x:.4g}, %{y:.4g}) = %{customdata:.4g}<extra></extra>",
    )


def _path(run: "Run", place: int, window: Domain) -> go.Scatter:
    middle = np.add(window.low, window.high) / 2
    reach = np.abs((run.path - middle) / window.extent).max(axis=1, keepdims=True)
    x, y = np.where(reach > FAR, middle + (run.path - middle) * (FAR / np.maximum(reach, FAR)), run.path).T
    return go.Scatter(
        x=x,
        y=y,
        customdata=run.loss,
        name=f"{place + 1} {run.rule.title} {settings_text(run.rule)}".strip(),
        mode="lines+markers",
        line={"color": COLOURS[place], "width": 2},
        marker={"symbol": SHAPES[place], "size": 5},
        hovertemplate="step %{pointNumber}: E(%{x:.6g}, %{y:.6g}) = %{customdata:.6g}",
    )


def _marks(race: "Race") -> list[go.Scatter]:
    minima = survey(race.scene.ground).minima
    ring = {"color": "white", "line": {"color": INK, "width": 2}}
    kinds: list[tuple[str, list[tuple[float, float]], dict[str, Any]]] = [
        ("local minimum", [(m.x, m.y) for m in minima if not m.is_global], {**ring, "size": 7}),
        ("global minimum", [(m.x, m.y) for m in minima if m.is_global], {"symbol": "star", "color": INK}),
        ("start", [race.scene.first_point], ring),
    ]
    return [
        go.Scatter(
            x=[x for x, _ in points],
            y=[y for _, y in points],
            name=name,
            mode="markers",
            marker={"size": 13, **marker},
        )
        for name, points, marker in kinds
        if points
    ]
