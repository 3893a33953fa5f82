import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from errorscape import train
from errorscape.experiments.trained.network_error import chances
from errorscape.networks import load_digits
from errorscape.networks.drawing import as_mnist, image_of


def arc(x, y, across, down, first, last):
    """Part of an ellipse, between two angles in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(first, last, 24))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


STROKES = [
    [arc(5, 5, 3.3, 5, 0, 360)],
    [[(5.6, 0), (4.6, 10)]],
    [[*arc(5, 2.8, 3, 2.8, 190, 400), (2, 10), (9, 10)]],
    [arc(4.5, 2.4, 3, 2.4, 210, 450) + arc(4.5, 7.4, 3.4, 2.6, 270, 510)],
    [[(2.5, 0), (1.5, 5.5), (9, 5.5)], [(7, 0), (6.5, 10)]],
    [[(8.5, 0), (3, 0.3), (2.5, 4.5), *arc(4.5, 7, 3.2, 3, 240, 500)]],
    [arc(7, 7, 5, 7, 270, 180) + arc(5, 7.4, 3, 2.6, 180, -180)],
    [[(1, 0.3), (8, 0), (4, 10)]],
    [arc(5.4, 2.4, 2.5, 2.4, 0, 360), arc(4.6, 7.4, 2.6, 2.6, 0, 360)],
    [arc(4.6, 2.6, 2.8, 2.6, 0, 360), [(7.4, 2), (6, 10)]],
]


@pytest.fixture(scope="module")
def read():
    run = train("mlp:256", epochs=3)
    return lambda image: chances(run.recipe.network, run.weights, image).argmax()


@pytest.fixture(scope="module")
def held_out():
    images, labels = (np.asarray(part)[:300] for part in load_digits("validation"))
    return images.reshape(-1, 28, 28), labels


def in_a_corner(image, side, paper):
    sheet = Image.new("L", (paper, paper))
    sheet.paste(Image.fromarray(image).resize((side, side), Image.Resampling.HAMMING), (paper - side, 0))
    return np.asarray(sheet)


def test_mnists_own_images_are_left_as_they_are(held_out):
    assert np.mean([np.array_equal(as_mnist(image), image) for image in held_out[0]]) > 0.95


def test_shrunken_and_shifted_digits_are_read_again(read, held_out):
    images, labels = held_out
    moved = [in_a_corner(image, side=16, paper=28) for image in images]
    assert np.mean([read(image) for image in moved] == labels) < 0.3
    assert np.mean([read(as_mnist(image)) for image in moved] == labels) > 0.92


@pytest.mark.parametrize("digit", range(10))
def test_a_drawn_digit_is_read_at_any_size_and_place(read, digit):
    for scale, shift in [(1.5, (280, 3)), (30, (0, 0)), (400, (-900, 50))]:
        image = image_of([scale * np.array(stroke) + shift for stroke in STROKES[digit]])
        assert read(image) == digit
        assert ndimage.center_of_mass(image) == pytest.approx((14, 14), abs=0.51)
        assert np.ptp(np.argwhere(image), axis=0).max() + 1 == 20


def test_a_drawing_has_about_as_much_ink_as_mnists_digits(held_out):
    drawn = np.mean([image_of(strokes) for strokes in STROKES])
    assert drawn == pytest.approx(held_out[0].mean(), rel=0.2)


def test_nothing_is_blank_and_a_dot_is_not():
    assert not image_of([]).any()
    assert not image_of([[]]).any()
    assert image_of([[(3, 4)]])[14, 14] == 255
