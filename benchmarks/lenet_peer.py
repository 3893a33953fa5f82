"""LeNet-5 in PyTorch: as it is usually written, in each way that might be its fastest, and in a whole run."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.training_peer import Peer, Step, build_network, compiled_step, usual_step
from errorscape.experiments.training.recipe import Recipe

USUAL = "as usually written"


def build_lenet(*, tuned: bool) -> nn.Module:
    """Tuned, it keeps its channels last, and pools before the ReLU as ours does."""

    def after_convolution() -> list[nn.Module]:
        return [nn.MaxPool2d(2), nn.ReLU()] if tuned else [nn.ReLU(), nn.MaxPool2d(2)]

    network: Any = nn.Sequential(
        nn.Unflatten(1, (1, 28, 28)),
        nn.Conv2d(1, 6, 5, padding=2),
        *after_convolution(),
        nn.Conv2d(6, 16, 5),
        *after_convolution(),
        nn.Flatten(),
        build_network((400, 120, 84, 10)),
    )
    return network.to(memory_format=torch.channels_last) if tuned else network


def settings(peer: Peer, batch: int, eta: float, gamma: float) -> Iterator[tuple[str, Callable[[], int]]]:
    """Each setting's name, and a function that takes a few steps and says how many."""

    def lenet(tuned: bool = True) -> nn.Module:
        return build_lenet(tuned=tuned).to(peer.inputs.device)

    torch.compiler.reset()
    yield USUAL, peer.stepper(usual_step(lenet(tuned=False), eta, gamma), batch, peer.cores)
    # A second thread can cost more than it gives, but only on a single image.
    for threads in sorted({1, peer.cores}) if batch == 1 and not peer.inputs.is_cuda else [peer.cores]:
        steps = {
            "channels last, fused": usual_step(lenet(), eta, gamma, fused=True),
            "channels last, compiled": compiled_step(lenet(), eta, gamma),
        }
        if peer.inputs.is_cuda:
            steps |= {f"{name}, CUDA graph": _as_graph(step, peer, batch) for name, step in steps.items()}
        for name, step in steps.items():
            yield name + ", 1 thread" * (threads == 1), peer.stepper(step, batch, threads)


def _as_graph(step: Step, peer: Peer, batch: int) -> Step:
    held = peer.inputs[:batch].clone(), peer.labels[:batch].clone()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step(*held)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step(*held)

    def replay(inputs: Tensor, labels: Tensor) -> None:
        held[0].copy_(inputs)
        held[1].copy_(labels)
        graph.replay()

    return replay


def checks(recipe: Recipe, training: Peer, validation: Peer, stride: int) -> Iterator[tuple[int, float]]:
    """Follow a recipe of momentum with cosine decay, giving the validation accuracy every `stride` steps.

    It is the best setting without `torch.compile`, which takes longer to compile than these runs take.
    """
    torch.manual_seed(recipe.seed)
    torch.set_num_threads(training.cores)
    device = training.inputs.device
    eta, gamma = (float(recipe.rule.values()[key]) for key in ("eta", "gamma"))
    network = build_lenet(tuned=True) if recipe.model == "lenet5" else build_network(recipe.network.widths)
    optimizer = torch.optim.SGD(network.to(device).parameters(), eta, gamma, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, recipe.total_steps)
    epochs = [
        torch.randperm(len(training.labels), device=device) for _ in range(int(recipe.total_epochs) + 1)
    ]
    for step, numbers in enumerate(torch.cat(epochs).split(recipe.batch)[: recipe.total_steps], start=1):
        optimizer.zero_grad()
        functional.cross_entropy(network(training.inputs[numbers]), training.labels[numbers]).backward()
        optimizer.step()
        schedule.step()
        if step % stride == 0:
            with torch.no_grad():
                guesses = torch.cat([network(piece).argmax(dim=1) for piece in validation.inputs.split(500)])
            yield step, (guesses == validation.labels).sum().item() / len(guesses)
