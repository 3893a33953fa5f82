import pytest

from errorscape import race


@pytest.fixture(scope="session")
def run_on():
    """Runs one rule on a typed formula, or on a list of residuals."""

    def run(error, optimizer, start, steps=500, domain=(-5, 5, -5, 5)):
        typed = {"formula": error} if isinstance(error, str) else {"residuals": error}
        return race(optimizers=optimizer, start=start, steps=steps, domain=domain, **typed)[0]

    return run
