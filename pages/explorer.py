"""The home page: optimizers race over a surface."""

from ..views.mount import mount


def explorer() -> None:
    mount("explorer")
