"""Hand a surface to the optimizers."""

import math
from collections.abc import Mapping
from functools import lru_cache

from jax.tree_util import Partial

from ..errors import InputError
from ..optimizers import GlobalRule, GradientRule, PerWeightRule, Problem, Rule, find_rule, on_tape
from ..surfaces import DataSurface, Surface, survey

SettingsText = tuple[tuple[str, str], ...]


@lru_cache(maxsize=256)
def problem_on(surface: Surface) -> Problem:
    minima = survey(surface).minima
    return Problem(
        error=Partial(type(surface).error_at, surface),
        residuals=Partial(Surface.residuals_at, surface) if surface.is_sum_of_squares else None,
        low=surface.domain.low,
        high=surface.domain.high,
        goal=(minima[0].x, minima[0].y) if minima else (math.nan, math.nan),
        cases=surface.cases.filled if isinstance(surface, DataSurface) else (),
    )


@lru_cache(maxsize=256)
def _taped_problem_on(surface: Surface) -> Problem:
    return on_tape(problem_on(surface))


def problem_for(rule: Rule, surface: Surface) -> Problem:
    """On a tape, so that the rule need not compile again for each surface.

    A tape holds no residuals. A global search does little but work out E, and would take half as long again.
    """
    is_compiled_in = rule.needs_residuals or isinstance(rule, GlobalRule)
    return problem_on(surface) if is_compiled_in else _taped_problem_on(surface)


def as_text(settings: Mapping[str, object]) -> SettingsText:
    """A key for a cache. The values themselves will not do: True equals 1, but only one is a number."""
    return tuple((key, str(value)) for key, value in settings.items())


def rule_for(surface: Surface, name: str, settings: Mapping[str, object]) -> Rule:
    """A rule with the given settings. Its η, unless given, is the one that the surface suggests."""
    return _rule_for(surface, name, as_text(settings))


@lru_cache(maxsize=1024)
def _rule_for(surface: Surface, name: str, settings: SettingsText) -> Rule:
    kind = find_rule(name)
    eta = surface.step_sizes.get(name, surface.step_sizes.get(kind.eta_like))
    return kind().adjusted({"eta": eta} if eta else {}).adjusted(dict(settings))


def finisher_for(rule: Rule | type[Rule], surface: Surface) -> Rule | None:
    """The rule that a global search hands over to."""
    name = rule.polish_name if isinstance(rule, GlobalRule) else None
    return rule_for(surface, name, {}) if name else None


def obstacle(rule: Rule | type[Rule], surface: Surface) -> str | None:
    """Why a rule, or its polish, cannot run on a surface."""
    kind, has_cases = finisher_for(rule, surface) or rule, isinstance(surface, DataSurface)
    if kind.needs_residuals and not surface.is_sum_of_squares:
        return (
            f"{kind.title} needs a sum of squares, and this surface is not given as one. "
            f"Choose BFGS, or {'squared error' if has_cases else 'a surface with residuals'}."
        )
    if isinstance(rule, GradientRule) and rule.batch:
        if not has_cases:
            return "This surface has no cases to take in batches. Leave out batch, or choose one from data."
        if not isinstance(rule, PerWeightRule):
            return (
                f"{rule.title} needs the full batch, since it relies on one E from point to point. "
                "Leave out batch, or choose a per-weight rule such as gd."
            )
    return None


def require_possible(rule: Rule, surface: Surface) -> None:
    if reason := obstacle(rule, surface):
        raise InputError(reason)
