"""What the lessons page asks of the socket, and the shelf of lessons that it is answered from."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from .. import lessons as built_in
from ..errors import InputError, validated
from ..experiments.scene import Part, Scene
from ..experiments.teaching.picture import Picture
from ..experiments.teaching.race_picture import RacePicture
from ..experiments.teaching.reader import lesson_files, read_outline, read_steps
from ..experiments.teaching.special_pictures import NetworkPicture, recorded_costs
from ..experiments.teaching.step import Step
from ..experiments.teaching.tiny_network import TinyNetwork
from .explorer import open_scene, within_limits
from .prose import to_html

BUILT_IN = Path(built_in.__file__).parent
ADDED_PART = "More lessons"  # the heading over a lecturer's lessons that name no part


class Lesson:
    """Its steps are read when first needed: a typed surface takes a second, and the list needs none."""

    def __init__(self, file: Path, part: str = "") -> None:
        self.outline = read_outline(file)
        self.part = self.outline.part or part

    @cached_property
    def steps(self) -> list[Step]:
        return read_steps(self.outline)

    @cached_property
    def shown(self) -> list[dict[str, Any]]:
        """The steps as the page gets them."""
        return [_shown(step) for step in self.steps]

    def faults(self, slow_too: bool = True) -> Iterator[InputError]:
        """A mistake in the file's format is raised, and each false claim or broken challenge is yielded."""
        for step, _ in zip(self.steps, self.shown, strict=True):
            yield from step.faults(slow_too)


class Checked(NamedTuple):
    file: str
    claims: int
    challenges: int
    mistakes: list[str]


class Number(Part):
    number: int


class Attempt(Part):
    lesson: int
    step: int
    scene: Scene | None = None
    network: TinyNetwork | None = None


_added: list[Lesson] = []


@cache
def _built_in() -> list[Lesson]:
    return [Lesson(file) for file in lesson_files(BUILT_IN)]


def shelf() -> list[Lesson]:
    return _built_in() + _added


def load_folder(path: Path | str) -> None:
    """Add a folder's lessons after the others, or none of them if one has a mistake."""
    lessons = [Lesson(file, ADDED_PART) for file in lesson_files(Path(path))]
    for lesson in lessons:
        if fault := next(lesson.faults(slow_too=False), None):
            raise fault
    _added.extend(lessons)


def check_folder(path: Path | str) -> list[Checked]:
    """Read every lesson of a folder, or one lesson's file, and run all its claims and challenges."""
    path = Path(path)
    return [_checked(file) for file in ([path] if path.suffix.lower() == ".md" else lesson_files(path))]


def _checked(file: Path) -> Checked:
    try:
        lesson = Lesson(file)
        claims = sum(len(step.claims) for step in lesson.steps)
        challenges = sum(step.challenge is not None for step in lesson.steps)
        return Checked(file.name, claims, challenges, list(map(str, lesson.faults())))
    except InputError as mistake:
        return Checked(file.name, 0, 0, [str(mistake)])


def scenes() -> Iterator[Scene]:
    for lesson in shelf():
        yield from (step.picture.scene for step in lesson.steps if isinstance(step.picture, RacePicture))


def _shown(step: Step) -> dict[str, Any]:
    picture, question, challenge = step.picture, step.question, step.challenge
    with step.title.blamed():
        race = open_scene({"scene": picture.scene}) if isinstance(picture, RacePicture) else {}
    return {
        "title": step.title.text,
        "html": to_html(step.prose),
        "picture": picture.kind,
        "scene": None,
        "surface": None,
        **race,
        "network": picture.network.model_dump() if isinstance(picture, NetworkPicture) else None,
        "controls": [control._asdict() for control in step.controls],
        "question": question
        and {
            "html": to_html(question.ask, inline=True),
            "options": [to_html(option, inline=True) for option in question.options],
            "answer": question.answer,
            "why": to_html(question.why, inline=True),
        },
        "challenge": challenge
        and {"html": to_html(challenge.task, inline=True), "hint": to_html(challenge.hint, inline=True)},
    }


def _find(number: int) -> Lesson:
    if not 1 <= number <= len(shelf()):
        raise InputError(f"There is no such lesson. Choose one from 1 to {len(shelf())}.")
    return shelf()[number - 1]


def _entry(number: int, lesson: Lesson) -> dict[str, Any]:
    title, summary, _, sections = lesson.outline
    return {"number": number, "title": title, "summary": summary, "part": lesson.part, "steps": len(sections)}


def list_lessons(request: dict[str, Any]) -> dict[str, Any]:
    return {"lessons": [_entry(number, lesson) for number, lesson in enumerate(shelf(), 1)]}


def open_lesson(request: dict[str, Any]) -> dict[str, Any]:
    number = validated(Number, request).number
    lesson = _find(number)
    return {"number": number, "title": lesson.outline.title, "steps": lesson.shown}


def costs(request: dict[str, Any]) -> dict[str, Any]:
    return recorded_costs()


def check_challenge(request: dict[str, Any]) -> dict[str, Any]:
    attempt = validated(Attempt, request)
    step = dict(enumerate(_find(attempt.lesson).steps, 1)).get(attempt.step)
    if not (step and step.challenge):
        raise InputError("That step has no challenge. Reload the page.")
    solved, message = step.challenge.judge(_as_attempted(step, attempt))
    return {"solved": solved, "message": message}


def _as_attempted(step: Step, attempt: Attempt) -> Picture:
    """The step's own picture, with only its controls set as the student has them."""
    picture = step.picture
    if isinstance(picture, RacePicture) and attempt.scene:
        picture = picture.changed(picture.values_in(attempt.scene, step.controls))
        within_limits(picture.scene)
        return picture
    if isinstance(picture, NetworkPicture) and attempt.network:
        return picture.changed({control: getattr(attempt.network, control.key) for control in step.controls})
    raise InputError("That is not this step's picture. Reload the page.")
