"""What people type, against the same function written with Python's own `math`."""

import math
import pickle
from math import atan2, cos, e, exp, log, pi, sin, sqrt, tanh

import jax
import numpy as np
import pytest
from latex2mathml.converter import convert

from errorscape import InputError
from errorscape.surfaces import FormulaError, typed_surface
from errorscape.surfaces.formulas.algebra import simplified
from errorscape.surfaces.formulas.latex import latex_lines
from errorscape.surfaces.formulas.parser import parse
from errorscape.surfaces.formulas.tree import FUNCTIONS
from errorscape.surfaces.formulas.values import value_of

x, y = 0.7, -1.3

READINGS = {
    "x^2+y^2": x**2 + y**2,
    "x**2 + y**2;": x**2 + y**2,
    "x.^2 + 3.*y": x**2 + 3 * y,
    "-x^2": -(x**2),
    "2^-x": 2**-x,
    "2^x^2": 2 ** (x**2),
    "x - y - 1": x - y - 1,
    "x/y/2": x / y / 2,
    "x/y*2": x / y * 2,
    "x*-y": -x * y,
    "--x + +y": x + y,
    "e^(-x^2)": exp(-x * x),
    "e^-x^2": exp(-x * x),
    "e^-x y": exp(-x) * y,
    "xe^x": x * exp(x),
    "x^2y": x * x * y,
    "2x": 2 * x,
    "XY": x * y,
    "3(x+1)(y-2)": 3 * (x + 1) * (y - 2),
    "x(y+1)": x * (y + 1),
    "x²y³": x**2 * y**3,
    "x⁻¹ + y¹⁰": 1 / x + y**10,
    "e⁻ˣ": exp(-x),
    "𝑥² − 𝑦": x**2 - y,
    "√x + √(x+1) y": sqrt(x) + sqrt(x + 1) * y,
    "∛y": -(1.3 ** (1 / 3)),
    "½x² + ¼": x * x / 2 + 0.25,
    "1/2 x^2": x * x / 2,
    "-1/2 (x + y)": -(x + y) / 2,
    "2·x × y ÷ 3": 2 * x * y / 3,
    "x\u00a0+\u2009y\u200b\n": x + y,
    "[x + {y - 1}]^2": (x + y - 1) ** 2,
    "2.5e-3x + 1E2 + .5 + 1_000": 0.0025 * x + 1100.5,
    "2e-3": 0.002,
    "2e - 3": 2 * e - 3,
    "2e-x": 2 * e - x,
    "2exp(x)": 2 * exp(x),
    "2pix": 2 * pi * x,
    "sin x": sin(x),
    "SINx + 1": sin(x) + 1,
    "sin 2πx": sin(2 * pi * x),
    "sin x cos y": sin(x) * cos(y),
    "sin x cos(y)": sin(x) * cos(y),
    "sin x^2": sin(x * x),
    "sin(x)^2": sin(x) ** 2,
    "sin^2(x) y": sin(x) ** 2 * y,
    "sin²2x": sin(2 * x) ** 2,
    "cos 2π(x - 1)": cos(2 * pi * (x - 1)),
    "sin x / x": sin(x) / x,
    "ln cos x": log(cos(x)),
    "ln|y|": log(1.3),
    "|x| + |y|": 2,
    "|x||y|": 0.91,
    "||y| - 2|": 0.7,
    "|x - |y||": 0.6,
    "|x - 2|y||": 1.9,
    "|x|y + |y|x": 0,
    "|x| - 2|y|": -1.9,
    "x1^2 + 3x2": x**2 + 3 * y,
    "x_1 - x_2": x - y,
    "x_{1} - x_{2}": x - y,
    "w1 - w2": x - y,
    "w2": y,
    "w₁² − w₂": x * x - y,
    "θ0 - θ1": x - y,
    "x[0] - x[1]": x - y,
    "w[1]": y,
    "w[1] - w[2]": x - y,
    "np.cos(x) + jnp.sin(np.pi*y) + math.e": cos(x) + sin(pi * y) + e,
    "torch.tanh(x) + jax.nn.relu(y) + F.relu(x)": tanh(x) + x,
    "f(x, y) = x - y": x - y,
    "f(y, x) = x - y": x - y,
    "z = x - y": x - y,
    "E(w1,w2) = w1 - w2": x - y,
    "L(a, b) = ab + abs(b)": x * y + 1.3,
    "lambda x, y: x - y": x - y,
    "f = lambda w: w[0] - w[1]": x - y,
    "def f(u, v): return u - v": x - y,
    "max(x, y) + min(x, y, -2)": x - 2,
    "max(0,5x)": 5 * x,
    "log(x) + ln x": 2 * log(x),
    "log10(x) + log2(x) + log_2 x + log₁₀ x": 2 * math.log10(x) + 2 * math.log2(x),
    "log(x, 3)": log(x, 3),
    "sigmoid(x) + σ(y)": 1 / (1 + exp(-x)) + 1 / (1 + exp(-y)),
    "atan2(y, x)": atan2(y, x),
    "np.power(y, 3) + np.square(x) + hypot(x, y)": y**3 + x * x + math.hypot(x, y),
    r"\frac{x^{2}}{2} + 3 \cdot y": x * x / 2 + 3 * y,
    r"$\frac12 \left( x + \sin{\pi y} \right)^2$": (x + sin(pi * y)) ** 2 / 2,
    r"\sqrt{x} \, \mathrm{e}^{-y} + \sqrt[3]{x} + \left| y \right|": sqrt(x) * exp(-y) + x ** (1 / 3) + 1.3,
    "min(x, 1/0) + 1/9^9^9": x,
}


