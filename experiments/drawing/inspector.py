"""Explain one step. Each picture here is drawn for every rule whose steps note the values that it needs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...optimizers import Search
from ...surfaces import Surface, errors_at
from ..race import Run
from .explanation import Chart, Explanation, Mark, Tone, fill_in
from .search_inspector import explain_search


class Moment(NamedTuple):
    """The step from point `step` of a run, and what the rule noted about it."""

    run: Run
    surface: Surface
    step: int
    notes: dict[str, Any]

    @property
    def w(self) -> np.ndarray:
        return self.notes["w"]

    def history(self, values: np.ndarray, label: str = "", tone: Tone = "run") -> list[Mark]:
        """A value over the whole run, with this step's ringed."""
        points = np.column_stack([np.arange(1, self.run.steps + 1), values[: self.run.steps]])
        return [
            Mark("line" if tone == "run" else "dashes", points, label, tone),
            Mark("rings", points[self.step]),
        ]


Picture = Callable[[Moment, Explanation], None]

PICTURES: list[tuple[set[str], Picture]] = []


def picture(*needs: str) -> Callable[[Picture], Picture]:
    def register(draw: Picture) -> Picture:
        PICTURES.append((set(needs), draw))
        return draw

    return register


def explain(run: Run, surface: Surface, step: int) -> Explanation:
    """Why the run moved from point `step` to the next."""
    if isinstance(search := run.descent, Search):
        polished = step - search.exploration.steps
        if polished < 0 or not (search.finisher and search.polish):
            return explain_search(search, step)
        explanation = explain(replace(run, rule=search.finisher, descent=search.polish), surface, polished)
        explanation.remarks.insert(0, f"Step {polished + 1:,} of the polish by {search.finisher.title}.")
        return explanation
    notes = run.descent.record(step)
    notes["delta"] = run.path[step + 1] - run.path[step]
    if "seen" in notes:
        # Under noise the rule works from another gradient, and searches another surface.
        notes["gradient"] = notes["seen"]
    explanation = Explanation([fill_in(line, vars(run.rule) | notes) for line in run.rule.worked])
    # The last steps of a run that diverges hold numbers that overflow.
    with np.errstate(all="ignore"):
        for needs, draw in PICTURES:
            if needs <= notes.keys():
                draw(Moment(run, surface, step, notes), explanation)
    return explanation


@picture()
def _move_and_its_parts(now: Moment, into: Explanation) -> None:
    into.marks.append(Mark("arrow", [now.w, now.w + now.notes["delta"]], "Δw", "run"))
    tail = now.w
    for name, arrow in now.notes.items():
        if name.startswith("arrow ") and arrow.any():
            into.marks.append(Mark("arrow", [tail, tail := tail + arrow], name.removeprefix("arrow ")))


@picture("last_step")
def _look_ahead(now: Moment, into: Explanation) -> None:
    probe = now.run.rule.probe(now.w, now.notes["last_step"])  # type: ignore[attr-defined]
    if probe is not now.w:
        into.marks.append(Mark("rings", probe, "look-ahead"))


@picture("sizes")
def _own_step_sizes(now: Moment, into: Explanation) -> None:
    corner = now.w + now.notes["delta"] * (1, 0)
    into.marks.append(Mark("arrow", [now.w, corner], "Δx"))
    into.marks.append(Mark("arrow", [corner, now.w + now.notes["delta"]], "Δy"))
    x, y = now.run.descent["sizes"].T
    marks = now.history(x, "x") + now.history(y, "y", "ink")
    into.charts.append(Chart("Each weight's own step size", "step", marks, log=True))


@picture("eta")
def _changing_step_size(now: Moment, into: Explanation) -> None:
    etas = now.run.descent["eta"]
    if np.ptp(etas) > 0 and not into.charts and "last_g" not in now.notes:
        into.charts.append(Chart("η over the run", "step", now.history(etas)))


@picture("last_g", "last_step")
def _parabolas(now: Moment, into: Explanation) -> None:
    for i, weight in enumerate("xy"):
        g, last_g, last_step, step = (now.notes[name][i] for name in ("g", "last_g", "last_step", "delta"))
        if last_step == 0:
            into.remarks.append(f"{weight} was at rest, so it takes a plain gradient step.")
            continue
        curvature = (g - last_g) / last_step
        visited = np.array([-last_step, 0, step])
        margin = 0.3 * np.ptp(visited)
        offsets = np.concatenate([visited, np.linspace(visited.min() - margin, visited.max() + margin, 60)])
        points = np.column_stack([now.w[i] + offsets, g * offsets + curvature * offsets**2 / 2])
        marks = [Mark("line", points[3:], tone="run"), Mark("dots", points[:2], "last two")]
        into.charts.append(Chart(f"Parabola in {weight}", weight, [*marks, Mark("rings", points[2], "next")]))


