"""Put a live component on a page."""

import hashlib
from pathlib import Path

import plotly
import streamlit as st

STATIC = Path(__file__).with_name("static")
LOGO = str(STATIC / "shared" / "logo.svg")


def _fingerprint() -> str:
    digest = hashlib.sha256(plotly.__version__.encode())
    for file in sorted(STATIC.rglob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


# The address changes whenever a file does, so browsers may keep every file for good.
ASSETS = f"errorscape/{_fingerprint()}"

# Streamlit resends this with every run, so it only fetches the real code.
_LOADER = """
export default ({ parentElement, data }) => {
  const host = import(new URL(`${data.assets}/shared/host.js`, location.href));
  host.then(({ attach }) => attach(parentElement, data.view));
  return () => host.then(({ detach }) => detach(parentElement));
};
"""


def mount(view: str) -> None:
    """Show static/<view>/main.js, styled by static/<view>/style.css."""
    component = st.components.v2.component("errorscape", js=_LOADER, isolate_styles=False)
    component(key=view, data={"assets": ASSETS, "view": view})
