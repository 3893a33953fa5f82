"""Every request that the live socket takes, by the name in its "ask" field."""

from collections.abc import Callable
from typing import Any

from . import (
    explorer,
    finished_runs,
    lessons,
    maps,
    network,
    sharing,
    slices,
    small_networks,
    study,
    tiny_network,
    training,
    uploads,
)

HANDLERS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "are you there": lambda request: {},
    "catalogue": explorer.catalogue,
    "open": explorer.open_scene,
    "draw": explorer.draw,
    "recall table": uploads.recall,
    "settings-map": maps.settings_map,
    "basin-map": maps.basin_map,
    "drop-map": maps.drop_map,
    "tune": maps.tune,
    "success": maps.success,
    "training choices": training.choices,
    "training plan": training.plan,
    "training eta": training.try_eta,
    "training": training.control,
    "finished runs": finished_runs.visit,
    "read drawing": network.read_drawing,
    "network start work": network.start,
    "network next slice": slices.go_on,
    "study opening": study.opening,
    "study": study.control,
    "small-network choices": small_networks.choices,
    "start work": small_networks.start,
    "next slice": slices.go_on,
    "tiny network": tiny_network.pass_through,
    **lessons.HANDLERS,
    **sharing.HANDLERS,
}
