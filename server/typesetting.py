"""LaTeX as MathML, which browsers draw by themselves."""

import re
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring, tostring

from latex2mathml.converter import convert


@lru_cache(maxsize=1024)
def typeset(latex: str) -> str:
    """For our own LaTeX. A lesson's is checked between these two steps, in `prose.py`."""
    return polished(parsed(latex))


def parsed(latex: str) -> Element:
    return fromstring(re.sub(' xmlns="[^"]*"', "", convert(latex), count=1))


def polished(math: Element) -> str:
    for element in math.iter():
        _space(element)
        _clarify(element)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _space(element: Element) -> None:
    """Chromium spaces a sign as it would a subtraction and a function not at all, unless it is told."""
    if element.tag == "mi" and not element.attrib and re.fullmatch("[a-z]{2,}", element.text or ""):
        element.set("class", "function")
    for before, after in pairwise(element):
        if before.text in ("=", "←") and after.text == "−":
            after.attrib.update(form="prefix", lspace="0", rspace="0")


def _clarify(element: Element) -> None:
    """In the formula font a κ passes for an x, and a prime is already raised."""
    if element.text in ("κ", "Δ"):
        element.set("mathvariant", "normal")
    if element.text == "κ":
        element.set("style", "font-family: sans-serif")
    if element.text == "∂":
        element.tag = "mi"
    if element.tag == "msup" and len(element) == 2 and element[1].text in ("′", "″"):
        element.tag = "mrow"
