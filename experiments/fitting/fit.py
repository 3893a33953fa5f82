"""Race optimizers on a small network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from ...errors import validated
from ...networks.examples import Examples
from ...networks.tables.table import Table, open_table
from ...networks.toys import TOYS
from .recipe import COMMAND_ROOM, Contest, FitRecipe, prepare
from .run import Learner


@dataclass(frozen=True, repr=False)
class Fitted:
    """One optimizer's part in a race. A classification has accuracies, and a regression errors."""

    optimizer: str
    settings: dict[str, Any]
    status: str
    message: str
    steps: int
    evaluations: int
    seconds: float
    memory_bytes: int
    loss: np.ndarray  # E at the start and after each step
    weights: np.ndarray
    train_accuracy: float | None = None
    test_accuracy: float | None = None
    train_error: float | None = None  # root mean squared, in the target's units
    test_error: float | None = None

    @classmethod
    def of(cls, label: str, learner: Learner) -> "Fitted":
        contest, weights = learner.contest, learner.weights
        measure = "accuracy" if contest.examples.classes else "error"
        verdict = learner.verdict()
        return cls(
            label,
            learner.rule.values(),
            verdict.status,
            verdict.message,
            steps=learner.steps,
            evaluations=learner.evaluations,
            seconds=learner.seconds,
            memory_bytes=learner.memory,
            loss=learner.history[0],
            weights=weights,
            **{
                f"train_{measure}": contest.score(weights, contest.examples.training),
                f"test_{measure}": contest.score(weights, contest.examples.held_out),
            },
        )

    def as_dict(self) -> dict[str, Any]:
        plain = {key: value for key, value in vars(self).items() if value is not None and key != "weights"}
        return plain | {"loss": self.loss.tolist()}

    def __repr__(self) -> str:
        return f"<{self.optimizer}: {self.message}>"


@dataclass(frozen=True, repr=False)
class Fit:
    """The runs in the order given, and what they learned from."""

    table: Table | None
    contest: Contest
    runs: list[Fitted]

    @property
    def examples(self) -> Examples:
        return self.contest.examples

    @property
    def rows(self) -> int:
        return (
            self.table.rows if self.table else len(self.examples.training.y) + len(self.examples.held_out.y)
        )

    @property
    def inputs(self) -> list[str]:
        return list(self.examples.inputs)

    @property
    def notes(self) -> list[str]:
        """How the file was read, and everything that was left out."""
        return [*(self.table.notes if self.table else ()), *self.examples.notes]

    def as_dict(self) -> dict[str, Any]:
        examples, objective = self.examples, self.contest.objective
        return {
            "rows": self.rows,
            "inputs": self.inputs,
            "target": examples.target,
            "task": examples.task,
            "classes": list(examples.classes),
            "loss": objective.loss,
            "layers": list(objective.network.widths),
            "train_rows": len(examples.training.y),
            "test_rows": len(examples.held_out.y),
            "columns": self.table.summary()["columns"] if self.table else [],
            "notes": self.notes,
            "runs": [run.as_dict() for run in self.runs],
        }

    def __iter__(self) -> Iterator[Fitted]:
        return iter(self.runs)

    def __getitem__(self, index: int) -> Fitted:
        return self.runs[index]

    def __len__(self) -> int:
        return len(self.runs)

    def __repr__(self) -> str:
        return "\n".join(f"{run.optimizer}: {run.message}" for run in self.runs)


def fit(
    data: str | PathLike[str], target: str | None = None, optimizers: str | Sequence[str] = (), **choices: Any
) -> Fit:
    """Train on a CSV, TSV or xlsx file, or on `"xor"`, `"circles"`, `"spirals"` or `"curve"`.

    Each optimizer, such as `"lm"` or `"adam:eta=0.01"`, starts from the same weights. The choices are `task`,
    `loss`, `steps`, `budget`, `seed`, `model`, `activation`, `scaling`, `ignore`, `goal` and `box`.
    Bad input raises `InputError`.
    """
    specs = [optimizers] if isinstance(optimizers, str) else list(optimizers)
    given = {"target": target, "optimizers": specs or None, **choices}
    recipe = validated(FitRecipe, {key: value for key, value in given.items() if value is not None})
    table = None if data in TOYS else open_table(data)
    contest, rules = prepare(table or str(data), recipe)
    for rule in rules:
        contest.stages(rule, COMMAND_ROOM)  # so that none is refused after others have trained
    runs = [
        Fitted.of(spec, Learner(contest, rule, recipe.seed, COMMAND_ROOM).finish())
        for spec, rule in zip(recipe.optimizers, rules, strict=True)
    ]
    return Fit(table, contest, runs)
