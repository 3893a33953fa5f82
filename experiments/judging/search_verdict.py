"""Verdicts on runs that try to leave local minima: global searches, many starts and noise."""

import numpy as np

from ...optimizers import Descent, GradientRule, Rule, Search, Stop, Swarm
from ...surfaces import Surface
from ...wording import counted, point_text
from .lowest import found_lowest
from .slopes import with_slopes
from .surroundings import TOUCHING
from .verdict import Ending, Verdict, judge


def judge_run(rule: Rule, descent: Descent, surface: Surface) -> Verdict:
    if isinstance(descent, Search):
        # A simplex that ran away holds numbers whose squares overflow.
        with np.errstate(all="ignore"):
            return _settled(descent, surface) or _searched(descent, surface)
    verdict = judge(descent, surface)
    if isinstance(rule, GradientRule) and (rule.is_noisy or rule.batch) and verdict.status == "oscillating":
        middle = point_text(descent.path[descent.steps // 2 :].mean(axis=0), surface.domain.extent)
        verdict = verdict._replace(
            message=f"Jittering around {middle} after {counted(descent.steps, 'step')}"
        )
    if isinstance(descent, Swarm):
        found, starts = sum(found_lowest(one, surface) for one in descent.members), len(descent.members)
        message = f"{verdict.message}; {found} of {counted(starts, 'start')} found the global minimum"
        verdict = verdict._replace(message=message, global_share=found / starts)
    return verdict


def _settled(search: Search, surface: Surface) -> Verdict | None:
    """Only a polish or a lone simplex comes to rest, and only the simplex can run away."""
    if not np.isfinite(search.loss[-1]):
        return Verdict("undefined", "E is undefined at every point tried")
    if not search.rule.stays_inside:
        ending = Ending(with_slopes(search, surface), surface)
        if verdict := (search.stop != Stop.OUT_OF_STEPS and ending.converged()) or ending.diverged():
            return verdict
    if search.polish is None:
        return None
    ending = Ending(search.polish, surface)
    ending.steps = counted(search.steps, "step")
    # A wall can hold a polish on a slope.
    if _is_on_edge(search, surface) and not ending.marked_minimum:
        return None
    return ending.converged()


def _is_on_edge(search: Search, surface: Surface) -> bool:
    shares = (search.path[-1] - surface.domain.low) / surface.domain.extent
    return bool(abs(np.abs(shares - 0.5).max() - 0.5) <= TOUCHING)


def _searched(search: Search, surface: Surface) -> Verdict:
    place = point_text(search.path[-1], surface.domain.extent)
    edge = ", on the domain's edge," * _is_on_edge(search, surface)
    gap = search.loss[-1] - Ending(search, surface).scale.floor
    if found_lowest(search, surface):
        level = "as low as any known"
    else:
        level = f"{gap:.2g} above the lowest known" if gap > 0 else "outside the domain"
    spent = counted(search.evaluations, "evaluation")
    return Verdict("searched", f"Searched with {spent}: the best point {place}{edge} is {level}")
