"""What a lesson's picture of the tiny network asks of the socket."""

from dataclasses import asdict
from typing import Any

from ..errors import validated
from ..experiments.scene import Part
from ..experiments.teaching.tiny_network import STAGES, TinyNetwork, flow


class Passing(Part):
    network: TinyNetwork = TinyNetwork()


def pass_through(request: dict[str, Any]) -> dict[str, Any]:
    """Every number of a pass, with the network as it was understood and what its controls are built from."""
    network = validated(Passing, request).network
    return {
        "network": network.model_dump(),
        "flow": flow(network)._asdict(),
        "stages": STAGES,
        "settings": [{"key": key, **asdict(setting)} for key, setting in network.settings().items()],
    }
