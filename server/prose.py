"""A lesson's Markdown as HTML that is safe to put on a page, with its formulas as MathML."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..errors import InputError, quoted
from ..experiments.teaching.lines import Passage
from .typesetting import parsed, polished

MAX_FORMULA_CHARACTERS = 1000

_ELEMENTS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mstyle mpadded mphantom mtable mtr mtd"
)
_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant mathcolor mathsize stretchy fence separator form accent "
    "lspace rspace minsize maxsize largeop movablelimits width height depth linethickness columnalign"
)


def _mathml(latex: str, is_block: bool = False) -> str:
    """The converter passes markup through and reads no command as wrong, so its output is checked."""
    if len(latex) > MAX_FORMULA_CHARACTERS:
        raise InputError(f"A formula has at most {MAX_FORMULA_CHARACTERS:,} characters. Split it.")
    if re.search(r"\\(def|(re)?newcommand|newenvironment|DeclareMathOperator)", latex):
        raise InputError("A formula cannot define commands. Write it out in full.")
    unreadable = InputError(f"Cannot read the formula {quoted(latex)}. Check its LaTeX and its braces.")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise unreadable
    try:
        math = parsed(latex)
    except Exception:  # the converter has a dozen errors with no common base
        raise unreadable from None
    for element in math.iter():
        if element.tag not in _ELEMENTS.split() or (element.tag == "mfrac" and len(element) != 2):
            raise unreadable
        if re.match(r"\\[a-zA-Z]", element.text or ""):
            raise InputError(f"There is no LaTeX command {quoted(element.text)}. Check its spelling.")
        element.attrib = {name: value for name, value in element.items() if name in _ATTRIBUTES.split()}
    if is_block:
        math.set("display", "block")
    return polished(math)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_blank_lines=False, double_inline=True
)
for _kind in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_kind, lambda renderer, tokens, index, *_: tokens[index].meta["mathml"])


def _prepare(token: Token) -> None:
    if token.type == "image":
        raise InputError("A lesson cannot hold an image, since it must work offline. Use a scene.")
    if token.type == "text" and "$$" in token.content:
        raise InputError("This formula is never closed. End it with $$, with no empty line inside it.")
    if token.type.startswith("math"):
        token.meta["mathml"] = _mathml(token.content.strip(), is_block=token.type != "math_inline")


def to_html(passage: Passage, *, inline: bool = False) -> str:
    tokens = (_MARKDOWN.parseInline if inline else _MARKDOWN.parse)(passage.text)
    for token in tokens:
        line = token.map[0] if token.map else 0
        for part in token.children or [token]:
            with passage.below(line).blamed():
                _prepare(part)
            line += part.type.endswith("break") + part.content.count("\n")
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
