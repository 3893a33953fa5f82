"""Errorscape's pages and routes. Run `errorscape`, or `streamlit run app.py`."""

import importlib.util
import sys
from pathlib import Path

import streamlit as st

# A checkout runs without being installed, whatever its folder is called.
if "errorscape" not in sys.modules:
    _spec = importlib.util.spec_from_file_location("errorscape", Path(__file__).with_name("__init__.py"))
    assert _spec and _spec.loader
    sys.modules["errorscape"] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules["errorscape"])

from errorscape.pages.explorer import explorer
from errorscape.pages.lessons import lessons
from errorscape.pages.methods import methods
from errorscape.pages.mnist import mnist
from errorscape.pages.network import network
from errorscape.pages.small_networks import small_networks
from errorscape.pages.speed_against_memory import speed_against_memory
from errorscape.pages.study import study
from errorscape.server.lifespan import lifespan
from errorscape.server.routes import MIDDLEWARE, ROUTES
from errorscape.views.mount import LOGO


def main() -> None:
    st.set_page_config(page_title="Errorscape", page_icon=LOGO, layout="wide")
    st.logo(LOGO, size="large")
    pages = {
        "": [
            st.Page(lessons, title="Lessons: start here"),
            st.Page(explorer, title="Explorer", default=True),
            st.Page(small_networks, title="Small networks"),
            st.Page(mnist, title="MNIST"),
            st.Page(network, title="Trained network"),
        ],
        "Compare methods": [
            st.Page(speed_against_memory, title="Speed against memory"),
            st.Page(study, title="The study"),
            st.Page(methods, title="Methods"),
        ],
    }
    st.navigation(pages, position="top").run()


app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
