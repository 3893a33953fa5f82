"""Maps as characters, for a terminal."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from ...wording import counted, point_text
from .end_signs import DIVERGED, SADDLE, UNFINISHED, UNMARKED
from .maps import BasinMap, SettingsMap

COLUMNS, ROWS = 64, 24
SHADES = "█▓▒░"  # from the fewest steps to the most
MINIMA_LISTED = 8
OTHER_ENDINGS = {
    UNMARKED: ("?", "at another minimum"),
    SADDLE: ("^", "at a saddle or maximum"),
    UNFINISHED: ("·", "unfinished"),
    DIVERGED: ("×", "diverged or undefined"),
}


def picture(drawn: SettingsMap | BasinMap) -> str:
    return "\n".join(_basins(drawn) if isinstance(drawn, BasinMap) else _settings(drawn))


def _picks(count: int, most: int) -> np.ndarray:
    shown = min(count, most)
    return ((np.arange(shown) + 0.5) * count / shown).astype(int)


def _framed(signs: np.ndarray, x: np.ndarray, y: np.ndarray, labels: Sequence[str]) -> list[str]:
    rows, columns = _picks(len(y), ROWS)[::-1], _picks(len(x), COLUMNS)
    first, last = f"{x[columns[0]]:.3g}", f"{x[columns[-1]]:.3g}"
    return [
        labels[1],
        *(f"{y[row]:>9.3g} │{''.join(signs[row, columns])}" for row in rows),
        f"{'':>9} └{'─' * len(columns)}",
        f"{'':>11}{first} {labels[0]:^{max(0, len(columns) - len(first + last) - 2)}} {last}",
    ]


def _entry(sign: str, where: np.ndarray, meaning: str) -> list[str]:
    return [f"  {sign} {where.mean():6.1%}  {meaning}"] if where.any() else []


def _spelled(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={value:.3g}" for key, value in settings.items())


def _settings(drawn: SettingsMap) -> list[str]:
    cells, x, y = drawn.cells, drawn.x, drawn.y
    signs = np.where(cells.diverged, OTHER_ENDINGS[DIVERGED][0], OTHER_ENDINGS[UNFINISHED][0])
    limit = drawn.scene.limits_for(drawn.rule).steps
    fewest = max(1, cells.steps[cells.converged].min(initial=limit))
    most = cells.steps[cells.converged].max(initial=fewest)
    key = []
    for shade, top in zip(SHADES, np.geomspace(fewest, most, len(SHADES) + 1)[1:].round(), strict=True):
        band = cells.converged & (cells.steps <= top) & ~np.isin(signs, list(SHADES))
        signs[band] = shade
        key += _entry(shade, band, f"converged within {counted(int(top), 'step')}")
    for sign, meaning in (OTHER_ENDINGS[UNFINISHED], OTHER_ENDINGS[DIVERGED]):
        key += _entry(sign, signs == sign, meaning)

    if y:
        lines = _framed(signs, x.values, y.values, [x.label, y.label])
    else:
        levels = np.linspace(0, limit, ROWS // 2 + 1)
        heights = np.where(cells.converged, np.maximum(cells.steps, 1), limit)
        bars = np.where(heights > levels[:-1, None], signs, " ")
        lines = _framed(bars, x.values, levels[1:].round(), [x.label, "steps"])
    if cell := drawn.best_cell:
        key.append(
            f"Best cell: {_spelled(drawn.settings_at(*cell))}, in {counted(cells.steps[cell], 'step')}"
        )
    keys = [axis.key for axis in (x, y) if axis]
    for line in drawn.theory:
        if line.kind == "best" or not y:
            key.append(f"{line.label}: {_spelled(dict(zip(keys, line.points[0], strict=False)))}")
    return lines + key


def _basins(drawn: BasinMap) -> list[str]:
    """A capital letter stands for a global minimum."""
    meanings = dict(OTHER_ENDINGS)
    found, counts = np.unique(drawn.ending[drawn.ending >= 0], return_counts=True)
    commonest = sorted(found[np.argsort(-counts, kind="stable")], key=lambda i: not drawn.minima[i].is_global)
    for place, index in enumerate(commonest):
        minimum = drawn.minima[index]
        letters, kind = (ascii_uppercase, "global") if minimum.is_global else (ascii_lowercase, "local")
        where = point_text(minimum[:2], drawn.scene.ground.domain.extent)
        meanings[index] = letters[place % len(letters)], f"{kind} minimum {where}, E = {minimum.error:.3g}"
    signs = np.vectorize(lambda ending: meanings[ending][0])(drawn.ending)

    lines = _framed(signs, drawn.x, drawn.y, "xy")
    for ending in [*commonest[:MINIMA_LISTED], *OTHER_ENDINGS]:
        lines += _entry(meanings[ending][0], drawn.ending == ending, meanings[ending][1])
    lines += _entry(" ", np.isin(drawn.ending, commonest[MINIMA_LISTED:]), "at the minima with other letters")
    return [*lines, f"{drawn.global_share:.1%} of the starts find a global minimum."]
