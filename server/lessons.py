"""What the lessons page asks of the socket, and the shelf of lessons that it is answered from."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .. import lessons as built_in
from ..errors import InputError, validated
from ..experiments.scene import Part, Scene
from ..experiments.teaching.lesson import Lesson, Step
from ..experiments.teaching.picture import Picture
from ..experiments.teaching.race_picture import RacePicture
from ..experiments.teaching.reader import lesson_files, read_lesson
from ..experiments.teaching.special_pictures import NetworkPicture
from ..experiments.tiny_network import TinyNetwork
from .explorer import open_scene, within_limits
from .prose import to_html

BUILT_IN = Path(built_in.__file__).parent
ADDED_PART = "More lessons"  # the heading over a lecturer's lessons that name no part


class Shelved(NamedTuple):
    lesson: Lesson
    shown: list[dict[str, Any]]  # its steps, as the page gets them

    @classmethod
    def read(cls, file: Path) -> "Shelved":
        lesson = read_lesson(file)
        return cls(lesson, [_shown(step) for step in lesson.steps])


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


_added: list[Shelved] = []


@cache
def _built_in() -> list[Shelved]:
    return [Shelved.read(file) for file in lesson_files(BUILT_IN)]


def _shelf() -> list[Shelved]:
    return _built_in() + _added


def load_folder(path: Path | str) -> None:
    """Add a folder's lessons after the others, or none of them if one has a mistake."""
    shelved = [Shelved.read(file) for file in lesson_files(Path(path))]
    for lesson, _ in shelved:
        if faults := lesson.faults(slow_too=False):
            raise faults[0]
    _added.extend(
        Shelved(lesson._replace(part=lesson.part or ADDED_PART), shown) for lesson, shown in shelved
    )


def check_folder(path: Path | str) -> Iterator[Checked]:
    """Read every lesson of a folder, or one lesson's file, and run all its claims and challenges."""
    path = Path(path)
    for file in [path] if path.suffix.lower() == ".md" else lesson_files(path):
        try:
            lesson = Shelved.read(file).lesson
            claims = sum(len(step.claims) for step in lesson.steps)
            challenges = sum(step.challenge is not None for step in lesson.steps)
            yield Checked(file.name, claims, challenges, list(map(str, lesson.faults())))
        except InputError as mistake:
            yield Checked(file.name, 0, 0, [str(mistake)])


def scenes() -> Iterator[Scene]:
    for lesson, _ in _shelf():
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


def _find(number: int) -> Shelved:
    shelf = _shelf()
    if not 1 <= number <= len(shelf):
        raise InputError(f"There is no such lesson. Choose one from 1 to {len(shelf)}.")
    return shelf[number - 1]


def list_lessons(request: dict[str, Any]) -> dict[str, Any]:
    return {
        "lessons": [
            {"number": number, "title": title.text, "summary": summary, "part": part, "steps": len(steps)}
            for number, ((title, summary, part, steps), _) in enumerate(_shelf(), 1)
        ]
    }


def open_lesson(request: dict[str, Any]) -> dict[str, Any]:
    number = validated(Number, request).number
    lesson, shown = _find(number)
    return {"number": number, "title": lesson.title.text, "steps": shown}


def check_challenge(request: dict[str, Any]) -> dict[str, Any]:
    attempt = validated(Attempt, request)
    step = dict(enumerate(_find(attempt.lesson).lesson.steps, 1)).get(attempt.step)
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


HANDLERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "lessons": list_lessons,
    "lesson": open_lesson,
    "check challenge": check_challenge,
}
