"""Every request that the live socket takes, by the name in its "ask" field."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import (
    explorer,
    finished_runs,
    invitation,
    lessons,
    maps,
    network,
    page_links,
    sharing,
    slices,
    small_networks,
    study,
    tiny_network,
    training,
    uploads,
)

Request = dict[str, Any]


class Handler(NamedTuple):
    answer: Callable[[Request], dict[str, Any]]
    # Such a request begins on the event loop and may be broken off, so it must be safe to repeat.
    comes_often: Callable[[Request], bool] = lambda request: False
    runs_races: bool = False  # without taking turns of its own, so it is given a slider's


HANDLERS = {
    "are you there": Handler(lambda request: {}),
    "catalogue": Handler(explorer.catalogue),
    "open": Handler(explorer.open_scene, runs_races=True),
    "draw": Handler(explorer.draw, comes_often=lambda request: True, runs_races=True),
    "recall table": Handler(uploads.recall),
    "settings-map": Handler(maps.settings_map),
    "basin-map": Handler(maps.basin_map),
    "drop-map": Handler(maps.drop_map),
    "tune": Handler(maps.tune),
    "success": Handler(maps.success),
    "training choices": Handler(training.choices),
    "training plan": Handler(training.plan),
    "training eta": Handler(training.try_eta),
    "training": Handler(training.control, comes_often=lambda request: request.get("action") == "watch"),
    "finished runs": Handler(finished_runs.visit),
    "read drawing": Handler(network.read_drawing),
    "start survey": Handler(network.start),
    "study opening": Handler(study.opening),
    "study": Handler(study.control),
    "small-network choices": Handler(small_networks.choices),
    "start fitting": Handler(small_networks.start),
    "next slice": Handler(slices.go_on),
    "tiny network": Handler(tiny_network.pass_through),
    "lessons": Handler(lessons.list_lessons),
    "lesson": Handler(lessons.open_lesson),
    "check challenge": Handler(lessons.check_challenge, runs_races=True),
    "recorded costs": Handler(lessons.costs),
    "invite": Handler(invitation.invite),
    "read link": Handler(page_links.read_link),
    "read scene file": Handler(sharing.read_file),
    "scene backdrop": Handler(sharing.backdrop),
    "scene file": Handler(sharing.scene_file),
    "scene python": Handler(sharing.python),
    "scene captions": Handler(sharing.captions),
    "scene csv": Handler(sharing.csv_file),
}
