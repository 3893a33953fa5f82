"""The study's five findings, each checked against our figures. docs/study.md gives the tests in words."""

from collections.abc import Callable
from itertools import permutations
from typing import Literal, NamedTuple

from .files import Study
from .rows import ROWS
from .table import Line, accuracy_text, lines, number_text

Outcome = Literal["holds", "fails", "unclear", "unchecked"]
Lines = dict[str, Line]

OUTCOME_WORDS: dict[Outcome, str] = {
    "holds": "Holds",
    "fails": "Not here",
    "unclear": "Too close to call",
    "unchecked": "Not checked",
}
FITTED_LOSS = 0.01  # below this a network reads almost every training image right
START = 0.01  # of a run


class Finding(NamedTuple):
    claim: str
    outcome: Outcome
    evidence: str


def _outcome(*, holds: bool, fails: bool) -> Outcome:
    return "holds" if holds else "fails" if fails else "unclear"


def _batch_sets_time(rows: Lines) -> tuple[Outcome, str]:
    one, half, full = (rows[key].seconds for key in ("gd-1", "gd-32", "gd-64"))
    methods = [rows[key].seconds.mean for key in ("gd-64", "momentum", "nag", "rprop", "rmsprop", "adam")]
    by_batch, by_method = full.mean / one.mean, max(methods) / min(methods)
    rises = one.clearly_below(half) and half.clearly_below(full)
    return _outcome(holds=rises and by_batch > by_method, fails=by_batch <= by_method), (
        f"SGD takes {one.mean:.3g}, {half.mean:.3g} and {full.mean:.3g} s at batches 1, 32 and 64, "
        f"a factor of {by_batch:.1f}. At 64, the six methods differ by a factor of {by_method:.1f}."
    )


def _loss_is_not_accuracy(rows: Lines) -> tuple[Outcome, str]:
    compared = [rows[key] for key, row in ROWS.items() if row.published]
    pairs = [(low, high) for low, high in permutations(compared, 2) if low.loss.clearly_below(high.loss)]
    reversed_pairs = [(low, high) for low, high in pairs if low.accuracy.mean <= high.accuracy.mean]
    if not reversed_pairs:
        return "fails", "Wherever one row's loss is clearly the lower, its accuracy is the higher."
    clear = [(low, high) for low, high in reversed_pairs if low.accuracy.clearly_below(high.accuracy)]
    low, high = max(clear or reversed_pairs, key=lambda pair: (pair[1].accuracy.mean, -pair[0].accuracy.mean))
    return _outcome(holds=bool(clear), fails=False), (
        f"{low.name} ends at a loss of {number_text(low.loss.mean)} and scores "
        f"{accuracy_text(low.accuracy)}. {high.name} ends higher, at {number_text(high.loss.mean)}, "
        f"and scores {accuracy_text(high.accuracy)}."
    )


def _descent_gets_stuck(rows: Lines) -> tuple[Outcome, str]:
    plain, momentum = rows["gd-64"], rows["momentum"]
    ours, theirs = number_text(plain.loss.mean), number_text(momentum.loss.mean)
    losses = f"SGD ends at a loss of {ours} and momentum at {theirs}"
    if plain.loss.mean < FITTED_LOSS:
        return "fails", f"{losses}. SGD fits the training images, so no poor minimum held it."
    if not momentum.loss.clearly_below(plain.loss):
        return "fails", f"{losses}, so SGD is not clearly behind."
    earlier, later = plain.loss_between(1 / 3, 2 / 3).mean, plain.loss_between(2 / 3, 1).mean
    if later < 0.95 * earlier:
        return "fails", f"{losses}, but SGD's is still falling: it is slow, not stuck."
    return "unclear", f"{losses}. SGD has stopped improving, as it would in a minimum or with too small an η."


def _adaptive_rules_start_faster(rows: Lines) -> tuple[Outcome, str]:
    early = {key: rows[key].loss_between(0, START) for key in ("adam", "rmsprop", "gd-64", "momentum", "nag")}
    rival = min(("gd-64", "momentum", "nag"), key=lambda key: early[key].mean)
    ahead = [early[key].clearly_below(early[rival]) for key in ("adam", "rmsprop")]
    behind = [early[rival].clearly_below(early[key]) for key in ("adam", "rmsprop")]
    return _outcome(holds=all(ahead), fails=any(behind)), (
        f"Over the first {START:.0%} of the steps, the mean loss is {early['adam'].mean:.3g} for Adam and "
        f"{early['rmsprop'].mean:.3g} for RMSProp. The best of the others is {rows[rival].name}, "
        f"at {early[rival].mean:.3g}."
    )


def _combining_does_better(rows: Lines) -> tuple[Outcome, str]:
    both, alone = rows["switch"], max(rows["adam"], rows["momentum"], key=lambda line: line.accuracy.mean)
    outcome = _outcome(
        holds=alone.accuracy.clearly_below(both.accuracy), fails=both.accuracy.clearly_below(alone.accuracy)
    )
    return outcome, (
        f"{both.name} scores {accuracy_text(both.accuracy)}. "
        f"The better of the two alone is {alone.name}, with {accuracy_text(alone.accuracy)}."
    )


CHECKS: dict[str, Callable[[Lines], tuple[Outcome, str]]] = {
    "Batch size sets the time": _batch_sets_time,
    "A lower loss need not mean a higher accuracy": _loss_is_not_accuracy,
    "Plain gradient descent gets stuck in local minima more easily": _descent_gets_stuck,
    "Adam and RMSProp start faster": _adaptive_rules_start_faster,
    "Combining methods might do better": _combining_does_better,
}


def findings(study: Study) -> list[Finding]:
    rows = lines(study)

    def checked(claim: str) -> Finding:
        try:
            return Finding(claim, *CHECKS[claim](rows))
        except KeyError:
            return Finding(claim, "unchecked", "It needs a row that has not been run.")

    return [checked(claim) for claim in CHECKS]