def _ellipse(now: Moment, hessian: np.ndarray) -> np.ndarray | None:
    """The contour through this point of the quadratic with this Hessian, if it has a bottom."""
    if not np.isfinite(hessian).all():
        return None
    curvatures, axes = np.linalg.eigh(hessian)
    if curvatures[0] <= 0:
        return None
    slopes = axes.T @ now.notes["gradient"]
    radii = np.sqrt((slopes**2 / curvatures).sum() / curvatures)
    angles = np.linspace(0, 2 * np.pi, 181)
    return now.w + (np.column_stack([np.cos(angles), np.sin(angles)]) * radii - slopes / curvatures) @ axes.T


def _quadratic_model(now: Moment, into: Explanation, model: np.ndarray) -> None:
    modelled, true = _ellipse(now, model), _ellipse(now, now.notes["hessian"])
    if modelled is not None:
        into.marks.append(Mark("line", modelled, "model", "run"))
    if true is not None:
        into.marks.append(Mark("dashes", true, "true H", framed=False))
    else:
        into.warning = "H is not positive definite here, so it has no ellipse."
    if modelled is None:
        into.warning = (
            "This H is not positive definite: the step heads for a saddle or a maximum of the model."
        )


@picture("model_hessian")
def _hessian_model(now: Moment, into: Explanation) -> None:
    _quadratic_model(now, into, now.notes["model_hessian"])


@picture("model_inverse")
def _inverse_model(now: Moment, into: Explanation) -> None:
    (a, b), (c, d) = now.notes["model_inverse"]
    _quadratic_model(now, into, np.array([[d, -b], [-c, a]]) / (a * d - b * c))


@picture("normal_matrix", "mu", "tried")
def _damped_steps(now: Moment, into: Explanation) -> None:
    gradient, rejected = now.notes["gradient"], now.notes["tried"]
    curvatures, axes = np.linalg.eigh(now.notes["normal_matrix"])
    dampings = np.append(0, curvatures[1] * np.logspace(-12, 3, 150))[:, None]
    ends = now.w - (axes.T @ gradient / 2 / (curvatures + dampings)) @ axes.T
    downhill = -gradient * np.hypot(*now.notes["delta"]) / np.hypot(*gradient)
    rejected = rejected[np.isfinite(rejected).all(axis=1)]
    into.marks += [
        Mark("dashes", ends, tone="soft", framed=False),
        Mark("arrow", [now.w, ends[0]], "Gauss–Newton", framed=False),
        Mark("arrow", [now.w, now.w + downhill], "−g"),
        Mark("crosses", rejected, "rejected"),
    ]
    into.charts.append(Chart("Damping μ", "step", now.history(now.run.descent["mu"]), log=True))


@picture("direction", "alpha", "tried")
def _search_line(now: Moment, into: Explanation) -> None:
    alpha, tried = now.notes["alpha"], now.notes["tried"][np.isfinite(now.notes["tried"])]
    reach = 1.1 * np.clip(tried.max(initial=0), 2 * alpha, 8 * alpha)
    shown = tried[tried <= reach]
    alphas = np.concatenate([np.linspace(0, reach, 100), [alpha], shown])
    places = now.w + alphas[:, None] * now.notes["direction"]
    shift, tilt = (now.notes.get(name, np.zeros(2)) for name in ("shift", "tilt"))
    points = np.column_stack([alphas, errors_at(now.surface, places + shift) + (places - now.w) @ tilt])
    line, taken, trials = points[:100], points[100], points[101:]
    drop = line[0, 1] - np.nanmin(points[:, 1])
    top = min(np.nanmax(points[:, 1]), line[0, 1] + 3 * drop)
    into.marks.append(Mark("dashes", places[[0, 99]], tone="soft", framed=False))
    into.marks.append(Mark("dots", places[101:], framed=False))
    marks = [Mark("line", line, tone="run"), Mark("dots", trials, "tried"), Mark("rings", taken, "taken")]
    y_range = (line[0, 1] - 1.3 * drop, top + 0.3 * drop)
    into.charts.append(Chart("E along the search line", "α", marks, y_range=y_range))
    if beyond := len(tried) - int((trials[:, 1] <= top).sum()):
        into.remarks.append(f"Points tried beyond the chart: {beyond}.")


@picture("shift", "tilt")
def _noise(now: Moment, into: Explanation) -> None:
    if now.notes["shift"].any():
        into.marks.append(Mark("rings", now.w + now.notes["shift"], "w + σξ"))
    if now.notes["tilt"].any():
        into.lines.insert(0, fill_in(r"g \text{ includes } \tau \zeta = $tilt", now.notes))
    if now.notes["wasted"]:
        into.remarks.append("This draw of the noise gives the rule no way on, so it waits for the next.")


@picture("undone")
def _undone(now: Moment, into: Explanation) -> None:
    if now.notes["undone"]:
        into.remarks.append("That step would raise E, so the adaptive schedule undoes it: Δw = 0.")


@picture("restarted")
def _restart(now: Moment, into: Explanation) -> None:
    if now.notes["restarted"]:
        into.remarks.append("A restart: the rule forgets its earlier steps, and goes straight downhill.")
