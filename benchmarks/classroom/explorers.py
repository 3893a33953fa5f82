"""Students on the explorer. They ask what views/static/explorer/session.js asks, in the same order."""

import asyncio
import math
from contextlib import suppress
from copy import deepcopy
from random import Random
from time import perf_counter
from typing import Any

from .phone import Line, Phone, Refused, Reply
from .tally import Tally

MOVES_A_SECOND, DRAG_SECONDS, ROUND_SECONDS = 30, 2.0, 10.0
SCENE_CHANGES = 0.2  # of rounds. Two in three go to any surface, and the rest to any method.
GROUND_DRAGS = 0.1  # of drags on the narrow valley, which move κ and so need new contours at every move
THE_END = 10**9
MAP_SIZES = (32, 128)
FORMULAS = [
    "sin({a}x)cos(2y) + (x^2 + y^2)/{b}",
    "(x^2 - {a}y)^2 + ln({b} + x^2)",
    "|x - {a}| + y^4 - xy/{b}",
    "x^4 + {a}y^4 - {b}xy",
]
NONSENSE = ["x^^2 + (y", "hello world", "import os", "1/0"]


class Explorer:
    """In every round of ten seconds, one drag of two, and now and then another scene."""

    scene: dict[str, Any]
    _line: Line

    def __init__(self, phone: Phone, chance: Random, tally: Tally) -> None:
        self._phone, self._chance, self._tally = phone, chance, tally
        self._held: str | None = None
        # Screens differ, so no two students frame the very same ground.
        self._margin = chance.uniform(0, 0.3)

    async def begin(self, sockets: int, link: str = "") -> None:
        self._line = await self._phone.line()
        await self._open(link=link)
        self._catalogue = await self._line.ask("catalogue")
        for _ in range(sockets - 1):
            await self._phone.line()
        await self.draw()

    async def carry_on(self) -> None:
        due = perf_counter() + self._chance.uniform(0, ROUND_SECONDS)
        while True:
            await asyncio.sleep(due - perf_counter())
            due = perf_counter() + ROUND_SECONDS
            await self.drag()
            await self.between_drags()

    async def draw(self) -> None:
        reply = await self._line.ask("draw", scene=self.scene, frame=self._frame, at=THE_END, held=self._held)
        self._held = reply["ground"]["key"] if reply["ground"] else self._held

    async def drag(self) -> None:
        """One request is in flight, and the next carries the hand's newest place. No value comes twice."""
        if not (slider := self._slider()):
            return
        settings, setting = slider
        key, (low, high) = setting["key"], setting["slider"] or (setting["low"], setting["high"])
        first, turn, began = settings[key], self._chance.choice((-1, 1)), perf_counter()
        move = 0
        while move < MOVES_A_SECOND * DRAG_SECONDS:
            await asyncio.sleep(began + move / MOVES_A_SECOND - perf_counter())
            sent = perf_counter()
            swing = turn * math.sin(2 * math.pi * (sent - began) / DRAG_SECONDS)
            value = first * 3**swing if setting["log"] else first + 0.2 * swing * (high - low)
            settings[key] = min(max(value, low), high)
            await self.draw()
            self._tally.note("slider", perf_counter() - sent)
            move = max(move + 1, int((perf_counter() - began) * MOVES_A_SECOND))

    async def between_drags(self) -> None:
        if self._chance.random() >= SCENE_CHANGES:
            return
        scene, view = self.scene, self.scene["view"]
        if self._chance.random() < 2 / 3:
            surface = {"name": self._chance.choice(list(self._catalogue["surfaces"])), "settings": {}}
            await self.change("scene", {"surface": surface, "budget": scene["budget"], "view": view}, scene)
        else:
            optimizers = list(scene["optimizers"])
            name = self._chance.choice(self._catalogue["rules"])["name"]
            optimizers[view["selected"]] = {"name": name, "settings": {}}
            await self.change("scene", {**scene, "optimizers": optimizers})

    async def change(self, kind: str, scene: dict[str, Any], previous: dict[str, Any] | None = None) -> None:
        began = perf_counter()
        await self._open(scene=scene, previous=previous)
        await self.draw()
        self._tally.note(kind, perf_counter() - began)

    async def _open(self, **request: Any) -> None:
        opened = await self._line.ask("open", **request)
        self.scene, self._surface = opened["scene"], opened["surface"]
        x0, x1, y0, y1 = self._surface["domain"]
        self._frame = [x0, x1, y0 - self._margin * (y1 - y0), y1 + self._margin * (y1 - y0)]

    def _slider(self) -> tuple[dict[str, Any], Reply] | None:
        """The settings that hold it, and its description. A few methods have none in view."""
        if self._surface["name"] == "valley" and self._chance.random() < GROUND_DRAGS:
            return self.scene["surface"]["settings"], self._surface["settings"][0]
        run = self.scene["optimizers"][self.scene["view"]["selected"]]
        rule = next(rule for rule in self._catalogue["rules"] if rule["name"] == run["name"])
        in_view = [one for one in rule["settings"] if one["kind"] == "number" and not one["advanced"]]
        return (run["settings"], self._chance.choice(in_view)) if in_view else None


class Typist(Explorer):
    """Types in every other round: a formula that nobody has typed before, or one time in four, nonsense."""

    async def between_drags(self) -> None:
        chance, view = self._chance, self.scene["view"]
        if chance.random() < 0.5:
            return
        if chance.random() < 0.25:
            with suppress(Refused):
                await self._open(scene={"formula": chance.choice(NONSENSE), "view": view})
                raise AssertionError("Nonsense was taken for a formula")
            return
        formula = chance.choice(FORMULAS).format(a=chance.randint(100, 300) / 100, b=chance.randint(2, 9))
        await self.change("formula", {"formula": formula, "view": view}, self.scene)


class Mapper(Explorer):
    """Has the basin map open, which follows every move on a second socket: coarse first, and then sharp."""

    async def carry_on(self) -> None:
        async with asyncio.TaskGroup() as both:
            both.create_task(super().carry_on())
            both.create_task(self._follow_with_maps(await self._phone.line()))

    async def _follow_with_maps(self, background: Line) -> None:
        mapped = None
        while True:
            if mapped == (wanted := self._mapped()):
                await asyncio.sleep(1 / MOVES_A_SECOND)
                continue
            mapped, frame = wanted, self._frame
            for size in MAP_SIZES:
                began = perf_counter()
                await background.ask(
                    "basin-map", scene=mapped, frame=frame, size=size, client=self._phone.token
                )
                self._tally.note("map", perf_counter() - began)
                if mapped != self._mapped():
                    break

    def _mapped(self) -> dict[str, Any]:
        run = self.scene["optimizers"][self.scene["view"]["selected"]]
        return deepcopy({**self.scene, "optimizers": [run], "view": {}, "start": None})
