import numpy as np
import pytest
from scipy.special import logsumexp

from errorscape import InputError, train
from errorscape.experiments.trained import coarse_to_fine
from errorscape.experiments.trained.coarse_to_fine import refined, sketches
from errorscape.experiments.trained.network_error import LINE_SHARES, hill_height, line_errors, plane_errors
from errorscape.experiments.trained.plane import main_plane, random_plane
from errorscape.networks import load_digits
from errorscape.surfaces import Domain

HIDDEN = 160  # enough weights for the path's products to be summed in pieces


@pytest.fixture(scope="module")
def run():
    return train(f"mlp:{HIDDEN}", steps=150, scaling="normalised", optimizer="momentum:eta=0.03")


@pytest.fixture(scope="module")
def path(run):
    return [weights for _, weights in run.snapshots]


def vector(weights):
    return np.concatenate([np.ravel(array) for layer in weights for array in layer]).astype(float)


def arrays(point):
    w1, b1, w2, b2 = np.split(point, np.cumsum([784 * HIDDEN, HIDDEN, 10 * HIDDEN]))
    return w1.reshape(HIDDEN, 784), b1, w2.reshape(10, HIDDEN), b2


def direct_error(point):
    images, labels = map(np.asarray, load_digits("training"))
    rows = np.concatenate([np.flatnonzero(labels == digit)[:100] for digit in range(10)])
    w1, b1, w2, b2 = arrays(point)
    scores = np.maximum((images[rows] / 127.5 - 1) @ w1.T + b1, 0) @ w2.T + b2
    return np.mean(logsumexp(scores, axis=1) - scores[range(1000), labels[rows]])


def test_the_main_plane_is_that_of_numpys_svd(path):
    plane = main_plane(path)
    offsets = np.array([vector(weights) - vector(path[-1]) for weights in path])
    _, sizes, directions = np.linalg.svd(offsets, full_matrices=False)
    assert np.abs(plane.directions @ directions[:2].T) == pytest.approx(np.eye(2), abs=1e-4)
    assert plane.share == pytest.approx((sizes[:2] ** 2).sum() / (sizes**2).sum(), rel=1e-5)
    assert plane.path == pytest.approx(offsets @ plane.directions.T, abs=1e-4)
    assert plane.path[0, 0] < 0 < plane.path[0, 1]
    assert ((plane.domain.low < plane.path) & (plane.path < plane.domain.high)).all()


def test_random_directions_have_each_units_length_and_miss_the_path(path):
    plane = random_plane(path, seed=1)
    for direction in plane.directions:
        w1, b1, w2, b2 = arrays(direction)
        for w, layer in zip((w1, w2), path[-1], strict=True):
            assert np.linalg.norm(w, axis=1) == pytest.approx(np.linalg.norm(layer.w, axis=1), rel=1e-4)
        assert not b1.any() and not b2.any()
    offsets = np.array([vector(weights) - vector(path[-1]) for weights in path])
    missed = np.linalg.lstsq(plane.directions.T.astype(float), offsets.T)[1].sum()
    assert plane.share == pytest.approx(1 - missed / (offsets**2).sum(), rel=1e-3)
    assert plane.share < 0.001
    assert not np.allclose(plane.directions, random_plane(path, seed=2).directions)


@pytest.mark.parametrize("kept", [[0], [0, -1], [0, 0, 0]])
def test_a_path_that_spans_no_plane_gets_a_message(path, kept):
    with pytest.raises(InputError, match="more steps"):
        main_plane([path[at] for at in kept])


def test_the_surface_is_the_loss_worked_out_directly(run, path):
    plane = main_plane(path)
    *_, (errors, measured) = plane_errors(run.recipe.network, plane, Domain(-3, 1, -1, 0), side=5)
    assert measured == 25
    for row, column in [(0, 0), (1, 4), (4, 3), (3, 1)]:
        x, y = column - 3, row / 4 - 1
        point = vector(path[-1]) + x * plane.directions[0] + y * plane.directions[1]
        assert errors[row, column] == pytest.approx(direct_error(point), rel=1e-4)


def test_the_line_is_the_loss_worked_out_directly(run, path):
    *_, (errors, _) = line_errors(run.recipe.network, path[0], path[-1])
    for share in (0, 0.25, 1, LINE_SHARES[-1]):
        point = (1 - share) * vector(path[0]) + share * vector(path[-1])
        assert errors[share == LINE_SHARES].item() == pytest.approx(direct_error(point), rel=1e-4)


def test_only_a_hill_between_the_ends_counts():
    assert hill_height(3 + np.sin(np.pi * LINE_SHARES)) == pytest.approx(1)
    assert hill_height((LINE_SHARES - 0.3) ** 2) == 0


def test_a_grid_is_measured_coarse_first_once_each_and_only_on_demand(monkeypatch):
    monkeypatch.setattr(coarse_to_fine, "SLICE_SECONDS", -1)
    asked = []
    filling = sketches(lambda place: asked.append(tuple(place)) or np.exp(place @ [1, 2]), side=9, axes=2)
    for errors, measured in filling:
        assert measured == len(asked)
        if measured >= 9:
            y, x = np.indices(errors.shape) / (len(errors) - 1)
            assert errors == pytest.approx(np.exp(y + 2 * x))
    assert set(asked[:9]) == {(y, x) for y in (0, 0.5, 1) for x in (0, 0.5, 1)}
    assert len(set(asked)) == len(asked) == 81


def test_interpolation_invents_no_hollow():
    finer = refined(np.array([900.0, 1, 1, 900, 2]), side=9)
    assert finer[::2].tolist() == [900, 1, 1, 900, 2]
    assert (finer.min(), finer.max()) == (1, 900)
