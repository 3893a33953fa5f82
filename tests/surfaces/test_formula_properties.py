"""Random formulas, and random text."""

import math
import operator
import os
import random

import jax
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

from errorscape.surfaces import FormulaError
from errorscape.surfaces.formulas.algebra import simplified, square_roots
from errorscape.surfaces.formulas.latex import latex_lines
from errorscape.surfaces.formulas.parser import parse
from errorscape.surfaces.formulas.values import value_of

X, Y = 0.7, -1.3
quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)

# A drawn formula is its text, its value in Python, and how tightly it holds together.
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
OPERATORS = [
    (["+"], operator.add, SUM),
    (["-", "−"], operator.sub, SUM),
    (["*", "·", "×", r"\cdot "], operator.mul, PRODUCT),
    (["/", "÷"], operator.truediv, PRODUCT),
]
FUNCTIONS = {
    "sin({})": math.sin,
    "np.COS({})": math.cos,
    "tanh[{}]": math.tanh,
    "abs({})": abs,
    "({})": float,
}
POWERS = {"^2": 2, "**3": 3, "²": 2, "^{4}": 4, "^(1+1)": 2, "^0": 0}


def held(drawn, at_least):
    return drawn[0] if drawn[2] >= at_least else f"({drawn[0]})"


@st.composite
def compound(draw, parts):
    first, form = draw(parts), draw(st.integers(0, 6))
    if form == 4:
        return f"-{held(first, SIGNED)}", -first[1], SIGNED
    if form == 5:
        power = draw(st.sampled_from(sorted(POWERS)))
        assume(abs(first[1]) < 30)
        return held(first, ATOM) + power, first[1] ** POWERS[power], POWER
    if form == 6:
        call = draw(st.sampled_from(sorted(FUNCTIONS)))
        return call.format(first[0]), FUNCTIONS[call](first[1]), ATOM
    second, (spellings, apply, hold) = draw(parts), OPERATORS[form]
    assume(apply is not operator.truediv or abs(second[1]) > 1e-3)
    symbol = draw(st.sampled_from(["{}", " {} "])).format(draw(st.sampled_from(spellings)))
    return held(first, hold) + symbol + held(second, hold + 1), apply(first[1], second[1]), hold


leaves = {"x": X, "Y": Y, "w_1": X, "π": math.pi, "2": 2.0, "0.5": 0.5, "2.5e-1": 0.25}
formulas = st.recursive(st.sampled_from([(*leaf, ATOM) for leaf in leaves.items()]), compound, max_leaves=12)


def value(tree):
    with jax.enable_x64(True), np.errstate(all="ignore"):
        return float(value_of(tree, np.float64(X), np.float64(Y)))


def read(text):
    return simplified(*parse([text]))


@quick
@given(formulas)
def test_precedence_is_that_of_mathematics(drawn):
    assert value(read(drawn[0])) == pytest.approx(drawn[1], rel=1e-7, abs=1e-9)


@quick
@given(formulas)
def test_what_is_typeset_reads_back_as_the_same_function(drawn):
    typeset = " ".join(latex_lines(*parse([drawn[0]])))
    assert value(read(typeset)) == pytest.approx(drawn[1], rel=1e-7, abs=1e-9)


@settings(quick, max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([0.5, 3, 100]), formulas), min_size=1, max_size=4))
def test_the_residuals_of_a_weighted_sum_of_squares_add_up_to_it(terms):
    roots = square_roots(read("(" + " + ".join(f"{c}({drawn[0]})^2" for c, drawn in terms) + ")/4"))
    expected = sum(c * drawn[1] ** 2 for c, drawn in terms) / 4
    assert sum(value(root) ** 2 for root in roots) == pytest.approx(expected, rel=1e-7, abs=1e-9)


def is_read(text):
    """Any text is either read and typeset, or refused at a place within it."""
    try:
        (tree,) = parse([text])
    except FormulaError as error:
        assert error.text == text and 0 <= error.position <= len(text)
        assert str(error).count("\n") == 2, text
        return False
    square_roots(simplified(tree))
    assert all("\\" not in convert(line) for line in latex_lines(tree)), text
    return True


@quick
@given(st.text(max_size=30))
def test_any_text_is_read_or_refused(text):
    is_read(text)


COMMON = "x y x y 2 3 0 .5 + - * / ^ ( ) ( ) | | e pi sin"
RARE = (
    r"** , = : ; . _ [ ] { } ² ⁻ ¹ ⁽ ₁ ½ √ ∛ π − w w1 x2 x[0] x_ 1e999 9e-999 1e max( log( log2 pow( atan2 "
    r"square np. lambda f(a,b)= a \frac \sqrt \left \mathrm{ \ $ ٣ ﷺ İ"
)
PIECES = [*COMMON.split() * 3, *RARE.split(), " ", " ", "\n", "\0", "\ud800"]


def test_fuzzing():
    """Texts that were read are changed further, to get deep. Set FUZZ_ROUNDS for a longer run."""
    rng, readable = random.Random(0), ["x", "sin(x)^2", "max(x,|y|)", r"\frac{x}{2}"]
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 4000))):
        text = rng.choice(readable)
        place = rng.randint(0, len(text))
        change = "".join(rng.choices(PIECES, k=rng.randint(0, 3)))
        text = text[:place] + change + text[place + rng.randint(0, 1) :]
        if is_read(text):
            readable.append(text)
    assert len(readable) > 400
