"""What the trainers share."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import cv2
import torch


def use_one_core(seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # sums of tiny gradients are otherwise many times slower
    cv2.setNumThreads(1)
    torch.manual_seed(seed)


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al., 2024). PyTorch's takes no convolutions.

    `move` changes a weight in place, given its update and the learning rate.
    """

    def __init__(
        self, weights: Iterable[torch.Tensor], move: Callable[[torch.Tensor, torch.Tensor, float], None], steps: int
    ) -> None:
        super().__init__(weights, {"lr": 0.0})
        self._move, self._steps = move, steps

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.1)
            update = weight.grad.lerp(momentum, 0.9).flatten(1)
            update = update / (update.norm() + 1e-7)
            for _ in range(self._steps):
                gram = update @ update.T
                update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
            self._move(weight, update.view(weight.shape), group["lr"])


def export(model: torch.nn.Module, example: torch.Tensor, out: Path, free_axes: Iterable[int] = (0,)) -> None:
    """Written beside `out` and then renamed, so that a running reader never meets half a model."""
    partial, training = out.with_suffix(".partial"), model.training
    axes = {"input": {axis: f"axis{axis}" for axis in free_axes}}
    with warnings.catch_warnings(action="ignore"):  # this exporter is deprecated, but the newer needs onnxscript
        torch.onnx.export(model.eval(), (example,), partial, input_names=["input"], dynamic_axes=axes, dynamo=False)
    partial.replace(out)
    model.train(training)
