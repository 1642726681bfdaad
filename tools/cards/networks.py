"""The three networks. They are small because they are trained, as well as run, on a CPU."""

import torch
from torch import nn
from torch.nn import functional

from cards.playing.crops import KINDS, PATTERNS, SIGNS


def layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """Sixteen numbers for each cell of a picture, whose meaning is in cards/playing/finder.py."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 24, 4, 6), layer(24, 40, 2, 4), layer(40, 40))
        self.middle = nn.Sequential(layer(40, 64, 2), layer(64, 64))
        self.coarse = nn.Sequential(layer(64, 64, 2), layer(64, 64), layer(64, 64))
        self.middle_again = nn.Sequential(layer(64, 64), layer(64, 40, kernel=1))
        self.head = nn.Sequential(layer(40, 48), nn.Conv2d(48, 16, 1))
        with torch.no_grad():
            self.head[1].bias[0] = -4  # few cells hold an index

    def forward(self, tiles: torch.Tensor) -> torch.Tensor:
        fine = self.fine(tiles)
        middle = self.middle(fine)
        middle = self.middle_again(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.head(fine + functional.interpolate(middle, scale_factor=2.0))


class Reader(nn.Module):
    """Answers about one crop."""

    def __init__(self, layers: list[nn.Module], flat: int, answers: int, features: int = 128) -> None:
        super().__init__()
        dense = [nn.Flatten(), nn.Linear(flat, features, bias=False), nn.BatchNorm1d(features), nn.ReLU()]
        self.features = nn.Sequential(*layers, *dense)
        self.head = nn.Linear(features, answers)

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        return self.head(self.features(crops))


def index_reader() -> Reader:
    """Is it an index; how to move, turn and scale its frame; its suit; its sign."""
    layers = [layer(3, 24, 2, 4), layer(24, 40, 2, 4), layer(40, 48), layer(48, 48), layer(48, 64, 2), layer(64, 48)]
    return Reader(layers, 48 * 6 * 4, 1 + 4 + 4 + len(SIGNS))


def body_reader() -> Reader:
    """How to move the four corners; the kind of card; its suit; its pattern of pips."""
    layers = [layer(3, 16, 2, 4), layer(16, 32, 2), layer(32, 32), layer(32, 48, 2), layer(48, 48), layer(48, 56, 2)]
    return Reader(layers, 56 * 5 * 4, 8 + len(KINDS) + 4 + len(PATTERNS))
