"""The reference: every method with its formula, settings and cost."""

import streamlit as st

from ..experiments.reference import INTRODUCTION, sections
from ..views.mount import STATIC


def methods() -> None:
    st.html(STATIC / "methods" / "style.css")
    with st.container(horizontal_alignment="center"), st.container(width=900, key="methods"):
        st.title("Methods")
        st.markdown(INTRODUCTION)
        texts = sections()
        heading = st.pills(
            "Family", list(texts), default=next(iter(texts)), required=True, label_visibility="collapsed"
        )
        st.markdown(texts[heading])
