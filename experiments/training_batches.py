"""Which images each step sees."""

import numpy as np


class Batches:
    """Deals out one shuffled pack of image numbers after another, so each epoch sees each image once."""

    def __init__(self, images: int, size: int, random: np.random.Generator) -> None:
        self._images, self._size, self._random = images, size, random
        self._undealt = np.empty(0, np.int32)

    def deal(self, steps: int) -> np.ndarray:
        """One row of image numbers for each step."""
        wanted = steps * self._size
        while len(self._undealt) < wanted:
            self._undealt = np.concatenate(
                [self._undealt, self._random.permutation(self._images)], dtype=np.int32
            )
        dealt, self._undealt = self._undealt[:wanted], self._undealt[wanted:]
        return dealt.reshape(steps, self._size)
