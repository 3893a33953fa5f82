"""The rows of J. Lind's LeNet-5 study (Aalto University, 2019), a few of our own, and what each may try."""

import math
from typing import NamedTuple

from ...errors import validated
from ..training.recipe import Recipe

FULL_STEPS = 60_000
SHORT_STEPS = 3000
USUAL_BATCH = 64
LITERAL_ETA = "1e-6"

DIFFERENCES = (
    f"The study gives η = {LITERAL_ETA}. With pixels in [0, 1] and a mean loss, that is far too small for "
    "most rules, so each η and schedule here is the best of a few on 5,000 validation images.",
    "The rows then train on all 60,000 images, as the study's did. Test images only score finished runs.",
    "Our loss is the mean training loss over the last twentieth of a run.",
    "Our seconds are the steps alone, in JAX. The study used PyTorch, on hardware that it does not name.",
    "The study does not say which RPROP it ran. PyTorch's own is iRPROP−, so both are here.",
    "A row with a batch above 64 takes fewer steps, and sees as many images as the rows at 64.",
)


class Setup(NamedTuple):
    optimizer: str
    batch: int = USUAL_BATCH

    def recipe(self, steps: int, seed: int = 0, *, validation: bool = False) -> Recipe:
        steps = math.ceil(steps * min(1, USUAL_BATCH / self.batch))
        return validated(
            Recipe,
            {"model": "lenet5", "steps": steps, "seed": seed, "validation": validation, **self._asdict()},
        )


class Published(NamedTuple):
    loss: float
    accuracy: float
    seconds: float


class Row(NamedTuple):
    title: str
    candidates: tuple[Setup, ...]
    published: Published | None = None

    @property
    def literal(self) -> Setup:
        """The row with the study's own η."""
        optimizer, batch = self.candidates[0]
        return Setup(f"{optimizer.partition(':')[0]}:eta={LITERAL_ETA}", batch)


def _tries(
    rule: str, decaying: tuple[float, ...], constant: tuple[float, ...], batch: int = USUAL_BATCH
) -> tuple[Setup, ...]:
    specs = [f"{rule}:eta={eta},schedule=cosine" for eta in decaying] + [
        f"{rule}:eta={eta}" for eta in constant
    ]
    return tuple(Setup(spec, batch) for spec in specs)


_FIRST_STEPS = (0.0003, 0.001, 0.003)  # RPROP sets its own step sizes, so it takes no schedule
_LARGE_BATCHES = tuple(
    Setup(f"rprop:eta=0.001,eta_max={largest}", batch)
    for batch in (1024, 4096, 16384)
    for largest in (50, 0.01)
)
_SWITCHES = tuple(
    Setup(f"adam:eta=0.001,until={until} then momentum:eta={eta},schedule=cosine")
    for until, eta in ((0.1, 0.03), (0.1, 0.06), (0.3, 0.06))
)
_DECAYING_WEIGHTS = tuple(
    Setup(f"adamw:eta={eta},weight_decay={decay},schedule=cosine")
    for eta, decay in ((0.002, 0.1), (0.002, 0.3), (0.005, 0.05), (0.005, 0.15))
)

ROWS = {
    "gd-1": Row("SGD", _tries("gd", (0.005, 0.01, 0.02), (0.005,), batch=1), Published(0.15, 0.978, 85)),
    "gd-32": Row("SGD", _tries("gd", (0.05, 0.1, 0.2), (0.1,), batch=32), Published(0.06, 0.9808, 479)),
    "gd-64": Row("SGD", _tries("gd", (0.1, 0.2, 0.4), (0.1,)), Published(0.06, 0.9821, 876)),
    "momentum": Row(
        "Momentum", _tries("momentum", (0.02, 0.04, 0.07), (0.02,)), Published(0.005, 0.9917, 863)
    ),
    "nag": Row("NAG", _tries("nag", (0.02, 0.04, 0.07), (0.02,)), Published(0.003, 0.9922, 858)),
    "rprop": Row("RPROP", _tries("rprop", (), _FIRST_STEPS), Published(29.8, 0.932, 1084)),
    "rmsprop": Row(
        "RMSProp", _tries("rmsprop", (0.0003, 0.001, 0.002), (0.0003,)), Published(0.004, 0.9906, 860)
    ),
    "adam": Row("Adam", _tries("adam", (0.001, 0.002, 0.004), (0.001,)), Published(0.05, 0.9908, 865)),
    "irprop": Row("iRPROP−", _tries("irprop", (), _FIRST_STEPS)),
    "rprop-large": Row("RPROP, large batch", _LARGE_BATCHES),
    "switch": Row("Adam, then momentum", _SWITCHES),
    "adamw": Row("AdamW", _DECAYING_WEIGHTS),
}
