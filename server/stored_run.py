"""A run that has ended waits on disk. Its weights take 34 MB by default, and a hall leaves a hundred."""

from dataclasses import replace
from tempfile import TemporaryFile
from weakref import finalize

import numpy as np

from ..experiments.training.path import Snapshot
from ..experiments.training.run import Progress, Trained
from ..networks.flat_weights import as_layers, flattened


class StoredRun:
    """Its file has no name, so nobody else can open it, and nothing is left when the server stops."""

    def __init__(self, run: Progress) -> None:
        self.summary = replace(run, snapshots=[])  # all but the weights
        if isinstance(self.summary, Trained):
            self.summary = replace(self.summary, weights=None)
        self._steps = [step for step, _ in run.snapshots]
        self._file = TemporaryFile(buffering=0)  # noqa: SIM115 (it lives as long as the run)
        finalize(self, self._file.close)
        for _, weights in run.snapshots:
            flattened(weights).tofile(self._file)
        self.size = self._file.tell()

    def whole(self) -> Progress:
        """Only those weights that are then used are read."""
        if not self._steps:
            return self.summary
        points = np.asarray(np.memmap(self._file, np.float32, "r")).reshape(len(self._steps), -1)
        shapes = self.summary.recipe.network.weight_shapes
        snapshots = [
            Snapshot(step, as_layers(w, shapes)) for step, w in zip(self._steps, points, strict=True)
        ]
        run = replace(self.summary, snapshots=snapshots)
        return replace(run, weights=snapshots[-1].weights) if isinstance(run, Trained) and run.test else run
