import numpy as np
import pytest

from errorscape.experiments.drawing.contours import CORNER, bands, relief_of
from errorscape.surfaces import Domain, find_surface, heights, typed_surface


def relief(surface, window):
    return relief_of(*heights(surface, window))


def area_share(band):
    outlines = np.split(band.points / CORNER, band.starts[1:-1])
    return sum((x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 for x, y in (outline.T for outline in outlines))


def test_the_bowls_lowest_bands_are_circles_at_their_levels():
    ground = relief(find_surface("bowl")(), Domain(-4, 4, -4, 4))
    inside = np.cumsum([area_share(band) * 64 for band in bands(ground)[:5]])
    assert inside == pytest.approx(2 * np.pi * ground.levels[1:6], rel=0.01)


def test_levels_show_the_floor_of_rosenbrocks_valley_and_its_walls():
    surface = find_surface("rosenbrock")()
    levels = relief(surface, surface.domain).levels
    assert (levels < 4).sum() >= 3  # E is 4 on the floor at x = −1
    assert (levels > 400).sum() >= 3


def test_the_map_has_a_hole_where_the_error_is_undefined():
    window = Domain(-2, 2, -2, 2)
    ground = relief(typed_surface("sqrt(x^2 + y^2 - 1)", (), window, None), window)
    assert sum(map(area_share, bands(ground))) == pytest.approx(1 - np.pi / 16, abs=0.01)


@pytest.mark.parametrize("formula", ["3", "1/(x^2 + y^2)", "-1/|x|", "exp(50 x^2 y^2)"])
def test_bands_cover_level_ground_and_poles(formula):
    window = Domain(-2, 2, -2, 2.1)
    ground = relief(typed_surface(formula, (), window, None), window)
    assert sum(map(area_share, bands(ground))) > 0.97
