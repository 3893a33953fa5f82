"""A network learns to read handwritten digits, live."""

from ..views.mount import mount


def mnist() -> None:
    mount("training")
