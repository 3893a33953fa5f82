"""Every method races on a small network, live."""

from ..views.mount import mount


def small_networks() -> None:
    mount("small-networks")
