"""The training loss over a run, in memory that does not grow with the run's length."""

import math

import numpy as np

MAX_REPORTS = 600
SMOOTHING = 20  # reports in the moving mean


class Curve:
    """The mean loss between evenly spaced reports. The last report may cover fewer steps."""

    def __init__(self, total_steps: int) -> None:
        self.steps = 0
        self._stride = math.ceil(total_steps / MAX_REPORTS)
        self._sums = np.zeros((3, MAX_REPORTS))

    def extend(self, losses: np.ndarray, images_a_step: float = 0, seconds_a_step: float = 0) -> None:
        reports = (self.steps + np.arange(len(losses))) // self._stride
        # `add.at` adds one value at a time, so the sums do not depend on where chunks end.
        np.add.at(self._sums[0], reports, losses.astype(float))
        np.add.at(self._sums[1], reports, images_a_step)
        np.add.at(self._sums[2], reports, seconds_a_step)
        self.steps += len(losses)

    @property
    def report_steps(self) -> np.ndarray:
        return np.minimum(np.arange(0, self.steps, self._stride) + self._stride, self.steps)

    @property
    def loss(self) -> np.ndarray:
        steps = self.report_steps
        return self._sums[0, : len(steps)] / np.diff(steps, prepend=0)

    @property
    def images(self) -> np.ndarray:
        """Those seen up to each report."""
        return self._sums[1, : len(self.report_steps)].cumsum()

    @property
    def seconds(self) -> np.ndarray:
        return self._sums[2, : len(self.report_steps)].cumsum()


def smoothed(loss: np.ndarray) -> np.ndarray:
    """A moving mean, whose window starts short so that it follows the first plunge."""
    ends = np.arange(1, len(loss) + 1)
    lengths = np.minimum(1 + ends // 5, SMOOTHING)
    # Differences of a running total would be quicker, but one huge loss would swamp all that follow.
    ages = np.arange(SMOOTHING)
    recent = loss[np.maximum(ends[:, None] - 1 - ages, 0)]
    return recent.sum(axis=1, where=ages < lengths[:, None]) / lengths
