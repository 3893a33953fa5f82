"""What the students saw."""

import sys
from collections import Counter, defaultdict
from time import perf_counter

import numpy as np


class Tally:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)  # each wait, by its kind
        self.steps: Counter[str] = Counter()  # by trainee
        self.queued: set[str] = set()
        self.turned_away: set[str] = set()
        self.errors = 0
        self.longest_standstill = 0.0  # of any curve that was not in the queue
        self._last_moved: dict[str, float] = {}

    def note(self, kind: str, seconds: float) -> None:
        self.seconds[kind].append(seconds)

    def note_steps(self, trainee: str, steps: int, is_queued: bool) -> None:
        now = perf_counter()
        self.steps[trainee] += steps
        self.longest_standstill = max(
            self.longest_standstill, now - self._last_moved.setdefault(trainee, now)
        )
        if steps or is_queued:
            self._last_moved[trainee] = now
        if is_queued:
            self.queued.add(trainee)

    def note_error(self, error: Exception) -> None:
        self.errors += 1
        print(f"Error: {error!r}", file=sys.stderr)

    def milliseconds(self, kind: str, percentile: float) -> float:
        """0 if there was no such wait."""
        return round(1000 * float(np.percentile(self.seconds[kind] or [0], percentile)), 1)
