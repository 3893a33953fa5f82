"""What the explorer asks of the socket."""

from dataclasses import asdict
from functools import cache
from typing import Annotated, Any

from pydantic import Field

from ..errors import InputError, validated
from ..experiments.drawing import progress
from ..experiments.drawing.inspector import explain
from ..experiments.link import from_link, to_link
from ..experiments.problems import obstacle
from ..experiments.race import Run, run_in
from ..experiments.scene import MAX_RUNS, Box, Part, Scene
from ..experiments.theory import stability_limit
from ..optimizers import RULES
from ..scaling import SCALINGS
from ..surfaces import SURFACES, DataSurface, Domain, Surface
from .data_sheet import data_sheet, describe_data
from .describe import describe, describe_rule, describe_schedules
from .drawn_runs import Drawn, drawn, recall_or_run
from .ground import deforms, ground
from .typesetting import typeset

MAX_PAGE_STEPS = 10_000
FIRST_LINK = "selected=1"  # the opening race, with momentum's η and γ at hand


class Opening(Part):
    link: str = ""
    scene: Scene | None = None  # in place of a link
    previous: Scene | None = None  # the scene whose line-up comes along to a new surface


class Drawing(Part):
    scene: Scene
    frame: Box | None = None  # the part of the plane on screen
    at: Annotated[int, Field(ge=0)] = 0  # the playhead, for a fit, or a method that deforms the surface
    held: str | None = None  # the key of the ground that the page has already


@cache
def _catalogue() -> dict[str, Any]:
    return {
        "rules": [describe_rule(kind) for kind in RULES.values()],
        "surfaces": {name: kind.title for name, kind in SURFACES.items()},
        "from_data": [name for name, kind in SURFACES.items() if issubclass(kind, DataSurface)],
        "scalings": SCALINGS,
        "schedules": describe_schedules(),
        "limits": {"runs": MAX_RUNS, "steps": MAX_PAGE_STEPS, "budget": MAX_PAGE_STEPS},
    }


def catalogue(request: dict[str, Any]) -> dict[str, Any]:
    return _catalogue()


def within_limits(scene: Scene) -> Scene:
    if max(scene.step_limit, scene.budget or 0) > MAX_PAGE_STEPS:
        limit = f"{MAX_PAGE_STEPS:,} steps or evaluations"
        raise InputError(f"The page draws at most {limit}. For more, use `errorscape race`.")
    return scene


def open_scene(request: dict[str, Any]) -> dict[str, Any]:
    """Check a link or a scene, and fill in whatever it leaves out."""
    opening = validated(Opening, request)
    scene = opening.scene or from_link(opening.link or FIRST_LINK)
    if opening.previous:
        scene = scene.with_racers_of(opening.previous)
    scene = within_limits(scene).completed()
    surface = {**describe(scene.ground), "domain": scene.ground.domain, "data": describe_data(scene)}
    return {"scene": scene.model_dump(), "surface": surface}


def draw(request: dict[str, Any]) -> dict[str, Any]:
    """Run the race, and return all that the page draws of it."""
    drawing = validated(Drawing, request)
    scene = within_limits(drawing.scene)
    surface, view = scene.ground, scene.view
    place = min(view.selected, len(scene.rules) - 1)
    selected = None if obstacle(scene.rules[place], surface) else run_in(scene, scene.rules[place])
    shown = [
        drawn(selected, scene) if selected and other == place else recall_or_run(scene, rule)
        for other, rule in enumerate(scene.rules)
    ]
    return {
        "link": to_link(scene),
        "runs": shown,
        "axes": _axes(shown, scene),
        "limit": selected and stability_limit(selected.rule, surface),
        "explanation": selected and _explanation(selected, surface, view.step),
        "ground": drawing.frame and ground(scene, selected, drawing.at, Domain(*drawing.frame), drawing.held),
        "data": data_sheet(scene, selected, drawing.at),
        "deforms": deforms(selected) or isinstance(surface, DataSurface),
        "is_random": any(rule.is_random for rule in scene.rules),
    }


def _axes(runs: list[Drawn], scene: Scene) -> dict[str, Any]:
    steady = [run for run in runs if run["status"] not in ("diverged", "unavailable")]
    against = scene.view.against
    reached = [run[against] for run in steady]
    return {
        "x": progress.horizontal_axis(against, reached, max([scene.step_limit, *reached]))._asdict(),
        "y": progress.vertical_axis(
            scene.view.measure, scene.ground, [run["measured"] for run in steady]
        )._asdict(),
    }


def _explanation(run: Run, surface: Surface, step: int | None) -> dict[str, Any] | None:
    if step is None or step >= run.steps:
        return None
    explanation = explain(run, surface, step)
    return {**asdict(explanation), "step": step, "lines": [typeset(line) for line in explanation.lines]}