@pytest.mark.parametrize("text", READINGS)
def test_reading(text):
    (tree,) = parse([text])
    with jax.enable_x64(True):
        value = value_of(simplified(tree), np.float64(x), np.float64(y))
    assert float(value) == pytest.approx(READINGS[text], rel=1e-12, abs=1e-15)
    for line in latex_lines(tree):
        assert "\\" not in convert(line)


ONE_ARGUMENT = {
    **{name: getattr(math, name) for name in "tan sinh cosh expm1 log1p floor ceil erf cbrt".split()},  # noqa: SIM905
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{f"ar{name}": getattr(math, f"a{name}") for name in ("sinh", "cosh", "tanh")},
    "cot": lambda u: 1 / math.tan(u),
    "sec": lambda u: 1 / cos(u),
    "csc": lambda u: 1 / sin(u),
    "sgn": lambda u: 1,
    "softplus": lambda u: log(1 + exp(u)),
}


@pytest.mark.parametrize("name", ONE_ARGUMENT)
def test_a_function_means_the_same_in_every_spelling(name):
    u = 1.6 if name == "arcosh" else 0.6
    for spelling in (name, *FUNCTIONS[name].aliases):
        (tree,) = parse([f"{spelling}({u})"])
        assert simplified(tree).value == pytest.approx(ONE_ARGUMENT[name](u))


# ‸ marks the place that the message must point at.
REFUSALS = {
    "‸": "empty",
    "f(x, y) = ‸": "empty",
    "0‸,5x": "decimal point",
    "sin(0‸,5x)": "decimal point",
    "x‸, y": "comma",
    "1/2‸x": "1/(2x) or (1/2)x",
    "x/2 ‸y": "1/(2x) or (1/2)x",
    "1/2‸(x + y)": "1/(2x) or (1/2)x",
    "‸x2": "could be a power",
    "‸x2 + y": "could be a power",
    "y‸2": "operator is missing",
    "2 ‸3": "operator is missing",
    "1.2‸.3": "operator is missing",
    "(x + 1)‸2": "operator is missing",
    "2‸½": "sum or a product",
    "2 ‸½": "sum or a product",
    "e^2‸x": "e^(2x) or (e^2)x",
    "e^-x‸y": "e^(2x) or (e^2)x",
    "√2‸x": "√(2x) or (√2)x",
    "sin‸2(x)": "sin^2",
    "sin‸^-1(x)": "arcsin",
    "sin x ‸(y + 1)": "inside the function or outside",
    "‸log2x": "base or a factor",
    "log‸_3(x)": "log(x, base)",
    r"\sqrt‸[4]{x}": "as a power",
    "|x‸|y|x|": "could open or close",
    "x² + ‸z": "'z' is unknown",
    "x + ‸sqr(y)": "Did you mean sqrt?",
    "x + ‸expo(y)": "'expo' is unknown",
    r"x + ‸\alpha": r"'\alpha' is unknown",
    "f(a, b) = a + ‸x": "weights a and b",
    "w1 + w2 + ‸w3": "only two weights",
    "f(‸x, y, z) = x": "two weights, not 3",
    "‸y = x^2": "before the equals sign",
    "x^2 + y^2 ‸= 1": "equals sign",
    "3‸(x + 1": "never closed",
    "‸(x + 1]": "Add its ')'",
    "‸|x + 1": "Add its '|'",
    "x + 1‸)": "never opened",
    "x +‸": "ends too early",
    "x + ‸* y": "missing before '*'",
    "sin(‸)": "missing before ')'",
    "x + ‸sin": "needs an argument",
    "e^‸sin x": "needs brackets",
    "‸max(x)": "max(x, y)",
    "sin(x‸, y)": "one argument",
    "x ‸% 2": "means nothing",
    "x‸\x1b[2J": "U+001B",
    "‸__import__('os')": "means nothing",
    "x + ‸1/0": "constant is undefined",
    "x + ‸9^9^9": "too large",
    "x + ‸(-8)^0.5": "constant is undefined",
    "‸sqrt(-1 - x^2)": "for every x from -5 to 5",
}


