"""A student on the MNIST page, who asks what views/static/training/session.js asks."""

import asyncio
from random import Random
from time import perf_counter
from typing import Any

from .phone import Phone, Reply
from .tally import Tally

POLL_SECONDS = 0.125


class Trainee:
    """Trains the page's default network, and starts again whenever a run ends."""

    def __init__(self, phone: Phone, chance: Random, tally: Tally) -> None:
        self._phone, self._chance, self._tally = phone, chance, tally
        self._ended: list[str] = []

    async def begin(self, sockets: int) -> None:
        self._line = await self._phone.line(signed=False)
        for _ in range(sockets - 1):
            await self._phone.line()
        await self._line.ask("training choices")
        await self._act("watch")
        await self._line.ask("training plan")

    async def carry_on(self) -> None:
        while True:
            sent = perf_counter()
            run, steps = (await self._act("start", recipe={"seed": self._chance.randrange(1000)}))[-1], 0
            while run["state"] == "running":
                await asyncio.sleep(sent + POLL_SECONDS - perf_counter())
                sent = perf_counter()
                run = (await self._act("watch"))[-1]
                self._tally.note_steps(self._phone.token, run["steps"] - steps, "place_in_queue" in run)
                steps = run["steps"]
            assert run["state"] == "finished", "A training run failed"
            self._ended = [*self._ended[-6:], run["id"]]

    async def _act(self, action: str, **details: Any) -> list[Reply]:
        asked = {"token": self._phone.token, "action": action, "known": self._ended, **details}
        runs: list[Reply] = (await self._line.ask("training", **asked))["runs"]
        return runs
