"""A step's `scene` block: which picture it shows, and with which controls."""

from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from ...errors import InputError, chosen
from ..link import from_link, to_link
from ..scene import View
from .lines import Block, Passage
from .picture import Control, Picture
from .race_picture import RacePicture
from .special_pictures import CostsPicture, NetworkPicture, StudyPicture
from .tiny_network import TinyNetwork

MAX_CONTROLS = 8

_GROUNDS = ("surface", "formula", "residual")
_REPEATED = ("optimizer", "residual")
# A table is left out, since it lives in one browser.
_RACE_KEYS = (
    *_GROUNDS,
    "domain",
    "points",
    "start",
    "steps",
    "budget",
    "seed",
    "optimizer",
    *View.model_fields,
)

Entries = list[tuple[str, Passage]]


def _race(entries: Entries) -> Picture:
    fields: dict[str, Any] = {"view": {}}
    for key, value in entries:
        if key in _REPEATED:
            fields.setdefault(f"{key}s", []).append(value.text)
        else:
            (fields["view"] if key in View.model_fields else fields)[key] = value.text
    return RacePicture.of(fields)


def _network(entries: Entries) -> Picture:
    return NetworkPicture.of({key: value.text for key, value in entries})


_PICTURES: dict[str, tuple[tuple[str, ...], Callable[[Entries], Picture]]] = {
    RacePicture.kind: (_RACE_KEYS, _race),
    NetworkPicture.kind: (tuple(TinyNetwork.model_fields), _network),
    CostsPicture.kind: ((), lambda entries: CostsPicture()),
    StudyPicture.kind: ((), lambda entries: StudyPicture()),
}


class Stage(NamedTuple):
    picture: Picture
    controls: tuple[Control, ...]
    block: Block  # with the lines that it took over from the step before


def read_stage(block: Block, before: Stage | None) -> Stage:
    """A block that names no surface, link or picture changes only the lines that it gives."""
    block = _with_link_spelled_out(block)
    if before and not block.all("picture", *_GROUNDS):
        kept = [(key, value) for key, value in before.block.entries if not block.all(key)]
        block = block._replace(entries=kept + block.entries)
    kind = next(iter(block.all("picture")), block.fence._replace(text=RacePicture.kind))
    with kind.blamed():
        keys, build = chosen("picture", kind.text.lower(), _PICTURES)
    block.allow((*keys, "controls", "picture", "link"), _REPEATED)
    entries = [(key, value) for key, value in block.entries if key in keys and value.text]
    picture = _built(build, sorted(entries, key=lambda entry: keys.index(entry[0])), block.fence)
    controls = tuple(control for line in block.all("controls") for control in _controls(line, picture))
    return Stage(picture, controls, block)


def _with_link_spelled_out(block: Block) -> Block:
    """The block's own lines win over those of a pasted link."""
    entries = [(key, value) for key, value in block.entries if key != "link"]
    for link in block.all("link"):
        with link.blamed():
            query = to_link(from_link(link.text.rpartition("?")[2]))
        fields = [(key, link._replace(text=text)) for key, text in parse_qsl(query, keep_blank_values=True)]
        entries += [(key, value) for key, value in fields if key != "v" and not block.all(key)]
    return block._replace(entries=entries)


def _built(build: Callable[[Entries], Picture], entries: Entries, fence: Passage) -> Picture:
    try:
        return build(entries)
    except InputError as error:
        # The line to blame is the first with which the picture fails in the same way.
        for count, (_, value) in enumerate(entries, 1):
            try:
                build(entries[:count])
            except InputError as earlier:
                if str(earlier) == str(error):
                    raise value.mistake(error) from None
        raise fence.mistake(error) from None


def _controls(line: Passage, picture: Picture) -> list[Control]:
    with line.blamed():
        names = filter(None, map(str.strip, line.text.split(",")))
        controls = list(dict.fromkeys(map(picture.control, names)))
    if len(controls) > MAX_CONTROLS:
        raise line.mistake(f"A step shows at most {MAX_CONTROLS} controls. Leave some out.")
    return controls
