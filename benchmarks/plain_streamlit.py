"""The slider benchmark's peer: the same scene with `st.slider` and an animated `st.plotly_chart`."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from errorscape import race
from errorscape.surfaces import find_surface, heights

FRAMES = 50
OTHERS = ["gd:eta=0.001", "nag:eta=0.0003", "rprop:eta=0.01", "rmsprop:eta=0.005", "adam:eta=0.02"]


@st.cache_resource
def contours() -> dict[str, object]:
    """Plain values, since sessions that share one Plotly trace spoil it for each other."""
    surface = find_surface("rosenbrock")()
    x, y, errors = heights(surface, surface.domain, 150)
    return {"x": x, "y": y, "z": np.log1p(errors), "showscale": False}


eta = st.slider("η", 0.0001, 0.0006, 0.0003, step=0.000001, format="%f")
runs = race("rosenbrock", [f"momentum:eta={eta}", *OTHERS], steps=500)


def paths(steps: int) -> list[go.Scatter]:
    return [go.Scatter(x=run.path[:steps, 0], y=run.path[:steps, 1], mode="lines") for run in runs]


frames = [go.Frame(data=paths(steps), traces=list(range(1, 7))) for steps in range(1, 501, 500 // FRAMES)]
play = {"type": "buttons", "buttons": [{"label": "Play", "method": "animate", "args": [None]}]}
layout = {"title": f"η = {eta:.6f}", "updatemenus": [play], "height": 560}
st.plotly_chart(go.Figure([go.Contour(**contours()), *paths(501)], layout, frames))
