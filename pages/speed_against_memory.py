"""What each family of methods costs as a network grows, measured on this machine."""

from ..views.mount import mount


def speed_against_memory() -> None:
    mount("costs")
