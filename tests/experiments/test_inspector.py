import numpy as np
import pytest

from errorscape import race
from errorscape.experiments.drawing.inspector import explain

HESSIAN = np.diag([1.0, 10.0])
QUADRATIC = {"formula": "(x^2 + 10y^2)/2", "domain": (-12, 12, -12, 12), "start": (10, 1)}


def explained(optimizer, step, **scene):
    result = race(optimizers=optimizer, **(scene or QUADRATIC))
    explanation = explain(result[0], result.scene.ground, step)
    return result[0], explanation, {mark.label: mark.points for mark in explanation.marks}


def test_pull_and_coast_add_up_to_nesterovs_move_and_the_pull_is_read_at_the_look_ahead_point():
    run, explanation, marks = explained("nag:eta=0.05,gamma=0.8", 1)
    # The first step is −0.05 · (10, 10), to (9.5, 0.5).
    assert marks["look-ahead"][0] == pytest.approx([9.1, 0.1])
    assert marks["coast"] == pytest.approx(np.array([[9.5, 0.5], [9.1, 0.1]]))
    assert marks["pull"] == pytest.approx(np.array([[9.1, 0.1], [8.645, 0.05]]))
    assert run.path[2] == pytest.approx([8.645, 0.05])
    assert r"{9.1} \\ {1}" in explanation.lines[0]


def test_rprops_chart_holds_each_weights_own_step_size():
    _, explanation, _ = explained("rprop:eta=0.5", 2)
    x, y = (mark.points[:4, 1] for mark in explanation.charts[0].marks if mark.label)
    assert x == pytest.approx([0.5, 0.6, 0.72, 0.864])
    assert y == pytest.approx([0.5, 0.6, 0.3, 0.15])


def test_quickprops_parabolas_are_the_quadratic_itself():
    run, explanation, _ = explained("quickprop:eta=0.05", 1)
    for chart, curvature, here in zip(explanation.charts, HESSIAN.diagonal(), run.path[1], strict=True):
        weight, rise = chart.marks[0].points.T
        assert rise == pytest.approx(curvature * (weight**2 - here**2) / 2)


def test_newtons_ellipse_on_a_quadratic_is_the_contour_through_the_point():
    _, explanation, marks = explained("newton", 0)
    for ellipse in (marks["model"], marks["true H"]):
        assert ellipse**2 @ HESSIAN.diagonal() / 2 == pytest.approx(55)
    assert not explanation.warning


def test_newton_is_warned_about_where_the_hessian_is_not_positive_definite():
    _, explanation, marks = explained("newton", 0, formula="x^2 - y^2", start=(1, 1))
    assert "not positive definite" in explanation.warning
    assert "model" not in marks


def test_levenberg_marquardt_shows_three_rejections_and_the_gauss_newton_step():
    _, _, marks = explained("lm:mu=0.001", 0, surface="rosenbrock", start=(-1.2, 1))
    assert len(marks["rejected"]) == 3
    assert marks["Δw"][1] == pytest.approx([-0.77866, 0.43445], abs=1e-5)
    assert marks["Gauss–Newton"][1] == pytest.approx([1, -3.84])


def test_the_search_line_has_its_lowest_point_where_an_exact_search_stops():
    _, explanation, _ = explained("cg-fr:search=exact", 0)
    line, _, taken = (mark.points for mark in explanation.charts[0].marks)
    assert line[:, 1] == pytest.approx(((10 - 10 * line[:, 0]) ** 2 + 10 * (1 - 10 * line[:, 0]) ** 2) / 2)
    assert taken[0, 0] == pytest.approx(2 / 11)
    assert "{0.669}" in "".join(explained("cg-fr:search=exact", 1)[1].lines)  # β = 81/121
