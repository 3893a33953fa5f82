import numpy as np
import pytest

from errorscape.experiments.study.files import SHIPPED, Run, Study, Tuning
from errorscape.experiments.study.findings import findings
from errorscape.experiments.study.rows import ROWS
from errorscape.experiments.study.table import cells, lines, remarks
from errorscape.experiments.study.tuning import winners

TIME, LOSS, STUCK, START, COMBINING = range(5)


def study_of(steps=60_000, **changes):
    """The published table as three seeds, with changes such as `gd_64={"loss": 0.5}`."""
    runs = []
    for key, row in ROWS.items():
        change = changes.get(key.replace("-", "_"))
        if not (row.published or change):
            continue
        figures = {"first": 0.5, "spread": 0.0002, **(row.published or ROWS["adam"].published)._asdict()}
        figures |= change or {}
        middle = figures.get("middle", figures["loss"])
        for seed in range(3):
            accuracy = figures["accuracy"] and figures["accuracy"] + (seed - 1) * figures["spread"]
            loss = np.array([figures["first"], *[middle] * 65, *[figures["loss"]] * 34]) * (0.99 + seed / 100)
            runs.append(
                Run(
                    row=key, optimizer=key, batch=row.literal.batch, seed=seed, status="moving", steps=100,
                    loss=loss.tolist(), loss_steps=list(range(1, 101)), test_accuracy=accuracy,
                    train_seconds=figures["seconds"],
                )
            )  # fmt: skip
    return Study(command="", hardware="", steps=steps, runs=runs)


@pytest.mark.parametrize(
    ("finding", "changes", "outcome", "words"),
    [
        (TIME, {}, "holds", "85, 479 and 876 s"),
        (TIME, {"gd_1": {"seconds": 800}, "gd_32": {"seconds": 850}}, "fails", "a factor of 1.1"),
        (TIME, {"gd_32": {"seconds": 900}}, "unclear", "900"),
        (LOSS, {}, "holds", "RMSProp ends at a loss of 0.004"),
        (LOSS, {"rmsprop": {"accuracy": 0.992}}, "fails", "Wherever"),
        (LOSS, {"rmsprop": {"accuracy": 0.9915, "spread": 0.001}}, "unclear", "99.15 ± 0.10%"),
        (STUCK, {}, "unclear", "stopped improving"),
        (STUCK, {"gd_64": {"loss": 0.001}}, "fails", "fits the training images"),
        (STUCK, {"gd_64": {"middle": 0.2}}, "fails", "slow, not stuck"),
        (STUCK, {"momentum": {"loss": 0.07}}, "fails", "not clearly behind"),
        (START, {"adam": {"first": 0.3}, "rmsprop": {"first": 0.4}}, "holds", "0.3 for Adam"),
        (START, {"adam": {"first": 0.3}}, "unclear", "0.5 for RMSProp"),
        (START, {"adam": {"first": 0.3}, "nag": {"first": 0.4}}, "fails", "others is NAG"),
        (COMBINING, {}, "unchecked", "has not been run"),
        (COMBINING, {"switch": {"accuracy": 0.993}}, "holds", "alone is Momentum"),
        (COMBINING, {"switch": {"accuracy": 0.993, "spread": 0.002}}, "unclear", "99.30 ± 0.20%"),
        (COMBINING, {"switch": {"accuracy": 0.991}}, "fails", "99.10"),
    ],
)
def test_a_finding_follows_the_figures(finding, changes, outcome, words):
    found = findings(study_of(**changes))[finding]
    assert found.outcome == outcome
    assert words in found.evidence


def test_a_row_may_fall_short_of_the_published_accuracy_by_15_hundredths_of_a_point():
    study = study_of(nag={"accuracy": 0.9907}, adam={"accuracy": 0.9892})
    assert remarks(study)[-1] == "More than 0.15 points below the published accuracy: Adam."
    assert cells("nag", lines(study)["nag"]) == ("0.003", "0.003", "99.07 ± 0.02%", "99.22%", "858.0", "858")


def test_a_short_study_is_not_held_to_the_published_accuracy():
    assert "these take 3,000" in remarks(study_of(3000, adam={"accuracy": 0.5}))[-1]


def test_a_run_that_overflowed_is_left_out_and_owned_up_to():
    study = study_of(nag={"accuracy": None})
    assert "nag" not in lines(study)
    assert "NAG overflowed at seed 2" in remarks(study)[-1]
    assert findings(study)[START].outcome == "unchecked"


def test_the_results_that_ship_are_a_run_of_the_tunings_winners():
    study, chosen = Study.read(SHIPPED / "study.json"), winners(Tuning.read(SHIPPED / "tuning.json"))
    assert {run.row: (run.optimizer, run.batch) for run in study.runs} == chosen
    assert {run.steps for run in study.runs[:8]} == {study.steps}
    assert study.runs[2].epochs == pytest.approx(study.steps * 64 / 60_000)
