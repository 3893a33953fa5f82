"""Which images each step sees."""

import numpy as np

SHUFFLES = {"always": "Every epoch", "once": "Once", "never": "Never", "sorted": "Sorted by digit"}


class Batches:
    """Deals out one pack of image numbers after another, so each epoch sees each image once."""

    def __init__(
        self, labels: np.ndarray, size: int, random: np.random.Generator, shuffle: str = "always"
    ) -> None:
        self._labels, self._size, self._random, self._shuffle = labels, size, random, shuffle
        self._pack = self._undealt = np.empty(0, np.int32)

    def deal(self, steps: int) -> np.ndarray:
        """One row of image numbers for each step."""
        wanted = steps * self._size
        while len(self._undealt) < wanted:
            if self._shuffle == "always" or not len(self._pack):
                self._pack = self._new_pack()
            self._undealt = np.concatenate([self._undealt, self._pack], dtype=np.int32)
        dealt, self._undealt = self._undealt[:wanted], self._undealt[wanted:]
        return dealt.reshape(steps, self._size)

    def _new_pack(self) -> np.ndarray:
        if self._shuffle == "sorted":
            return np.argsort(self._labels, kind="stable")
        images = len(self._labels)
        return np.arange(images) if self._shuffle == "never" else self._random.permutation(images)
