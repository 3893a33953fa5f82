import gzip
import hashlib
from importlib.resources import files

import numpy as np
import pytest

from errorscape.networks import load_digits, to_inputs

OFFICIAL_MD5 = {
    "train-images-idx3-ubyte": "6bbc9ace898e44ae57da46a324031adb",
    "train-labels-idx1-ubyte": "a25bea736e30d166cdddb491f175f624",
    "t10k-images-idx3-ubyte": "2646ac647ad5339dbf082846283269ea",
    "t10k-labels-idx1-ubyte": "27ae3e4e09519cfbb04c329615203637",
}


def unpacked(name):
    return gzip.decompress((files("errorscape.networks") / "mnist" / f"{name}.gz").read_bytes())


def labelled_images(images, labels):
    rows = np.asarray(images).reshape(-1, 784)
    return sorted((row.tobytes(), int(label)) for row, label in zip(rows, np.asarray(labels), strict=True))


@pytest.mark.parametrize("name", OFFICIAL_MD5)
def test_the_files_are_the_official_ones(name):
    assert hashlib.md5(unpacked(name)).hexdigest() == OFFICIAL_MD5[name]


def test_training_and_validation_share_out_the_60000_with_their_labels():
    training, validation = load_digits("training"), load_digits("validation")
    assert (len(training.labels), len(validation.labels)) == (55_000, 5_000)
    images = np.frombuffer(unpacked("train-images-idx3-ubyte")[16:], np.uint8)
    labels = np.frombuffer(unpacked("train-labels-idx1-ubyte")[8:], np.uint8)
    assert sorted(labelled_images(*training) + labelled_images(*validation)) == labelled_images(
        images, labels
    )


def test_the_test_set_has_its_well_known_labels():
    images, labels = map(np.asarray, load_digits("test"))
    assert images.shape == (10_000, 784)
    assert labels[:10].tolist() == [7, 2, 1, 0, 4, 1, 4, 9, 5, 9]
    assert np.bincount(labels).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]


def test_inputs_run_from_0_to_1_with_mnists_usual_mean():
    inputs = np.asarray(to_inputs(load_digits("validation").images))
    assert (inputs.min(), inputs.max()) == pytest.approx((0, 1))
    assert inputs.mean() == pytest.approx(0.1307, abs=0.002)
