"""Put inputs on a common scale, with statistics from the training rows alone."""

from typing import Any, NamedTuple

from .errors import unknown

SCALINGS = {"raw": "Raw", "standardised": "Standardised", "normalised": "[−1, 1]"}


class Scale(NamedTuple):
    """A centre and a spread for each column."""

    centre: Any
    spread: Any

    def apply(self, x: Any) -> Any:
        return (x - self.centre) / self.spread

    def undo(self, x: Any) -> Any:
        return x * self.spread + self.centre


def scale_of(training_rows: Any, scaling: str) -> Scale:
    """The rows may be a NumPy or a JAX array. A constant column becomes zero, unless it stays raw."""
    if scaling not in SCALINGS:
        raise unknown("scaling", scaling, SCALINGS)
    xp = training_rows.__array_namespace__()
    low, high = training_rows.min(axis=0), training_rows.max(axis=0)
    if scaling == "raw":
        return Scale(xp.zeros_like(low), xp.ones_like(low))
    if scaling == "standardised":
        centre, spread = training_rows.mean(axis=0), training_rows.std(axis=0)
    else:
        centre, spread = (low + high) / 2, (high - low) / 2
    # Rounding gives a constant column a tiny deviation, so its range decides.
    varies = (high > low) & (spread > 0)
    return Scale(xp.where(varies, centre, low), xp.where(varies, spread, 1))
