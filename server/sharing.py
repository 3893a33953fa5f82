"""What the Share dialog asks of the socket."""

from typing import Annotated, Any

from pydantic import Base64Bytes, Field

from ..errors import validated
from ..experiments.problems import obstacle
from ..experiments.race import possible_runs, run_in
from ..experiments.scene import Box, Part, Scene
from ..experiments.sharing.captions import captions_of
from ..experiments.sharing.paths_csv import paths_csv
from ..experiments.sharing.scene_file import read_scene, write_scene
from ..experiments.sharing.snippet import python_for
from ..surfaces import Domain
from .explorer import within_limits
from .ground import deforms, ground
from .turns import in_background


class Shared(Part):
    scene: Scene


class Backdrop(Shared):
    frame: Box
    step: Annotated[int, Field(ge=0)]
    held: str | None = None  # the key of the ground that the page has already


class SceneFile(Part):
    contents: Base64Bytes
    table: str | None = None  # the upload in use, for a scene that was made from a table


def _scene_in(request: dict[str, Any]) -> Scene:
    return within_limits(validated(Shared, request).scene)


def backdrop(request: dict[str, Any]) -> dict[str, Any]:
    """The ground for an export's own frame. The page has the paths already."""
    asked = validated(Backdrop, request)
    scene = within_limits(asked.scene)
    rule = scene.rules[min(scene.view.selected, len(scene.rules) - 1)]
    with in_background():
        run = None if obstacle(rule, scene.ground) else run_in(scene, rule)
        shown = ground(scene, run, min(asked.step, run.steps if run else 0), Domain(*asked.frame), asked.held)
    return {"ground": shown, "deforms": deforms(run)}


def scene_file(request: dict[str, Any]) -> dict[str, Any]:
    return {"text": write_scene(_scene_in(request))}


def python(request: dict[str, Any]) -> dict[str, Any]:
    return {"text": python_for(_scene_in(request))}


def captions(request: dict[str, Any]) -> dict[str, Any]:
    return captions_of(_scene_in(request))._asdict()


def csv_file(request: dict[str, Any]) -> dict[str, Any]:
    with in_background():
        return {"text": paths_csv(possible_runs(_scene_in(request)))}


def read_file(request: dict[str, Any]) -> dict[str, Any]:
    file = validated(SceneFile, request)
    way_out = "Make a surface from that table here first, and then open the file again."
    return {"scene": read_scene(file.contents, file.table, way_out).model_dump()}
