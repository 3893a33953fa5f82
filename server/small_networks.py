"""What the pages Small networks and Speed against memory ask of the server."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from ..errors import InputError, validated
from ..experiments.fitting.costs import measure_costs
from ..experiments.fitting.live import live_race
from ..experiments.fitting.loop import Form, state_size
from ..experiments.fitting.problem import rule_for_networks
from ..experiments.fitting.recipe import TABLE_HIDDEN, TABLE_STEPS, Contest, FitRecipe, Room, prepare
from ..experiments.fitting.seeds import many_seeds
from ..networks.activations import ACTIVATIONS
from ..networks.objective import LOSSES
from ..networks.toys import TOYS
from ..optimizers import RULES, Rule
from ..scaling import SCALINGS
from .describe import describe_rule
from .slices import Owner, Report, Work, slices
from .uploads import table_of

MAX_RACERS = 8
MAX_SEEDS = 100
MAX_PAGE_STEPS = 100_000
TABLE_GOAL = 0.02
# Lower than the command line's, so that a step stays brief and the server small.
PAGE_ROOM = Room(memory=250e6, operations=6e10, way_out=", or use the command line")
OPENING_DATA = "circles"
OPENING = FitRecipe(loss="squared", optimizers=("gd", "adam", "bfgs", "lm"))


class Order(Owner):
    work: Literal["race", "seeds", "costs"]
    data: str = Field(OPENING_DATA, max_length=64)  # a built-in data set, unless there is an upload
    upload: str | None = Field(None, max_length=64)
    recipe: FitRecipe = FitRecipe()
    seeds: int = Field(20, ge=1, le=MAX_SEEDS)


def warm_up() -> None:
    """Compile the opening race, so that the page starts at once."""
    contest, rules = prepare(OPENING_DATA, OPENING)
    for rule in rules:
        contest.stages(rule, PAGE_ROOM)


def choices(request: dict[str, Any]) -> dict[str, Any]:
    """What the form offers, and what it opens with."""
    data = {name: (toy.title, toy.hidden, toy.steps, toy.goal) for name, toy in TOYS.items()}
    data["table"] = ("Your own table", TABLE_HIDDEN, TABLE_STEPS, TABLE_GOAL)
    return {
        "rules": [_describe(kind) for kind in RULES.values()],
        "data": {
            name: {"title": title, "layers": ", ".join(map(str, hidden)), "steps": steps, "goal": goal}
            for name, (title, hidden, steps, goal) in data.items()
        },
        "activations": {name: activation.title for name, activation in ACTIVATIONS.items()},
        "losses": LOSSES,
        "scalings": SCALINGS,
        "opening": {"data": OPENING_DATA, **OPENING.model_dump()},
        "most": {"racers": MAX_RACERS, "seeds": MAX_SEEDS, "steps": MAX_PAGE_STEPS},
    }


def _describe(kind: type[Rule]) -> dict[str, Any]:
    """Many seeds take the place of many starts here."""
    about = describe_rule(kind)
    settings = [setting for setting in about["settings"] if setting["key"] != "starts"]
    return about | {"settings": settings, "defaults": rule_for_networks(kind.name).values()}


def start(request: dict[str, Any]) -> Report:
    order = validated(Order, request)
    return slices.start(order.key, lambda: _plan(order))


def _plan(order: Order) -> Work:
    recipe = order.recipe
    if order.work == "costs":
        return Work(measure_costs(recipe.goal, PAGE_ROOM._replace(way_out="")), PAGE_ROOM.memory / 2)
    contest, rules = prepare(table_of(order.token, order.upload) if order.upload else order.data, recipe)
    if len(rules) > MAX_RACERS or contest.steps > MAX_PAGE_STEPS:
        raise InputError(f"The page races up to {MAX_RACERS} methods for up to {MAX_PAGE_STEPS:,} steps.")
    reports: Iterator[Report]
    if order.work == "race":
        reports = live_race(contest, rules, recipe.seed, PAGE_ROOM)
    else:
        reports = many_seeds(contest, rules, range(recipe.seed, recipe.seed + order.seeds), PAGE_ROOM)
    about = _about(contest)
    return Work(({**report, **about} for report in reports), _size(contest, rules))


def _size(contest: Contest, rules: list[Rule]) -> float:
    """The rows, as they were read and once scaled, and each run's state. One too large is never allocated."""
    rows = 3 * contest.examples.training.x.nbytes
    return rows + sum(
        min(state_size(Form.of(rule, contest.objective, contest.blocks)), PAGE_ROOM.memory) for rule in rules
    )


def _about(contest: Contest) -> Report:
    examples, network = contest.examples, contest.objective.network
    return {
        "widths": network.widths,
        "weights": network.weight_count,
        "task": examples.task,
        "notes": examples.notes,
        "steps": contest.steps,
        "goal": contest.goal,
    }
