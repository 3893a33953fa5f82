"""From a lesson's Markdown file to its steps. docs/writing-lessons.md has the format."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...errors import InputError, quoted, unknown
from ...files import decode, read_up_to
from .claims import Claim
from .lines import Block, Passage
from .picture import Picture
from .staging import Stage, read_stage
from .step import Challenge, Question, Step

MAX_BYTES = 100_000
MAX_STEPS = 30
MAX_LESSONS = 100  # in a folder
MAX_OPTIONS = 6

_STEP_BLOCKS = ("scene", "question", "challenge", "claims")
_SHOWN_AS_CODE = ("text", "python", "sh")
_OUTLINE = MarkdownIt("commonmark", {"html": False})


@dataclass
class Section:
    """A heading and all that follows it."""

    title: Passage
    lines: list[str]  # of prose. A block's lines are blanked, which keeps the numbers of the others.
    blocks: dict[str, Block] = field(default_factory=dict)


class Outline(NamedTuple):
    title: str
    summary: str
    part: str
    sections: list[Section]  # one for each step


def lesson_files(folder: Path) -> list[Path]:
    """In the order of their names, where 2 comes before 10."""
    try:
        files = [file for file in folder.iterdir() if file.suffix.lower() == ".md" and file.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Choose another.") from None
    files = [file for file in files if file.name[0] not in "._~" and file.stem.lower() != "readme"]
    if not 1 <= len(files) <= MAX_LESSONS:
        raise InputError(
            f"{folder} holds {len(files):,} lessons. Put from 1 to {MAX_LESSONS} .md files in it."
        )
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda run: run[0].zfill(20), file.name.casefold()))


def read_outline(file: Path) -> Outline:
    """Quick, since it builds no scene."""
    head, *sections = _sections(Passage(_text_of(file), file.name, 1))
    summary = " ".join(_plain(token) for token in _OUTLINE.parse("\n".join(head.lines))).strip()
    if not summary:
        raise head.title.mistake("The title needs a summary. Write one sentence below it.")
    if not sections:
        raise head.title.mistake("A lesson needs a step. Begin one with a line like `## First step`.")
    if len(sections) > MAX_STEPS:
        raise sections[MAX_STEPS].title.mistake(f"A lesson has at most {MAX_STEPS} steps. Split it in two.")
    part = ""
    if about := head.blocks.get("lesson"):
        about.allow(["part"])
        part = about.needs("part")[0].text
    return Outline(head.title.text, " ".join(summary.split()), part, sections)


def read_steps(outline: Outline) -> list[Step]:
    steps, stage = [], None
    for section in outline.sections:
        if "scene" in section.blocks:
            stage = read_stage(section.blocks["scene"], stage)
        if stage is None:
            raise section.title.mistake("The first step needs a picture. Add a ```scene block to it.")
        steps.append(_step(section, stage))
    return steps


def _text_of(file: Path) -> str:
    data = read_up_to(MAX_BYTES, file, shown_as=file.name)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file.name} is too large: the limit is {MAX_BYTES // 1000} kB. Split the lesson.")
    if (decoded := decode(data)) is None:
        raise InputError(f"{file.name} is not a text file. Save it as plain text in UTF-8.")
    return re.sub(r"\r\n?", "\n", str(decoded)).replace("\N{NO-BREAK SPACE}", " ")


def _plain(token: Token) -> str:
    return "".join(" " if child.type.endswith("break") else child.content for child in token.children or ())


def _sections(whole: Passage) -> list[Section]:
    lines, tokens = whole.text.split("\n"), _OUTLINE.parse(whole.text)
    if not tokens or tokens[0].tag != "h1":
        raise whole.mistake("A lesson begins with its title. Write a line like `# Momentum` first.")
    sections: list[Section] = []
    for index, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        first, end = token.map
        if token.tag in ("h1", "h2"):
            title = whole.below(first, _plain(tokens[index + 1]))
            if not title.text or (token.tag == "h1" and sections):
                raise title.mistake("A lesson has one `# Title`, and each step begins with `## Its title`.")
            if sections:
                del sections[-1].lines[title.line - sections[-1].title.line :]
            sections.append(Section(title, [""] * (end - first) + lines[end:]))
        elif token.type == "fence" and token.info.strip().lower() not in _SHOWN_AS_CODE:
            section, fence = sections[-1], whole.below(first, token.info.strip().lower())
            _add_block(section, fence, token, _STEP_BLOCKS if len(sections) > 1 else ("lesson",))
            offset = fence.line - section.title.line
            section.lines[offset : offset + end - first] = [""] * (end - first)
    return sections


def _add_block(section: Section, fence: Passage, token: Token, kinds: tuple[str, ...]) -> None:
    if fence.text not in kinds:
        raise fence.mistake(unknown("block here called", fence.text, (*kinds, *_SHOWN_AS_CODE)))
    if fence.text in section.blocks:
        raise fence.mistake(f"This is a second {fence.text} block. Join the two, or begin a new step.")
    if re.search(r"^(```|## )", token.content, re.MULTILINE):
        raise fence.mistake(
            f"This {fence.text} block is never closed. End it with a line of three backticks."
        )
    section.blocks[fence.text] = Block.read(fence, token.content, "claim" if fence.text == "claims" else None)


def _step(section: Section, stage: Stage) -> Step:
    question, challenge, claims = map(section.blocks.get, ("question", "challenge", "claims"))
    return Step(
        section.title,
        section.title.below(0, "\n".join(section.lines)),
        stage.picture,
        stage.controls,
        _question(question) if question else None,
        _challenge(challenge, stage) if challenge else None,
        _claims(claims, stage.picture) if claims else [],
    )


def _question(block: Block) -> Question:
    block.allow(("ask", "right", "wrong", "why"), repeated=("wrong",))
    ask, right, _, why = (block.needs(key)[0] for key in ("ask", "right", "wrong", "why"))
    options = [option for option in block.all("right", "wrong") if option.text]
    if len(options) > MAX_OPTIONS:
        raise options[MAX_OPTIONS].mistake(f"A question has at most {MAX_OPTIONS} options. Leave some out.")
    return Question(ask, options, options.index(right), why)


def _challenge(block: Block, stage: Stage) -> Challenge:
    block.allow(("task", "goal", "hint", "solution"), repeated=("goal",))
    task, hint, solution = (block.needs(key)[0] for key in ("task", "hint", "solution"))
    for goal in block.needs("goal"):
        if Claim.read(goal, stage.picture).is_slow:
            raise goal.mistake(
                "This takes too long to check after each move of a slider. Choose another goal."
            )
    with solution.blamed():
        _, moved = stage.picture.after(solution.text)
    if hidden := [control.key for control in moved if control not in stage.controls]:
        raise solution.mistake(
            f"Students cannot change {quoted(hidden[0])} here. Add it to the scene's controls."
        )
    return Challenge(task, hint, block.needs("goal"), solution)


def _claims(block: Block, opening: Picture) -> list[Claim]:
    """Those below a `with:` line are about the opening picture with its changes."""
    block.allow(("claim", "with"), repeated=("claim", "with"))
    claims, picture = [], opening
    for key, line in block.entries:
        if key == "with":
            with line.blamed():
                picture = opening.after(line.text)[0]
        else:
            claims.append(Claim.read(line, picture))
    return claims
