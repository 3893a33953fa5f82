"""Maps: one run for every pair of settings, or for every start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from ...errors import InputError, validated
from ...optimizers import Rule
from ...settings import Value
from ...surfaces import Domain, Minimum, survey
from ..race import run_in, scene_from
from ..scene import Box, Part, Scene
from ..theory import fastest_settings, stability_limit
from .axes import Axis, axis_for, centres, main_keys
from .cells import Cells, Effort, require_affordable, run_cells

SIZE = 128
FULL_EFFORT = Effort()
UNFINISHED, CONVERGED, DIVERGED = range(3)

Size = Annotated[int, Field(ge=2)]


class Theory(NamedTuple):
    label: str
    kind: Literal["boundary", "best"]
    points: np.ndarray  # rows of x and y; on a curve, y counts steps


@dataclass(frozen=True, repr=False)
class SettingsMap:
    """How a rule fares from the scene's start with each pair of two settings, or each value of one."""

    scene: Scene
    rule: Rule
    x: Axis
    y: Axis | None
    cells: Cells

    @property
    def steps(self) -> np.ndarray:
        return self.cells.steps

    @property
    def outcome(self) -> np.ndarray:
        return (CONVERGED * self.cells.converged + DIVERGED * self.cells.diverged).astype(np.uint8)

    def settings_at(self, row: int, column: int) -> dict[str, Value]:
        places = [(self.x, column), (self.y, row)]
        kinds = self.rule.settings()
        return {axis.key: kinds[axis.key].plain(axis.values[index]) for axis, index in places if axis}

    @property
    def best_cell(self) -> tuple[int, int] | None:
        """The row and column with the fewest steps to a global minimum, or failing that to any."""
        for found in (self.cells.found_global(self.scene.ground), self.cells.converged):
            if found.any():
                return divmod(int(np.where(found, self.steps, np.inf).argmin()), len(self.x.values))
        return None

    @property
    def best(self) -> dict[str, Value] | None:
        return self.best_cell and self.settings_at(*self.best_cell)

    @property
    def theory(self) -> list[Theory]:
        surface, axes = self.scene.ground, {axis.key: axis for axis in (self.x, self.y) if axis}
        limit, fastest = stability_limit(self.rule, surface), fastest_settings(self.rule, surface)
        if not limit or list(axes) not in (["eta"], ["eta", "gamma"], ["gamma", "eta"]):
            return []
        if self.y:
            gammas = np.linspace(*axes["gamma"].range, 50)
            rules = [self.rule.adjusted({"gamma": gamma}) for gamma in gammas]
            edge = {"gamma": gammas.tolist(), "eta": [stability_limit(rule, surface) for rule in rules]}
            boundary = np.transpose([edge[key] for key in axes])
        else:
            boundary = np.array([[limit, 1], [limit, self.scene.step_limit]])
        theory = [Theory("Stability limit", "boundary", boundary)]
        if fastest and fastest.keys() == axes.keys():
            point = [fastest[key] for key in axes]
            if not self.y:
                rule = self.rule.adjusted(fastest)
                point.append(run_in(self.scene, rule).steps)
            theory.append(Theory("Best in theory", "best", np.array([point])))
        return theory

    def as_dict(self) -> dict[str, Any]:
        return {
            "settings": self.rule.values(),
            "x": self.x.as_dict(),
            "y": self.y and self.y.as_dict(),
            "outcome": self.outcome.tolist(),
            "steps": self.steps.tolist(),
            "best": self.best,
            "theory": [{**line._asdict(), "points": line.points.tolist()} for line in self.theory],
        }

    def __repr__(self) -> str:
        return (
            f"<{self.rule.name}: {self.cells.converged.mean():.0%} of {self.steps.size:,} settings converge>"
        )


