"""What a small network has learned, as numbers to draw: a map of classes, a curve, or guess against truth."""

from typing import Any

import numpy as np

from .recipe import Contest

POINTS_SHOWN = 400
MAP_SIDE = 64
CURVE_POINTS = 160


def _span(values: np.ndarray) -> tuple[float, float]:
    margin = 0.08 * np.ptp(values) or 0.5 * max(1, abs(values[0]))
    return float(values.min() - margin), float(values.max() + margin)


class Picture:
    """`ground` is the same for every run, and `of` gives the part that depends on the weights."""

    def __init__(self, contest: Contest) -> None:
        self._contest, examples = contest, contest.examples
        shown = np.random.default_rng(0).permutation(len(examples.training.y))[:POINTS_SHOWN]
        x, y = (part[shown] for part in examples.training)
        if examples.classes:
            kind, (points, names) = "classes", self._lay_out_map(x)
        elif x.shape[1] == 1:
            kind, points, names = "curve", np.column_stack([x, y]), [examples.features[0], examples.target]
            self._probes = np.linspace(*_span(x[:, 0]), CURVE_POINTS)[:, None]
        else:
            kind, points, names = "guesses", np.column_stack([y, y]), [f"true {examples.target}", "the guess"]
            self._probes = x
        self.ground = {
            "kind": kind,
            "x": points[:, 0].copy(),
            "y": points[:, 1].copy(),
            "labels": y.astype(np.uint8) if examples.classes else None,
            "classes": examples.classes,
            "ranges": [_span(axis) for axis in points.T],
            "axes": names,
        }

    def of(self, w: np.ndarray) -> dict[str, Any]:
        examples = self._contest.examples
        outputs = self._contest.outputs(w, self._probes)
        if not examples.classes:
            return {"guesses": examples.guesses(outputs)}
        ranked = np.sort(outputs if examples.outputs > 1 else np.hstack([outputs, -outputs]))
        lead = np.nan_to_num(np.tanh(2 * (ranked[:, -1] - ranked[:, -2])))
        return {"guesses": examples.guesses(outputs).astype(np.uint8), "lead": (255 * lead).astype(np.uint8)}

    def _lay_out_map(self, x: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """More than two inputs are seen in the plane along which the scaled rows spread most."""
        examples = self._contest.examples
        if x.shape[1] <= 2:
            points = np.column_stack([x, np.zeros(len(x))])[:, :2]
            self._probes = _nodes(points)[:, : x.shape[1]]
            return points, [*examples.features, "nothing"][:2]
        scaled = examples.input_scale.apply(x)
        centre = scaled.mean(axis=0)
        plane = np.linalg.svd(scaled - centre, full_matrices=False).Vh[:2]
        points = (scaled - centre) @ plane.T
        self._probes = examples.input_scale.undo(centre + _nodes(points) @ plane)
        return points, ["first principal component", "second principal component"]


def _nodes(points: np.ndarray) -> np.ndarray:
    """The centres of the map's pixels, row by row from the top."""
    (left, right), (bottom, top) = map(_span, points.T)
    shares = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE
    across, down = np.meshgrid(left + shares * (right - left), top + shares * (bottom - top))
    return np.column_stack([across.ravel(), down.ravel()])
