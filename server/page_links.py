"""Read the links of the pages other than the explorer. They hold settings, and never a run or an upload."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from ..errors import InputError, unknown, validated
from ..experiments.fitting.problem import rule_for_networks
from ..experiments.fitting.recipe import FitRecipe
from ..experiments.link import Fields, reading_link
from ..experiments.scene import Part, View
from ..experiments.training.method import parse_phases
from ..experiments.training.recipe import MAX_SEED, Recipe
from ..networks.mlp import parse_model
from ..networks.toys import TOYS
from ..optimizers import GradientRule
from . import small_networks, training
from .training_reports import form_of, racer_of

_OPTIMIZERS = {"optimizer": "optimizers"}


class MnistLook(Part):
    view: Literal["results", "compare", "layers", "finder"] = "results"
    across: Literal["steps", "images", "seconds"] = "steps"
    selected: int = Field(0, ge=0)


class SmallNetworksLook(Part):
    data: str = small_networks.OPENING_DATA
    work: Literal["race", "seeds"] = "race"
    seeds: int = Field(20, ge=1, le=small_networks.MAX_SEEDS)
    selected: int = Field(0, ge=0)


class NetworkLook(Part):
    kind: Literal["path", "random", "line"] = "path"
    mode: Literal["contours", "3d"] = "contours"
    seed: int = Field(0, ge=0, le=MAX_SEED)
    since: Literal["peer", "start"] = "peer"  # where a line comes from


def _mnist(fields: Fields) -> dict[str, Any]:
    shared = fields.single(["model", "activation", "init", "scaling", "shuffle", "batch", "epochs", "seed"])
    race = validated(training.Race, {"recipe": shared, **fields.repeated(_OPTIMIZERS)})
    recipe, look = race.recipe_for("gd"), validated(MnistLook, fields.single(MnistLook.model_fields))
    racers = []
    for optimizer in race.optimizers:
        phases = parse_phases(optimizer or Recipe().optimizer, layers=len(recipe.network.widths) - 1)
        rules = [phase.rule for phase in phases]
        for rule in rules:
            if not isinstance(rule, GradientRule):
                raise InputError(f"{rule.title} cannot train on MNIST.")
        racers.append(racer_of(phases, rules))
    selected = min(look.selected, len(racers) - 1)
    return {**look.model_dump(), "form": form_of(recipe), "racers": racers, "selected": selected}


def _small_networks(fields: Fields) -> dict[str, Any]:
    """Only what the link gives, since the page suggests the rest to suit the data."""
    look = validated(SmallNetworksLook, fields.single(SmallNetworksLook.model_fields))
    if look.data not in (data_sets := [*TOYS, "table"]):
        raise unknown("data set", look.data, data_sets)
    names = ["model", "activation", "loss", "scaling", "steps", "goal", "box", "seed"]
    given = fields.single(names) | fields.repeated(_OPTIMIZERS)
    if look.data == "table":
        given |= fields.single(["target", "task"]) | fields.repeated({"ignore": "ignore"})
    recipe = validated(FitRecipe, {"optimizers": small_networks.OPENING.optimizers, **given})
    if len(recipe.optimizers) > small_networks.MAX_RACERS:
        raise InputError(f"The page races up to {small_networks.MAX_RACERS} methods.")
    form = recipe.model_dump(include=set(given) - {"model", "optimizers"})
    hidden = parse_model(recipe.model or "mlp:", recipe.activation).hidden
    if recipe.model:
        form["layers"] = ", ".join(map(str, hidden))
    rules = map(rule_for_networks, recipe.optimizers)
    form["racers"] = [{"name": rule.name, "values": rule.values()} for rule in rules]
    selected = min(look.selected, len(recipe.optimizers) - 1)
    return {"form": form | look.model_dump(exclude={"selected"}), "selected": selected}


def _network(fields: Fields) -> dict[str, Any]:
    look = validated(NetworkLook, fields.single(NetworkLook.model_fields))
    view = validated(View, fields.single(["window", "camera"]))
    return look.model_dump() | {"view": view.model_dump(include={"window", "camera"})}


READERS: dict[str, Callable[[Fields], dict[str, Any]]] = {
    "mnist": _mnist,
    "small-networks": _small_networks,
    "network": _network,
}


class PageLink(Part):
    page: Literal["mnist", "small-networks", "network"]
    link: str


def read_link(request: dict[str, Any]) -> dict[str, Any]:
    asked = validated(PageLink, request)
    with reading_link(asked.link) as fields:
        return READERS[asked.page](fields)