@pytest.mark.parametrize("marked", REFUSALS)
def test_refusal_names_the_cause_and_the_place(marked):
    text = marked.replace("‸", "")
    with pytest.raises(FormulaError) as caught:
        typed_surface(text)
    assert REFUSALS[marked] in caught.value.reason
    assert (caught.value.text, caught.value.position) == (text, marked.index("‸"))


def test_the_message_draws_a_caret_under_the_place_however_long_the_text():
    with pytest.raises(InputError) as caught:
        typed_surface("x +\n" * 100 + "q" + " + y" * 100)
    reason, line, caret = str(pickle.loads(pickle.dumps(caught.value))).split("\n")
    assert reason == caught.value.reason
    assert line[caret.index("^")] == "q"
    assert len(line) < 80


def test_a_bad_residual_is_the_one_pointed_at():
    with pytest.raises(FormulaError) as caught:
        typed_surface(None, ("x - 1", "y +", "x"))
    assert caught.value.text == "y +"


def test_residuals_share_their_names_for_the_weights():
    assert [tree.kind for tree in parse(["x2", "x1"])] == ["y", "x"]
    assert [tree.kind for tree in parse(["w1", "w0"])] == ["y", "x"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x+" * 500_000, "10,000 characters"),
        ("(" * 31 + "x" + ")" * 31, "30 deep"),
        ("-" * 5000 + "x", "one inside another"),
        ("x^" * 4000 + "x", "one inside another"),
        ("sin " * 2000 + "x", "one inside another"),
        ("x/" * 4000 + "x", "one inside another"),
        ("|x|" * 3000, "compile too slowly"),
    ],
    ids=lambda value: value[:12],
)
def test_limits(text, limit):
    with pytest.raises(FormulaError, match=limit):
        typed_surface(text)


def test_too_many_residuals():
    with pytest.raises(FormulaError, match="at most 200 residuals"):
        typed_surface(None, ("x",) * 201)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-x^2 + ((y))", "-x^{2} + y"),
        ("(-x)^2", "(-x)^{2}"),
        ("x - (y - 1)", "x - (y - 1)"),
        ("x + -y*2", r"x + (-y \cdot 2)"),
        ("2*3*x", r"2 \cdot 3 \, x"),
        ("(x/2)^2", r"\left( \frac{x}{2} \right)^{2}"),
        ("1/2 w1", r"\frac{1}{2} \, x"),
        ("2.5e-7^x", r"(2.5 \cdot 10^{-7})^{x}"),
        ("sin 2πx + 1", r"\mathrm{sin}(2 \, \pi \, x) + 1"),
        ("log(x)", r"\mathrm{ln}(x)"),
    ],
)
def test_typesetting(text, latex):
    assert latex_lines(*parse([text])) == (f"E = {latex}",)


def test_a_long_sum_is_broken_into_lines_even_inside_brackets():
    terms = [f"{n}x^{n}y" for n in range(11, 41)]
    lines = latex_lines(*parse([f"({'+'.join(terms)})/2"]))
    seen = ["".join(letter for letter in line if letter not in r"\,^{}") for line in lines]
    assert all(45 < len(line) < 66 for line in seen[:-1])
    assert "".join(seen).replace("quad", "").replace(" ", "") == f"E=({'+'.join(terms)})/2".replace("^", "")
