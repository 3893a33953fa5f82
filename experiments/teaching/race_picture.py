"""A race as the picture of a lesson's step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ...errors import InputError, quoted, unknown, validated
from ...settings import Adjustable
from ...surfaces import DataSurface
from ..problems import require_possible
from ..race import Run, run_in
from ..scene import NEEDS_A_MODEL, Scene
from .picture import Control, Gauge, Picture
from .quantities import run_gauge, surface_gauge

SCENE_CONTROLS = ("start", "steps", "budget", "seed", "points")

_SUBJECT = re.compile(r"(run \S+|\S*) ?(.*)")


def _setting(owner: Adjustable, key: str) -> str:
    if key not in owner.settings():
        raise unknown(f"{owner.name} setting", key, owner.settings() or ["none, since it has no settings"])
    return key


@dataclass(frozen=True)
class RacePicture(Picture):
    kind = "race"

    scene: Scene  # with nothing left out
    _runs: dict[int, Run] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        scene = validated(Scene, fields).completed()
        for rule in scene.rules:
            require_possible(rule, scene.ground)
        return cls(scene)

    def run(self, index: int) -> Run:
        if index not in self._runs:
            self._runs[index] = run_in(self.scene, self.scene.rules[index])
        return self._runs[index]

    def _index(self, subject: str, *others: str) -> int:
        """A run goes by its method's name, or by its place: `run 2`."""
        names = [rule.name for rule in self.scene.rules]
        if names.count(subject) > 1:
            place = names.index(subject) + 1
            raise InputError(f"{subject} races more than once. Name it by its place, such as `run {place}`.")
        known = {name: index for index, name in enumerate(names) if names.count(name) == 1}
        known |= {f"run {index + 1}": index for index in range(len(names))}
        if subject not in known:
            raise unknown("run or control", subject, [*known, "surface", *others])
        return known[subject]

    def control(self, name: str) -> Control:
        subject, key = _SUBJECT.findall(" ".join(name.lower().split()))[0]
        if subject in SCENE_CONTROLS and not key:
            if subject == "points" and not isinstance(self.scene.ground, DataSurface):
                raise InputError(NEEDS_A_MODEL)
            if subject in ("steps", "budget") and getattr(self.scene, subject) is None:
                raise InputError(f"The scene has no {subject} to control. Give it a line `{subject}: 500`.")
            return Control("scene", None, subject)
        if subject == "surface":
            return Control("surface", None, _setting(self.scene.ground, key))
        index = self._index(subject, *SCENE_CONTROLS)
        return Control("run", index, _setting(self.scene.rules[index], key))

    def changed(self, values: Mapping[Control, Any]) -> Self:
        fields = self.scene.model_dump()
        for control, value in values.items():
            _holder(fields, control)[control.key] = value
        return self.of(fields)

    def values_in(self, scene: Scene, controls: tuple[Control, ...]) -> dict[Control, Any]:
        """Where these controls stand in another scene. Nothing else of that scene is looked at."""
        fields = scene.model_dump()
        try:
            values = {control: _holder(fields, control)[control.key] for control in controls}
        except (LookupError, TypeError):
            raise InputError("That is not this step's scene. Reload the page.") from None
        return {control: value for control, value in values.items() if value is not None}

    def gauge(self, name: str) -> Gauge:
        subject, quantity = _SUBJECT.findall(name)[0]
        if not quantity:
            raise InputError(
                f"Say whose quantity {quoted(name)} is, and which: `gd steps`, `surface minima`."
            )
        if subject == "surface":
            return surface_gauge(self.scene.ground, quantity)
        index = self._index(subject)
        return run_gauge(self.scene, index, lambda: self.run(index), quantity)


def _holder(fields: dict[str, Any], control: Control) -> dict[str, Any]:
    if control.owner == "scene":
        return fields
    return (fields["surface"] if control.run is None else fields["optimizers"][control.run])["settings"]
