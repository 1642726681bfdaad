"""Trains the ink network on one core: python -m tools.ink.train STROKES_FOLDER [--steps N] [--resume WEIGHTS]."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tools.ink.handiwork import Hand
from tools.ink.scenes import UNLABELLED, scene
from tools.training import Muon, export, use_one_core
from vision.segmentation.network import BOARD, MODEL, features

BATCH = 8
NEW_IN_BATCH = 3  # making a scene costs as much as learning from it, so each is used again, turned or flipped
POOL = 6000
DARK_WEIGHT = 10  # only what is darker than the board can be taken for ink, and small things matter as much as large


def layer(inputs, outputs, stride=1):
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Network(nn.Module):
    """A U-Net. Each pixel's class depends on 250 pixels round it, which is enough to hold an eraser whole."""

    def __init__(self, widths=(16, 32, 48, 64, 64)):
        super().__init__()
        self.down = nn.ModuleList(nn.Sequential(layer(a, b, 2), layer(b, b)) for a, b in pairwise((6, *widths)))
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairwise(widths))
        self.up = nn.ModuleList(layer(a, a) for a in widths[:-1])
        self.classes = nn.Conv2d(widths[0], 3 * 4, 3, 1, 1)

    def forward(self, x):
        skips = [x := stage(x) for stage in self.down]
        for skip, narrow, up in reversed(list(zip(skips, self.narrow, self.up, strict=False))):
            x = up(skip + functional.interpolate(narrow(x), scale_factor=2.0))
        return torch.pixel_shuffle(self.classes(x), 2)


def step_keeping_size(kernel, update, rate):
    """Batch normalisation hides a kernel's size, so a step is a share of that size."""
    size = kernel.norm()
    kernel -= rate * size / update.norm() * update
    kernel *= size / kernel.norm()


def batches(hand, rng):
    pool = [scene(rng, hand) for _ in range(60 * BATCH)]
    while True:
        pool = pool[-POOL:] + [scene(rng, hand) for _ in range(NEW_IN_BATCH)]
        chosen = pool[-NEW_IN_BATCH:] + [pool[at] for at in rng.integers(len(pool), size=BATCH - NEW_IN_BATCH)]
        examples = []
        for layers in chosen:
            turn, flip = rng.integers(4), rng.choice([-1, 1])
            picture, classes = (np.ascontiguousarray(np.rot90(it, turn)[::flip]) for it in layers)
            exposure = np.exp(
                rng.normal(0, 0.15) + rng.exponential(0.5) * (rng.random() < 0.15) + rng.normal(0, 0.025, 3)
            )
            examples.append((features(picture, exposure), np.int64(classes)))
        yield [torch.from_numpy(np.stack(column)) for column in zip(*examples, strict=True)]


def loss_of(network, inputs, classes):
    logits = network(inputs.contiguous(memory_format=torch.channels_last))
    dark = ((inputs[:, 0] < -0.25) | ((classes != BOARD) & (classes != UNLABELLED))).float()
    crowded = functional.interpolate(functional.avg_pool2d(dark[:, None], 16), scale_factor=16, mode="bilinear")[:, 0]
    weights = 1 + DARK_WEIGHT * dark * (1.1 - crowded)
    each = functional.cross_entropy(logits, classes, ignore_index=UNLABELLED, reduction="none")
    return (each * weights).sum() / weights.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="the folder that holds digits.jsonl and doodles.jsonl")
    parser.add_argument("--out", type=Path, default=MODEL)
    parser.add_argument("--weights", type=Path, default=Path("ink-weights.pt"), help="written for a later --resume")
    parser.add_argument("--resume", type=Path, help="weights to start from")
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--rate", type=float, nargs=2, default=(0.025, 0.0005), help="the first and the last")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    use_one_core(options.seed)

    network = Network().to(memory_format=torch.channels_last)
    if options.resume:
        network.load_state_dict(torch.load(options.resume))
    kernels = {part[0].weight for part in network.modules() if isinstance(part, nn.Sequential) and len(part) == 3}
    muon = Muon([it for it in network.parameters() if it in kernels], step_keeping_size, 5)
    adam, recent = torch.optim.Adam([it for it in network.parameters() if it not in kernels]), []
    examples = batches(Hand(options.strokes), np.random.default_rng(options.seed))
    for step in range(1, options.steps + 1):
        rate = np.interp(step, [1, options.steps], options.rate) * min(step / 20, 1)
        muon.param_groups[0]["lr"], adam.param_groups[0]["lr"] = rate, rate / 4
        loss = loss_of(network, *next(examples))
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        muon.step()
        adam.step()
        recent.append(loss.item())
        if step % 100 == 0 or step == options.steps:
            print(f"step {step}: loss {np.mean(recent[-100:]):.3f}", flush=True)
            torch.save(network.state_dict(), options.weights)
            export(network, torch.zeros(1, 6, 64, 64), options.out, (2, 3))


if __name__ == "__main__":
    main()
