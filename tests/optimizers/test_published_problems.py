import pytest

from benchmarks.published import CASES

BADLY_SCALED = ["Rosenbrock, 100×", "Brown badly scaled", "Jennrich–Sampson", "Misra1b, start 1"]
BY_NAME = {case.name: case for case in CASES}


@pytest.mark.parametrize("name", BADLY_SCALED)
@pytest.mark.parametrize("optimizer", ["bfgs", "cg-pr", "lm"])
def test_converged_means_that_the_published_minimum_was_reached(run_on, optimizer, name):
    case = BY_NAME[name]
    for domain in (None, (-1000, 1000, -1000, 1000)):
        run = run_on(case.residuals, optimizer, case.start, steps=2000, domain=domain)
        assert case.is_solved_by(run.loss[-1])
        assert run.status == "converged"
