"""The same MLP training step in PyTorch, in each of the ways that might be its fastest."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from errorscape.networks import Digits

Step = Callable[[Tensor, Tensor], object]


def build_network(widths: tuple[int, ...]) -> nn.Module:
    layers = [part for shape in pairwise(widths) for part in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def usual_step(network: nn.Module, eta: float, gamma: float, **setting: bool) -> Step:
    optimizer = torch.optim.SGD(network.parameters(), lr=eta, momentum=gamma, **setting)

    def step(inputs: Tensor, labels: Tensor) -> None:
        optimizer.zero_grad()
        functional.cross_entropy(network(inputs), labels).backward()
        optimizer.step()

    return step


def compiled_step(network: nn.Module, eta: float, gamma: float) -> Step:
    """The forward pass, the gradient and the update as one graph, which beats compiling the network alone."""
    weights = {name: w.detach() for name, w in network.named_parameters()}
    last_steps = {name: torch.zeros_like(w) for name, w in weights.items()}

    def error(weights: dict[str, Tensor], inputs: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(torch.func.functional_call(network, weights, inputs), labels)

    def step(inputs: Tensor, labels: Tensor) -> Tensor:
        gradients, loss = torch.func.grad_and_value(error)(weights, inputs, labels)
        for name, w in weights.items():
            w.add_(last_steps[name].mul_(gamma).sub_(eta * gradients[name]))
        return loss

    return torch.compile(step, fullgraph=True, dynamic=False)


class Peer:
    """MNIST as PyTorch likes it best: already in memory as float32, with no DataLoader."""

    version = torch.__version__

    def __init__(self, digits: Digits, device: str = "cpu") -> None:
        # Momentum for a pixel that is always blank decays into denormals, which XLA also flushes.
        torch.set_flush_denormal(True)
        self.inputs = torch.tensor(np.asarray(digits.images), device=device) / 255
        self.labels = torch.tensor(np.asarray(digits.labels), device=device).long()
        self._order = torch.randperm(len(self.labels), device=device)
        self.cores = torch.get_num_threads()

    def settings(
        self, widths: tuple[int, ...], batch: int, eta: float, gamma: float
    ) -> Iterator[tuple[str, Callable[[], int]]]:
        """Each setting's name, and a function that takes a few steps and says how many."""
        torch.compiler.reset()
        for threads in sorted({1, self.cores}):
            steps = {
                "eager": usual_step(build_network(widths), eta, gamma, foreach=False),
                "foreach": usual_step(build_network(widths), eta, gamma, foreach=True),
                "fused": usual_step(build_network(widths), eta, gamma, fused=True),
                "compiled": compiled_step(build_network(widths), eta, gamma),
            }
            for name, step in steps.items():
                yield f"{name}, {threads} thread{'s' * (threads > 1)}", self.stepper(step, batch, threads)

    def stepper(self, step: Step, batch: int, threads: int) -> Callable[[], int]:
        batches = self._order[: 40 * batch].split(batch)

        def take_steps() -> int:
            torch.set_num_threads(threads)
            for numbers in batches:
                step(self.inputs.index_select(0, numbers), self.labels.index_select(0, numbers))
            if self.inputs.is_cuda:
                torch.cuda.synchronize()
            return len(batches)

        return take_steps
