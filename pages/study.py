"""A published study of eight ways to train LeNet-5, run again."""

from ..views.mount import mount


def study() -> None:
    mount("study")
