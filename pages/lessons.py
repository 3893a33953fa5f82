"""The guided lessons: prose beside a live picture, a step at a time."""

from ..views.mount import mount


def lessons() -> None:
    mount("lessons")
