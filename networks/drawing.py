"""Turn a drawing into an image like MNIST's, which is all that a network trained on them can read."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from .digits import SIDE

BOX = 20  # pixels that a digit's longer side fills
PEN = 2.6  # pixels across a stroke, close to the mean in MNIST
FINE = 10  # strokes are traced this many times larger, so that their edges come out grey

Stroke = Sequence[tuple[float, float]]


def image_of(strokes: Sequence[Stroke]) -> np.ndarray:
    """Strokes are points (x, y) in any unit, with y downwards. Their size and place make no difference."""
    return as_mnist(_traced([np.array(stroke, float) for stroke in strokes if len(stroke)]))


def as_mnist(ink: np.ndarray) -> np.ndarray:
    """Fit the ink into 20 × 20, keeping its shape, and put its centre of mass in the middle of 28 × 28."""
    image, picture = Image.new("L", (SIDE, SIDE)), Image.fromarray(ink)
    if bounds := picture.getbbox():
        digit = picture.crop(bounds)
        width, height = (max(1, round(BOX * side / max(digit.size))) for side in digit.size)
        digit = digit.resize((width, height), Image.Resampling.HAMMING)
        mass = np.asarray(digit) + 1e-9  # faint ink can shrink to nothing
        row, column = (np.average(along, weights=mass) for along in np.indices(mass.shape))
        image.paste(digit, (round(SIDE / 2 - column), round(SIDE / 2 - row)))
    return np.asarray(image)


def _traced(strokes: list[np.ndarray]) -> np.ndarray:
    """The pen is scaled to the digit. Otherwise a large one would be thin, and a small one a blot."""
    paper = Image.new("L", (BOX * FINE, BOX * FINE))
    if strokes:
        points, pen, draw = np.concatenate(strokes), PEN * FINE, ImageDraw.Draw(paper)
        corner, size = points.min(axis=0), np.ptp(points, axis=0).max() or 1
        for stroke in strokes:
            pixels = [(x, y) for x, y in (stroke - corner) / size * (BOX * FINE - pen) + pen / 2]
            draw.line(pixels, fill=255, width=round(pen))
            for pixel in pixels:
                draw.circle(pixel, pen / 2, fill=255)
    return np.asarray(paper)
