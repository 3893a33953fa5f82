"""A lesson's step, once it is read."""

from collections.abc import Iterator
from typing import NamedTuple

from .claims import Claim
from .lines import Mistake, Passage
from .picture import Control, Picture


class Question(NamedTuple):
    ask: Passage
    options: list[Passage]
    answer: int
    why: Passage


class Challenge(NamedTuple):
    task: Passage
    hint: Passage
    goals: list[Passage]
    solution: Passage

    def judge(self, picture: Picture) -> tuple[bool, str]:
        """Whether the picture meets every goal, and how near it is to the first one that it misses."""
        outcomes = [Claim.read(goal, picture).outcome() for goal in self.goals]
        for outcome in outcomes:
            if not outcome.holds:
                return False, f"{outcome.found}; the goal is {outcome.wanted}."
        return True, f"{outcomes[-1].found}."


class Step(NamedTuple):
    title: Passage
    prose: Passage
    picture: Picture
    controls: tuple[Control, ...]
    question: Question | None
    challenge: Challenge | None
    claims: list[Claim]

    def faults(self, slow_too: bool = True) -> Iterator[Mistake]:
        """Its false claims, and a challenge that is solved as it opens or is not solved by its solution."""
        for claim in self.claims:
            if slow_too or not claim.is_slow:
                with claim.source.blamed():
                    holds, found, wanted = claim.outcome()
                if not holds:
                    yield claim.source.mistake(f"This claim is false. {found}, where it says {wanted}.")
        if challenge := self.challenge:
            with challenge.goals[0].blamed():
                solved, message = challenge.judge(self.picture)
            if solved:
                yield challenge.goals[0].mistake(f"This challenge is solved as it opens. {message}")
            solved, message = challenge.judge(self.picture.after(challenge.solution.text)[0])
            if not solved:
                yield challenge.solution.mistake(f"This solution misses the goal. {message}")
