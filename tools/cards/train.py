"""Trains the three networks side by side, and resumes where it stopped: python -m tools.cards.train --help"""

import argparse
import pickle
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from cards.playing import crops
from cards.playing.indices import FRAME_UNIT
from tools.cards import networks, samples
from tools.training import Muon, export, use_one_core

SCENES_A_ROUND = 128
DECOY_WEIGHT = 2.0  # scenes that were searched for decoys are drawn this much more often


def finder_losses(said: torch.Tensor, answers: torch.Tensor, weights: torch.Tensor) -> dict[str, torch.Tensor]:
    said = said.permute(0, 2, 3, 1)
    is_index = answers[..., 0]
    surprise = functional.binary_cross_entropy_with_logits(said[..., 0], is_index, reduction="none")
    focus = (said[..., 0].sigmoid() - is_index).abs() * (1 + is_index)
    kind = functional.cross_entropy(said[..., 6:9].flatten(0, 2), answers[..., 6].long().flatten(), reduction="none")
    error = functional.smooth_l1_loss(said, answers, reduction="none", beta=0.1)
    return {
        "index": (surprise * focus * weights[..., 0]).sum() / (4 * len(said)),
        "frame": (error[..., 1:6].sum(-1) * weights[..., 1]).sum() / (weights[..., 1].sum() + 1),
        "kind": 3 * (kind * weights[..., 2].flatten()).mean(),
        "shape": 0.7 * (error[..., 9:].sum(-1) * weights[..., 3]).sum() / (weights[..., 3].sum() + 1),
    }


def choice_loss(said: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(said, labels, reduction="sum") / (labels >= 0).sum().clamp(min=1)


def index_losses(said: torch.Tensor, errors: torch.Tensor, labels: torch.Tensor) -> dict[str, torch.Tensor]:
    real = labels[:, 0].float()
    error = functional.smooth_l1_loss(said[:, 1:5], errors / FRAME_UNIT, reduction="none", beta=0.15)
    return {
        "index": functional.binary_cross_entropy_with_logits(said[:, 0], real),
        "frame": (error.mean(1) * real).mean() * 2,
        "suit": choice_loss(said[:, 5:9], labels[:, 1]),
        "sign": choice_loss(said[:, 9 : 9 + len(crops.SIGNS)], labels[:, 2]),
    }


def body_losses(said: torch.Tensor, errors: torch.Tensor, labels: torch.Tensor) -> dict[str, torch.Tensor]:
    error = functional.smooth_l1_loss(said[:, :8], errors, reduction="none", beta=0.08)
    return {
        "corners": (error.mean(1) * (labels[:, 0] > 0)).mean() * 6,
        "kind": choice_loss(said[:, 8:12], labels[:, 0]),
        "suit": 0.5 * choice_loss(said[:, 12:16], labels[:, 1]),
        "pattern": 0.7 * choice_loss(said[:, 16 : 16 + len(crops.PATTERNS)], labels[:, 2]),
    }


def step_with_decay(weight: torch.Tensor, update: torch.Tensor, rate: float) -> None:
    weight.mul_(1 - rate * 0.03).sub_(update, alpha=rate)


class Pupil:
    """One network, with what it learns from and how."""

    def __init__(self, name: str, network: torch.nn.Module, cut: Callable, losses: Callable, batch: int) -> None:
        self.name, self.cut, self.losses, self.batch = name, cut, losses, batch
        self.network = network.to(memory_format=torch.channels_last)
        self.average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(0.8), use_buffers=True)
        *hidden, head = [weight for weight in network.parameters() if weight.ndim > 1]
        self.muon = Muon(hidden, step_with_decay, 4)
        self.adam = torch.optim.AdamW(
            [head, *(w for w in network.parameters() if w.ndim == 1)], weight_decay=0.01, fused=True
        )
        self.parts = {"network": self.network, "average": self.average, "muon": self.muon, "adam": self.adam}

    def numbers(self, pictures: list[np.ndarray]) -> torch.Tensor:
        return torch.from_numpy(
            crops.finder_input(np.stack(pictures)) if self.name == "finder" else crops.crop_input(pictures)
        )

    def learn(self, scenes: list[samples.Scene], rng: np.random.Generator, pace: float) -> str:
        cut = [sample for scene in scenes for sample in self.cut(scene, rng)]
        self.muon.param_groups[0]["lr"], self.adam.param_groups[0]["lr"] = 0.014 * pace, 0.004 * pace
        history = []
        for batch in np.array_split(rng.permutation(len(cut)), len(cut) // self.batch):
            pictures, *answers = zip(*(cut[number] for number in batch), strict=True)
            losses = self.losses(
                self.network(self.numbers(pictures)), *(torch.from_numpy(np.stack(a)) for a in answers)
            )
            self.network.zero_grad()
            sum(losses.values()).backward()
            self.muon.step()
            self.adam.step()
            history.append([loss.item() for loss in losses.values()])
        self.average.update_parameters(self.network)
        return " ".join(f"{name} {loss:.3f}" for name, loss in zip(losses, np.mean(history, axis=0), strict=True))

    def export(self, folder: Path) -> None:
        width, height = {"finder": (160, 160), "index": crops.INDEX_CROP_PX, "body": crops.BODY_CROP_PX}[self.name]
        free_axes = (0, 2, 3) if self.name == "finder" else (0,)
        export(self.average.module, torch.zeros(2, 3, height, width), folder / f"{self.name}.onnx", free_axes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, help="the folder that tools.cards.scenes filled")
    parser.add_argument("out", type=Path, help="the folder for the checkpoint and the ONNX files")
    parser.add_argument("--rounds", type=int, default=900, help="the pace falls to nothing over the last half")
    options = parser.parse_args()
    use_one_core(0)
    pupils = [
        Pupil("finder", networks.Finder(), samples.finder_samples, finder_losses, 16),
        Pupil("index", networks.index_reader(), samples.index_samples, index_losses, 96),
        Pupil("body", networks.body_reader(), samples.body_samples, body_losses, 64),
    ]
    options.out.mkdir(parents=True, exist_ok=True)
    checkpoint, done = options.out / "checkpoint.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for pupil in pupils:
            for name, part in pupil.parts.items():
                part.load_state_dict(states[pupil.name][name])
    stored = [scene for path in sorted(options.scenes.glob("*.pickle")) for scene in pickle.loads(path.read_bytes())]
    odds = np.array([DECOY_WEIGHT if "false_cards" in scene else 1 for scene in stored])
    for number in range(done + 1, options.rounds + 1):
        rng = np.random.default_rng(number)
        scenes = [
            samples.Scene(stored[which])
            for which in rng.choice(len(stored), SCENES_A_ROUND, replace=False, p=odds / odds.sum())
        ]
        pace = min(number / 3, 1, 2 * (1 - number / options.rounds) + 0.01)
        for pupil in pupils:
            print(number, f"{time.process_time():.1f}s", pupil.name, pupil.learn(scenes, rng, pace), flush=True)
        if number % 10 == 0 or number == options.rounds:
            states = {pupil.name: {name: part.state_dict() for name, part in pupil.parts.items()} for pupil in pupils}
            torch.save((number, states), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            for pupil in pupils:
                pupil.export(options.out)


if __name__ == "__main__":
    main()
