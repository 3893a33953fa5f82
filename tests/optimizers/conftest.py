import jax
import jax.numpy as jnp
import pytest

from errorscape import race


@pytest.fixture(scope="session")
def run_on():
    """Runs one rule on a typed formula, or on a list of residuals."""

    def run(error, optimizer, start, steps=500, domain=(-5, 5, -5, 5)):
        typed = {"formula": error} if isinstance(error, str) else {"residuals": error}
        return race(optimizers=optimizer, start=start, steps=steps, domain=domain, **typed)[0]

    return run


@pytest.fixture
def compilations():
    seen = []

    def note(event, seconds, **details):
        if event.endswith("backend_compile_duration"):
            seen.append(details)

    jax.monitoring.register_event_duration_secs_listener(note)
    jax.jit(lambda: jnp.zeros(1))()
    assert seen, "the listener no longer sees compilations"
    yield seen
    jax.monitoring.unregister_event_duration_listener(note)
