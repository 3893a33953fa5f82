"""Explain one step of a global search. It shows the search's own move, and not that of the best point."""

import numpy as np

from ...optimizers import Search
from ...optimizers.annealing import Annealing
from ...optimizers.genetic import Genetic
from ...optimizers.homotopy import Homotopy
from ...optimizers.monte_carlo import MonteCarlo
from ...optimizers.simplex import NelderMead, SimplexMove
from ...optimizers.tabu import Tabu
from .explanation import Chart, Explanation, Mark, fill_in

CHART_POINTS = 500

SIMPLEX_MOVES = {
    SimplexMove.BUILD: "A new simplex: one corner, and one more along each axis.",
    SimplexMove.REFLECT: "Reflect: the worst corner flips through the middle of the others.",
    SimplexMove.EXPAND: "Expand: the reflection is the best point yet, and twice as far is better still.",
    SimplexMove.CONTRACT_OUTSIDE: "Contract: the reflection is still the worst corner, so go half as far.",
    SimplexMove.CONTRACT_INSIDE: "Contract: the reflection is no better, so pull the corner halfway in.",
    SimplexMove.SHRINK: "Shrink: no trial helped, so every corner moves halfway to the best one.",
}


def explain_search(search: Search, step: int) -> Explanation:
    rule, record = search.rule, search.exploration
    notes = record.record(step)
    into = Explanation([fill_in(line, vars(rule) | notes) for line in rule.worked])

    def history(title: str, name: str, log: bool = False) -> Chart:
        points = np.column_stack([np.arange(1, record.steps + 1), record[name][:-1]])
        line = Mark("line", points[:: 1 + len(points) // CHART_POINTS], tone="run")
        return Chart(title, "step", [line, Mark("rings", points[step])], log=log)

    if "walker" in notes:
        taken = notes.get("accepted", True)
        into.marks.append(Mark("arrow", [notes["walker"], notes["trial"]], "Δw", "run" if taken else "soft"))
        if not taken:
            into.marks.append(Mark("crosses", notes["trial"], "rejected"))

    match rule:
        case MonteCarlo():
            into.marks += [Mark("rings", notes["w"], "best"), Mark("dots", notes["trial"], "sample", "run")]
        case Annealing():
            if notes["reheated"]:
                into.remarks.append("The walker has frozen, so it is reheated.")
            by_luck = "E rises, and the dice " + ("accept it." if notes["accepted"] else "reject it.")
            into.remarks.append(by_luck if notes["rise"] > 0 else "E does not rise, so the leap is accepted.")
            into.charts.append(history("Temperature T", "temperature", log=True))
        case NelderMead():
            into.marks += [
                Mark("dashes", notes["corners"][[0, 1, 2, 0]], tone="soft"),
                Mark("line", notes["new_corners"][[0, 1, 2, 0]], tone="run"),
                Mark("dots", _present(notes["tried"]), "tried"),
            ]
            into.remarks.append(SIMPLEX_MOVES[SimplexMove(int(notes["move"]))])
        case Tabu():
            forbidden = notes["forbidden"] == 1
            into.marks.append(Mark("dots", _present(notes["tried"][~forbidden]), "allowed"))
            into.marks.append(Mark("crosses", _present(notes["tried"][forbidden]), "forbidden"))
            if notes["trial_error"] > notes["walker_error"]:
                into.remarks.append("Every allowed neighbour is higher, so the search goes uphill.")
            elif (notes["trial"] == notes["walker"]).all():
                into.remarks.append("No neighbour is allowed, so the search waits.")
            into.charts.append(history("E where the search stands", "walker_error"))
        case Homotopy():
            if not notes["accepted"]:
                into.remarks.append("That step would raise H, so it is undone and η is halved.")
            into.charts.append(history("From the bowl to E", "t"))
        case Genetic():
            if step:
                into.marks.append(
                    Mark("rings", _present(record["members"][step - 1]), "last generation", "soft")
                )
            into.marks.append(Mark("dots", _present(notes["members"]), "next generation", "run"))
            into.marks.append(Mark("rings", record.path[step + 1], "elite"))
            into.charts.append(history("The best member's E", "lowest"))
    into.marks = [mark for mark in into.marks if np.size(mark.points)]
    return into


def _present(points: np.ndarray) -> np.ndarray:
    return points[np.isfinite(points).all(axis=1)]
