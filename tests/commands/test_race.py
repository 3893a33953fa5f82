import json
import subprocess
import sys

import pytest
from scipy.optimize import rosen

from errorscape import race
from errorscape.cli import main


def strict_runs(capsys, *arguments):
    assert main(["race", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)["runs"]


def test_json_has_a_run_for_each_optimizer_as_it_was_spelled(capsys):
    spelled = ["momentum:eta=1e-3,gamma=0.9", "Adam"]
    options = [part for spec in spelled for part in ("--optimizer", spec)]
    runs = strict_runs(capsys, "--surface", "rosenbrock", "--start", "-1.2,1", "--steps", "500", *options)
    assert [run["optimizer"] for run in runs] == spelled
    for run in runs:
        assert (run["status"], run["steps"], run["evaluations"]) == ("moving", 500, 500)
        assert run["path"][0] == [-1.2, 1]
        assert run["loss"] == pytest.approx([rosen(point) for point in run["path"]])
        assert len(run["path"]) == 501
    assert runs[0]["path"] == race("rosenbrock", spelled, start=(-1.2, 1), steps=500)[0].path.tolist()


def test_any_verdict_exits_with_0_and_stays_strict_json(capsys):
    (blown_up,) = strict_runs(capsys, "--surface", "rosenbrock", "--optimizer", "gd:eta=1")
    assert blown_up["status"] == "diverged"
    assert len(blown_up["path"]) == len(blown_up["loss"]) == blown_up["steps"] + 1
    (in_a_hole,) = strict_runs(capsys, "--formula", "-ln(x) + y^2", "--start=-1,1", "--optimizer", "gd")
    assert (in_a_hole["status"], in_a_hole["loss"]) == ("undefined", [None])


def test_residuals_are_squared_and_summed(capsys):
    typed = ["--residual", "10(y - x^2)", "--residual", "1 - x", "--domain=-2,2,-1,3"]
    (run,) = strict_runs(capsys, *typed, "--start=-1.2,1", "--optimizer", "lm")
    assert run["loss"][0] == pytest.approx(24.2)
    assert run["path"][-1] == pytest.approx([1, 1], abs=1e-5)


def test_the_table_gives_each_verdict(capsys):
    assert main(["race", "--surface", "bowl", "--optimizer", "gd:η=1", "--optimizer", "gd:eta=2.1"]) == 0
    *_, first, second = capsys.readouterr().out.strip().splitlines()
    assert "Converged to the global minimum (0, 0) in 1 step" in first
    assert "Diverged" in second


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--surface rosenbrok", "Did you mean rosenbrock"),
        ("--optimizer adm", "Did you mean adam"),
        ("--optimizer gd:eta=-0.1", "η step size"),
        ("--optimizer gd:eta=nan", "η step size"),
        ("--optimizer gd:eta=0,1", "decimal point"),
        ("--optimizer gd:gamma=0.9", "no gd setting 'gamma'"),
        ("--optimizer gd:eta=1,eta=2", "set twice"),
        ("--optimizer gd:schedule=linear", "cosine"),
        ("--optimizer gd " * 9, "At most 8"),
        ("--start 1", "-1.2,1"),
        ("--start inf,0", "start"),
        ("--steps 0", "steps"),
        ("--steps 1000000000", "1000000"),
        ("--surface bowl --formula x", "only one"),
        ("--formula x --domain 1,0,0,1", "x0 < x1"),
        ("--formula 0,5x", "decimal point"),
        ("--surface ackley --optimizer lm", "sum of squares"),
    ],
)
def test_bad_input_names_its_cause_and_exits_with_2(capsys, arguments, cause):
    assert main(["race", *arguments.split(), "--json"]) == 2
    output = capsys.readouterr()
    assert output.out == ""
    assert cause in output.err


def test_a_race_needs_no_streamlit_and_leaves_jax_in_float32(tmp_path):
    script = """
import sys
sys.modules["streamlit"] = None
from errorscape import race
import jax.numpy as jnp
print(race("bowl", "gd:eta=1")[0].status, jnp.ones(1).dtype)
"""
    output = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert output.stdout == "converged float32\n", output.stderr
