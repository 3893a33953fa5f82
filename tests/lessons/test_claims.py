"""The vocabulary of claims, against values worked out by hand."""

import pytest

from errorscape import InputError
from errorscape.experiments.teaching.claims import Claim
from errorscape.experiments.teaching.lines import Passage
from errorscape.experiments.teaching.race_picture import RacePicture
from errorscape.experiments.teaching.special_pictures import NetworkPicture

# On E = (x² + y²)/2, each step multiplies (−4, 3) by 1 − η: by 0.5, by −1.5, and by 0.
BOWL = RacePicture.of(
    {"surface": "bowl", "start": "-4,3", "steps": 10, "optimizers": ["gd:eta=0.5", "gd:eta=2.5", "newton"]}
)
# h₁ = tanh 1 = 0.761594 and h₂ = 0, so y = 2 h₁ = 1.523188 and δ = 2 (y − 1) = 1.046377.
NETWORK = NetworkPicture.of(
    {"x1": 1, "x2": 0, "target": 1, "w11": 1, "w21": 0, "b1": 0, "b2": 0, "v1": 2, "v2": 3, "c": 0}
)


def outcome(text, picture=BOWL):
    return Claim.read(Passage(text, "mine.md", 7), picture).outcome()


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "run 1 error at 0": 12.5,
        "run 1 error": 12.5 / 4**10,
        "run 1 x at 2": -1,
        "run 2 y at 1": -4.5,
        "run 1 distance at 1": 2.5,
        "run 1 gradient at 1": 2.5,
        "run 2 move at 1": 12.5,
        "run 1 move-x at 2": 1,
        "run 1 move-y at 2": -0.75,
        "run 1 turn at 2": 0,
        "run 2 turn at 2": 180,
        "run 2 eta at 1": 2.5,
        "run 1 steps": float("inf"),
        "run 1 evaluations": float("inf"),
        "run 1 taken": 10,
        "run 1 spent": 10,
        "newton steps": 1,
        "newton evaluations": 2,
        "newton error at 500": 0,
        "run 1 rises": 0,
        "run 2 rises": 10,
        "run 2 zigzags": 9,
        "run 1 jitter": sum(5 / 2**step for step in range(5, 11)) / 6,
        "run 1 limit": 2,
        "surface condition": 1,
        "surface minima": 1,
        "surface x": 0,
    }.items(),
)
def test_quantities_of_a_race(name, value):
    assert BOWL.gauge(name).read() == pytest.approx(value, abs=1e-9)


def test_newton_finds_a_bowls_minimum_from_every_start():
    assert outcome("newton success = 1.000", BOWL.after("steps = 5")[0]).holds


@pytest.mark.parametrize(
    ("name", "value"),
    {
        "z1": 1,
        "h1": 0.761594,
        "h2": 0,
        "output": 1.523188,
        "error": 0.523188**2,
        "delta": 1.046377,
        "delta1": 1.046377 * 2 * (1 - 0.761594**2),
        "delta2": 1.046377 * 3,
        "gradient v1": 1.046377 * 0.761594,
        "v2": 3,
    }.items(),
)
def test_quantities_of_the_network(name, value):
    assert NETWORK.gauge(name).read() == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("run 1 error at 1 = 3.1", "run 1 error at 1 = 3.10"),
        ("run 1 error at 1 = 3", "run 1 error at 1 = 4"),
        ("run 1 error = 1.2e-5", "run 1 error = 1.3e-5"),
        ("run 1 x at 0 about -4.4", "run 1 x at 0 about -4.5"),
        ("Run 1  x at 0 ≤ −4", "run 1 x at 0<-4"),
        ("newton steps >= 1", "newton steps > 1"),
        ("newton steps < run 1 steps", "run 1 steps <= 1000000"),
        ("run 2 x at 1 = -3 times run 1 x at 1", "run 2 x at 1 = -3.001 times run 1 x at 1"),
        ("newton steps = newton taken", "run 1 steps = run 2 steps"),
        ("newton steps about newton taken", "newton steps about run 1 steps"),
        ("run 2 status is diverged", "run 2 status is not diverged"),
        ("newton minimum is global", "run 1 minimum is local"),
        ("run 1 error at 10 < 1", "run 1 error at 11 < 1"),
    ],
)
def test_relations(true, false):
    assert outcome(true).holds
    assert not outcome(false).holds


@pytest.mark.parametrize(
    ("text", "found", "wanted"),
    [
        ("newton evaluations <= 1", "Newton took 2 evaluations", "at most 1"),
        ("run 1 steps < 5", "Run 1: still moving after 10 steps", "under 5 steps"),
        ("run 1 x at 1 > 1200", "Run 1’s x at step 1 is −2", "over 1,200"),
        ("run 2 minimum is global", "Run 2 ends in no minimum", "the global minimum"),
    ],
)
def test_a_miss_says_how_near_it_is(text, found, wanted):
    assert outcome(text) == (False, found, wanted)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("it is fast", "Say whose quantity"),
        ("newton wins", "Write a claim like"),
        ("gd steps < 5", "such as `run 1`"),
        ("run 4 steps < 5", "There is no run or control 'run 4'"),
        ("newton stpes < 5", "Did you mean steps?"),
        ("newton steps at 3 < 5", "leave out `at 3`"),
        ("newton steps is 1", "by one of: <=, >="),
        ("newton status = converged", "by one of: is, or is not"),
        ("newton status is conversed", "Did you mean converged?"),
        ("newton steps < 1,000", "Write it like 1500"),
        ("newton steps < newton status", "is not a number"),
        ("newton steps < len('x')", "Say whose quantity"),
    ],
)
def test_a_claim_that_cannot_be_read(text, advice):
    with pytest.raises(InputError, match=r"^mine\.md, line 7: ") as refusal:
        outcome(text)
    assert advice in str(refusal.value)