@dataclass(frozen=True, repr=False)
class BasinMap:
    """Where a rule ends from each start in a frame."""

    scene: Scene
    rule: Rule
    frame: Domain
    x: np.ndarray
    y: np.ndarray
    cells: Cells

    @property
    def steps(self) -> np.ndarray:
        return self.cells.steps

    @property
    def ending(self) -> np.ndarray:
        """An index into `minima`, or −1 unfinished, −2 diverged, −3 unmarked, −4 a saddle or maximum."""
        return self.cells.ending

    @property
    def minima(self) -> tuple[Minimum, ...]:
        return survey(self.scene.ground).minima

    @property
    def global_share(self) -> float:
        return float(self.cells.found_global(self.scene.ground).mean())

    def as_dict(self) -> dict[str, Any]:
        return {
            "settings": self.rule.values(),
            "frame": self.frame,
            **{name: getattr(self, name).tolist() for name in ("x", "y", "ending", "steps")},
            "minima": [minimum._asdict() for minimum in self.minima],
            "global_share": self.global_share,
        }

    def __repr__(self) -> str:
        return (
            f"<{self.rule.name}: {self.global_share:.0%} of {self.steps.size:,} starts find a global minimum>"
        )


def map_settings(
    scene: Scene,
    rule: Rule,
    keys: Sequence[str],
    size: int,
    effort: Effort = FULL_EFFORT,
    spans: Sequence[tuple[float, float] | None] = (None, None),
) -> SettingsMap:
    if len(set(keys)) < len(keys):
        raise InputError(f"Both axes are {keys[0]}. Choose two different settings, or one for a curve.")
    require_affordable(size ** len(keys), scene.step_limit)
    axes = [axis_for(rule, scene.ground, key, size, span) for key, span in zip(keys, spans, strict=False)]
    # A sweep is fastest with η along its rows.
    turned = list(keys[1:]) == ["eta"]
    shapes = [(-1, 1), (1, -1)] if turned else [(1, -1), (-1, 1)]
    settings = {axis.key: axis.values.reshape(shape) for axis, shape in zip(axes, shapes, strict=False)}
    cells = run_cells(scene, rule, scene.first_point, settings, effort)
    if turned:
        cells = Cells(**{name: table.T for name, table in vars(cells).items()})
    return SettingsMap(scene, rule, axes[0], axes[1] if axes[1:] else None, cells)


def map_basins(
    scene: Scene, rule: Rule, frame: Box | None, size: int, effort: Effort = FULL_EFFORT
) -> BasinMap:
    require_affordable(size**2, scene.step_limit)
    window = Domain(*(frame or scene.ground.domain))
    window.check()
    x, y = centres(window.x0, window.x1, size), centres(window.y0, window.y1, size)
    return BasinMap(scene, rule, window, x, y, run_cells(scene, rule, (x[None], y[:, None]), {}, effort))


class _Shape(Part):
    size: Size
    frame: Box | None = None


def _keys(rule: Rule, x: str | None, y: str | None) -> list[str]:
    usual = main_keys(rule)
    if not (x or usual):
        raise InputError(f"{rule.title} has no main setting that is a number. Map its basins instead.")
    if y:
        return [x or next((key for key in usual if key != y), y), y]
    return [x] if x else usual[:2]


def settings_map(
    surface: str | None = None,
    optimizer: str = "momentum",
    *,
    x: str | None = None,
    y: str | None = None,
    size: int = SIZE,
    **options: Any,
) -> SettingsMap:
    """Run an optimizer with `size` values of the setting `x`, times as many of `y` if that is given.

    With neither, the rule's first two settings are mapped, such as η and γ. The other options are `race`'s.
    """
    scene = scene_from(surface, [optimizer], **options)
    (rule,) = scene.rules
    return map_settings(scene, rule, _keys(rule, x, y), validated(_Shape, {"size": size}).size)


def basin_map(
    surface: str | None = None,
    optimizer: str = "momentum",
    *,
    frame: Sequence[float] | str | None = None,
    size: int = SIZE,
    **options: Any,
) -> BasinMap:
    """Run an optimizer from `size` × `size` starts in the frame, by default the surface's domain.

    The other options are `race`'s.
    """
    scene = scene_from(surface, [optimizer], **options)
    shape = validated(_Shape, {"size": size, "frame": frame})
    return map_basins(scene, scene.rules[0], shape.frame, shape.size)
