"""Read an optimizer for training, which may have an η for each layer and may switch rule partway."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from ...errors import InputError, quoted
from ...optimizers import RULES, Rule, find_rule
from ...optimizers.searching import Searching
from ...settings import Setting, split_spec

MAX_PHASES = 3
UNTIL = Setting(name="share of the run", help="Where the next rule takes over", low=0.001, high=0.999)


class Phase(NamedTuple):
    """A stretch of a run under one rule."""

    rule: Rule
    until: float  # share of the run at which it ends
    layer_factors: tuple[float, ...]  # each layer's η over the first layer's


def rules_of(kind: type[Rule]) -> dict[str, type[Rule]]:
    return {name: rule for name, rule in RULES.items() if issubclass(rule, kind)}


def needs_whole_set(rule: Rule) -> bool:
    """A line search compares errors, which must all be on the same images."""
    return isinstance(rule, Searching)


def searches_lines(optimizer: str) -> bool:
    """Whether the text names a rule that needs the whole set. It may still hold mistakes."""
    return any(spec.partition(":")[0].strip() in rules_of(Searching) for spec in _split_phases(optimizer))


def parse_phases(optimizer: str, layers: int) -> tuple[Phase, ...]:
    """Read text such as `adam:until=0.2 then gd:eta=0.1/0.05/0.01`. By default, rules share a run equally."""
    specs = _split_phases(optimizer)
    if len(specs) > MAX_PHASES:
        raise InputError(f"A run can use at most {MAX_PHASES} rules. Leave one out.")
    phases: list[Phase] = []
    for place, spec in enumerate(specs):
        start = phases[-1].until if phases else 0
        phases.append(_parse_phase(spec, layers, start, rules_left=len(specs) - place))
    if any(earlier.until >= later.until for earlier, later in pairwise(phases)):
        raise InputError(f"In {quoted(optimizer)}, a rule ends before it starts. Make each until the larger.")
    return tuple(phases)


def phase_ends(phases: tuple[Phase, ...], total_steps: int) -> list[int]:
    return [math.ceil(round(phase.until * total_steps, 6)) for phase in phases]


def _split_phases(optimizer: str) -> list[str]:
    return re.split(r"\bthen\b", optimizer.lower())


def _parse_phase(spec: str, layers: int, start: float, rules_left: int) -> Phase:
    name, values = split_spec(spec)
    until = 1.0 if rules_left == 1 else start + (1 - start) / rules_left
    if "until" in values:
        if rules_left == 1:
            raise InputError("until needs a rule to take over, as in 'adam:until=0.2 then momentum'.")
        until = UNTIL.read("until", values.pop("until"))

    key = "η" if "η" in values else "eta"
    etas = values[key].split("/") if key in values else []
    rule = find_rule(name)().adjusted(values | ({key: etas[0]} if etas else {}))
    rule.require_trainable()
    if len(etas) < 2:
        return Phase(rule, until, (1.0,) * layers)
    if len(etas) != layers:
        raise InputError(
            f"There are {len(etas)} step sizes in {quoted(values[key])}, and the network's layers of weights "
            f"number {layers}. Give one η for all, or one for each layer."
        )
    sizes = [rule.settings()["eta"].read("eta", eta) for eta in etas]
    return Phase(rule, until, tuple(size / sizes[0] for size in sizes))
