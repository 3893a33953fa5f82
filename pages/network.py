"""A trained network's real error surface, and a pad on which to draw digits for it."""

from ..views.mount import mount


def network() -> None:
    mount("network")
