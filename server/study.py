"""What the study's page asks of the server."""

from collections import OrderedDict
from functools import cache
from threading import Lock
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError, validated
from ..experiments.study.files import SHIPPED, Study
from ..experiments.study.findings import OUTCOME_WORDS, findings
from ..experiments.study.rows import DIFFERENCES, FULL_STEPS, ROWS, SHORT_STEPS, Setup
from ..experiments.study.signs import HEADERS, explain_signs, signs_table
from ..experiments.study.study import Plan
from ..experiments.study.table import Line, cells, lines, remarks
from ..experiments.training.curve import smoothed
from ..experiments.training.run import Progress, Trained
from .trainer import Job
from .training import trainer

MAX_RERUNS = 300  # more than there are seats. The least recently watched makes way.


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: str = Field(min_length=16, max_length=64)
    action: Literal["watch", "start", "pause", "resume", "clear"] = "watch"
    steps: int = Field(SHORT_STEPS, ge=1, le=FULL_STEPS)  # for start
    literal: bool = False  # for start


class Rerun:
    """A browser's own study. Only a visit starts its next row, so one that is abandoned goes no further."""

    def __init__(self, token: str, plan: Plan) -> None:
        self.study, self.tasks = plan.blank(), plan.tasks()
        self._seat = f"{token} study"  # in the trainer, beside the same browser's run on the MNIST page
        self._paused = self._row_begun = False
        self._lock = Lock()

    def visit(self, paused: bool | None = None) -> dict[str, Any]:
        with self._lock:
            self._paused = self._paused if paused is None else paused
            try:
                current = self._carry_on()
            except InputError:
                self._paused = True
                raise
            return self._report(current)

    @property
    def _finished(self) -> bool:
        return len(self.study.runs) == len(self.tasks)

    def _carry_on(self) -> Progress | None:
        """Keep a row that has finished and begin the next. Returns the progress of the row under way."""
        job = (
            trainer.visit(self._seat, Job.pause if self._paused else Job.resume) if self._row_begun else None
        )
        if job and job.state == "failed":
            self._row_begun = False
            raise InputError("This row failed on the server. Its log has the details. Resume to try again.")
        if job and isinstance(latest := job.latest, Trained):
            # A row that had to make way for the queue is no result, and begins again.
            if latest.status != "stopped":
                self.study.runs.append(self.tasks[len(self.study.runs)].result(latest))
            job, self._row_begun = None, False
        if not (job or self._paused or self._finished):
            job = trainer.start(self._seat, self.tasks[len(self.study.runs)].recipe)
            self._row_begun = True
        return job.latest if job else None

    def _report(self, current: Progress | None) -> dict[str, Any]:
        done = len(self.study.runs)
        share = current.steps / current.recipe.total_steps if current else 0
        setups = {task.row: Setup(task.recipe.optimizer, task.recipe.batch) for task in self.tasks}
        report = _describe(self.study, setups)
        if current:
            report["rows"][done] |= {"share": share, **_curve(current.loss_steps, current.loss)}
        state = "finished" if self._finished else "paused" if self._paused else "running"
        return report | {"state": state, "done": done, "share": (done + share) / len(self.tasks)}


_reruns: OrderedDict[str, Rerun] = OrderedDict()
_reruns_lock = Lock()


def opening(request: dict[str, Any]) -> dict[str, Any]:
    """The results that ship, and the page's fixed text."""
    return _opening()


def control(request: dict[str, Any]) -> dict[str, Any]:
    """Act on the browser's own study, and say how it stands. `rerun` is null if there is none."""
    asked = validated(Request, request)
    with _reruns_lock:
        dropped = _reruns.pop(asked.token, None) if asked.action in ("start", "clear") else None
        if asked.action == "start":
            _reruns[asked.token] = Rerun(asked.token, Plan(steps=asked.steps, literal=asked.literal))
        if rerun := _reruns.get(asked.token):
            _reruns.move_to_end(asked.token)
        if len(_reruns) > MAX_RERUNS:
            _reruns.popitem(last=False)
    if dropped:
        dropped.visit(paused=True)
    return {"rerun": rerun.visit({"pause": True, "resume": False}.get(asked.action)) if rerun else None}


@cache
def _opening() -> dict[str, Any]:
    tuned, literal = (Study.read(SHIPPED / Plan(literal=literal).file_name) for literal in (False, True))
    return {
        "shipped": {
            "tuned": _describe(tuned, _setups(tuned)),
            "literal": _describe(literal, _setups(literal)),
        },
        "lengths": {"short": SHORT_STEPS, "full": FULL_STEPS},
        "differences": DIFFERENCES,
        "signs": {"headers": HEADERS, "rows": signs_table(tuned.signs), "text": explain_signs(tuned.signs)},
    }


def _setups(study: Study) -> dict[str, Setup]:
    return {run.row: Setup(run.optimizer, run.batch) for run in study.runs}


def _describe(study: Study, setups: dict[str, Setup]) -> dict[str, Any]:
    summed = lines(study)
    return {
        **study.model_dump(include={"command", "hardware", "steps", "literal"}),
        "rows": [_row(key, setup, summed.get(key), study.steps) for key, setup in setups.items()],
        "remarks": remarks(study),
        "findings": [found._asdict() | {"word": OUTCOME_WORDS[found.outcome]} for found in findings(study)],
    }


def _row(key: str, setup: Setup, line: Line | None, steps: int) -> dict[str, Any]:
    row = {"key": key, "title": ROWS[key].title, "is_ours": not ROWS[key].published, **setup._asdict()}
    row["cells"] = cells(key, line)
    if line:
        row |= _curve(line.runs[0].loss_steps, line.runs[0].loss)
        row["reaches"] = line.reaches_published if steps == FULL_STEPS else None
    return row


def _curve(steps: Any, loss: Any) -> dict[str, np.ndarray]:
    return {"loss_steps": np.asarray(steps, np.int32), "loss": smoothed(np.asarray(loss)).astype(np.float32)}
