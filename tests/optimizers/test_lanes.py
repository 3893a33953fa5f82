import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorscape.compiling import in_float64
from errorscape.experiments.problems import problem_on, rule_for
from errorscape.optimizers import RULES, descend
from errorscape.optimizers.lanes import fits_lanes
from errorscape.optimizers.streamlining import wave
from errorscape.optimizers.sweep import sweep
from errorscape.surfaces import find_surface

sine_and_slope = in_float64(jax.jit(jax.value_and_grad(lambda x: wave(x, 0.0))))


@given(st.floats(-1e5, 1e5))
def test_the_wave_is_a_sine_to_the_last_digits(x):
    assert np.array(sine_and_slope(x)) == pytest.approx([np.sin(x), np.cos(x)], rel=1e-15, abs=1e-25)


def test_the_wave_stays_bounded_where_x_has_no_digits_left():
    assert all(abs(float(sine_and_slope(x)[0])) <= 1 + 1e-15 for x in np.geomspace(1e15, 1e308, 50))


@pytest.mark.parametrize("name", [name for name, kind in RULES.items() if fits_lanes(kind())])
def test_lanes_end_where_single_runs_do_and_keep_their_peaks(name):
    surface = find_surface("valley")()
    rule, problem = rule_for(surface, name, {}), problem_on(surface)
    x = np.linspace(-8, 2, 70)
    swept = sweep(rule, problem, (x[None], 1.0), {}, [1, 2, 3, 4, 6, 12])
    for cell in (0, 63, 64, 69):
        descent = descend(rule, problem, (x[cell], 1.0), 12)
        strides = np.hypot(*(np.diff(descent.path, axis=0) / surface.domain.extent).T)
        assert np.array(swept.end.w)[:, cell] == pytest.approx(descent.path[-1], abs=1e-9)
        if descent.steps == 12:
            assert swept.peaks.error[-1, cell] == pytest.approx(descent.loss[7:].max())
            assert swept.peaks.stride[-1, cell] == pytest.approx(strides[6:].max())
