"""Trains the number model on one core: python -m tools.numbers.train STROKES_FOLDER [--start MODEL]."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from tools.numbers.examples import Examples
from tools.numbers.patches import patch_of
from tools.training import export, use_one_core
from vision.drawings.numbers import INPUT_HEIGHT_PX, INPUT_WIDTH_PX, MODEL, SLOTS, SYMBOLS, fit_to_input

BATCH = 96


def network() -> nn.Sequential:
    def block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> list[nn.Module]:
        convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
        return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]

    features = 64 * (INPUT_HEIGHT_PX // 8) * (INPUT_WIDTH_PX // 8)
    return nn.Sequential(
        *block(1, 16, stride=2, kernel=5),
        *block(16, 40, stride=2),
        *block(40, 48),
        *block(48, 64, stride=2),
        *block(64, 64),
        nn.Flatten(),
        nn.Linear(features, 160, bias=False),
        nn.BatchNorm1d(160),
        nn.ReLU(),
        nn.Linear(160, SLOTS * len(SYMBOLS) + 1),
    )


def start_from(model: nn.Sequential, earlier: Path, ink: torch.Tensor) -> None:
    """Takes all but the last layer from an exported model, in which batch normalisation is folded away."""
    graph = onnx.load(earlier).graph
    arrays = {it.name: torch.tensor(onnx.numpy_helper.to_array(it)) for it in graph.initializer}
    weights = iter([[arrays[name] for name in node.input[1:]] for node in graph.node if len(node.input) > 1])
    with torch.no_grad():
        for layer, after in pairwise(model):
            if isinstance(layer, nn.Conv2d):
                kernel, bias = next(weights)
                layer.weight.copy_(kernel)
                after.weight.copy_(layer(ink).std((0, 2, 3)))
                after.bias.copy_(layer(ink).mean((0, 2, 3)) + bias)
            elif isinstance(layer, nn.Linear):
                layer.weight.copy_(next(weights)[0].T)
                for own, kept in zip((after.weight, after.bias), next(weights), strict=False):
                    own.copy_(kept)
            ink = layer(ink)


def make_pictures(examples: Examples, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """With each picture, the index of the symbol in each slot. A patch that is no number has only blanks."""
    pictures = np.empty((count, 1, INPUT_HEIGHT_PX, INPUT_WIDTH_PX), np.uint8)
    symbols = np.empty((count, SLOTS), np.int64)
    for index in range(count):
        strokes, text = examples.any()
        pictures[index, 0] = 255 * fit_to_input(patch_of(strokes, examples.rng))
        symbols[index] = [SYMBOLS.index(it) for it in text.rjust(SLOTS)]
    return torch.from_numpy(pictures), torch.from_numpy(symbols)


def nudged(ink: torch.Tensor) -> torch.Tensor:
    """Each picture a little turned, shrunk and shifted, so that one used again is not the same picture."""
    placing = 1.03 * torch.eye(2, 3) + torch.randn(len(ink), 2, 3) * torch.tensor([0.04, 0.04, 0.025])
    return functional.grid_sample(ink, functional.affine_grid(placing, ink.shape, False), align_corners=False)


def loss_of(scores: torch.Tensor, symbols: torch.Tensor) -> torch.Tensor:
    is_number = symbols[:, -1] != SYMBOLS.index(" ")
    slots = scores[is_number, :-1].reshape(-1, len(SYMBOLS))
    reading = SLOTS * functional.cross_entropy(slots, symbols[is_number].flatten())
    return reading + functional.binary_cross_entropy_with_logits(scores[:, -1], is_number.float())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="the folder that holds digits.jsonl and doodles.jsonl")
    parser.add_argument("--out", type=Path, default=MODEL)
    parser.add_argument("--start", type=Path, help="a model to go on from")
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--new", type=int, default=20_000, help="patches made for each round")
    parser.add_argument("--steps", type=int, default=1300, help="batches in each round")
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    use_one_core(options.seed)

    examples = Examples.load(options.strokes, "train", options.seed)
    check, check_values = make_pictures(Examples.load(options.strokes, "validation", options.seed), 2000)
    model = network()
    if options.start:
        start_from(model, options.start, make_pictures(examples, 500)[0] / 255)
    model = model.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, options.rate, total_steps=options.rounds * options.steps, pct_start=0.05
    )
    pictures, values = make_pictures(examples, 0)
    for round_ in range(options.rounds):
        # Making a patch costs more than learning from it, so old patches are kept and used again.
        new_pictures, new_values = make_pictures(examples, options.new)
        pictures, values = torch.cat([pictures, new_pictures]), torch.cat([values, new_values])
        model.train()
        for batch in torch.randint(len(values), (options.steps, BATCH)):
            ink = nudged(pictures[batch] / 255)
            optimiser.zero_grad()
            loss_of(model(ink.contiguous(memory_format=torch.channels_last)), values[batch]).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            print(f"round {round_ + 1}: validation loss {loss_of(model.eval()(check / 255), check_values):.3f}")
        export(model, check[:2] / 255, options.out)


if __name__ == "__main__":
    main()
