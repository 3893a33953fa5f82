"""What the maps and the Tune button ask of the socket."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import Field

from ..errors import InputError, validated
from ..experiments.mapping.axes import require_numeric
from ..experiments.mapping.cells import Effort, require_affordable, sweep_steps
from ..experiments.mapping.maps import SIZE, Size, map_basins, map_settings
from ..experiments.mapping.success import success_curve
from ..experiments.mapping.tuning import tune_scene
from ..experiments.scene import Box, Part, Scene
from ..optimizers import Rule
from ..optimizers.lanes import LANES, fits_lanes
from .explorer import within_limits
from .map_jobs import Dropped, MapJob, drop_jobs_of, job_for
from .turns import in_background

TRIAL_SIZE = 8
SECONDS_AT_FULL_SIZE = 1.5  # a smaller map, which is meant to follow a hand, gets its share by area
SECOND_LOOKS = 24

Client = Annotated[str, Field(max_length=100)]
AMap = TypeVar("AMap")


class Dropping(Part):
    client: Client


class Work(Part):
    scene: Scene
    client: Client | None = None


class Mapping(Work):
    run: Annotated[int, Field(ge=0)] = 0
    size: Size = SIZE

    @property
    def rule(self) -> Rule:
        rules = within_limits(self.scene).rules
        if self.run >= len(rules):
            raise InputError(f"There is no run {self.run}. Choose one from 0 to {len(rules) - 1}.")
        return rules[self.run]


class SettingsMapping(Mapping):
    x: str
    y: str | None = None


class BasinMapping(Mapping):
    frame: Box | None = None


def _effort(job: MapJob) -> Effort:
    return Effort(job.in_turns, job.in_turns, SECOND_LOOKS)


def _in_good_time(draw: Callable[[int, Effort], AMap], asked: Mapping, keys: list[str]) -> AMap:
    """The map at the size asked for, or halved as often as a small trial shows that it must be."""
    dimensions = len(keys) or 2
    require_affordable(asked.size**dimensions, asked.scene.step_limit)
    allowed = SECONDS_AT_FULL_SIZE * min(1, max(asked.size / SIZE, 0.25)) ** 2
    with job_for(asked.client) as job, in_background() as turns:
        in_lanes = fits_lanes(asked.rule) and sweep_steps(asked.scene, asked.rule, keys)
        size, least = asked.size, LANES // 2 if in_lanes else TRIAL_SIZE
        before = turns.seconds
        if size > least:
            draw(least, Effort(job.in_turns, job.in_turns, second_looks=0))
        trial_seconds = turns.seconds - before
        while size > least and trial_seconds * (size / least) ** dimensions > allowed:
            size = max(least, size // 2)
        return draw(size, _effort(job))


def _unless_dropped(
    handler: Callable[[dict[str, Any]], dict[str, Any]],
) -> Callable[[dict[str, Any]], dict[str, Any]]:
    def handle(request: dict[str, Any]) -> dict[str, Any]:
        try:
            return handler(request)
        except Dropped:
            return {"stale": True}

    return handle


@_unless_dropped
def settings_map(request: dict[str, Any]) -> dict[str, Any]:
    asked = validated(SettingsMapping, request)
    keys = [asked.x, asked.y] if asked.y else [asked.x]
    for key in keys:
        require_numeric(asked.rule, key)
    drawn = _in_good_time(lambda *how: map_settings(asked.scene, asked.rule, keys, *how), asked, keys)
    return {
        "x": drawn.x._asdict(),
        "y": drawn.y and drawn.y._asdict(),
        "outcome": drawn.outcome,
        "steps": drawn.steps,
        "most_steps": drawn.steps[~drawn.cells.diverged].max(initial=1),
        "best": drawn.best,
        "theory": [line._asdict() for line in drawn.theory],
    }


@_unless_dropped
def basin_map(request: dict[str, Any]) -> dict[str, Any]:
    asked = validated(BasinMapping, request)
    drawn = _in_good_time(lambda *how: map_basins(asked.scene, asked.rule, asked.frame, *how), asked, [])
    return {
        "frame": drawn.frame,
        "size": len(drawn.x),
        "ending": drawn.ending,
        "steps": drawn.steps,
        "most_steps": drawn.steps[drawn.cells.converged].max(initial=1),
        "global_share": drawn.global_share,
    }


@_unless_dropped
def tune(request: dict[str, Any]) -> dict[str, Any]:
    asked = validated(Work, request)
    with job_for(asked.client) as job, in_background():
        scene, report = tune_scene(within_limits(asked.scene), _effort(job))
    return {"scene": scene.model_dump(), "report": report}


def success(request: dict[str, Any]) -> dict[str, Any]:
    asked = validated(Mapping, request)
    with job_for(None) as job, in_background():
        return success_curve(asked.scene, asked.rule, job.in_turns)._asdict()


def drop_map(request: dict[str, Any]) -> dict[str, Any]:
    drop_jobs_of(validated(Dropping, request).client)
    return {}
