"""Trains the label model on one core: python -m tools.labels.train STROKES_FOLDER.

Train it again after any change to the cues in vision/drawings, or to the number model.
"""

import argparse
from itertools import compress
from pathlib import Path

import numpy as np
import shapely
import torch
from torch import nn

from tools.labels.boards import PenBoard, pen_board
from tools.numbers.examples import Examples
from tools.training import export, use_one_core
from vision.drawings.labels import LATER_CUES, MODEL, Expected, judged, propose
from vision.drawings.layout import Layout
from vision.drawings.proposals import Label
from vision.drawings.rings import find_territories

WIDTH = 96
BATCH = 512
CRUMB_CM = 0.7  # a label is still right if it has this much stroke too many or too few
RECHECKED_SHARE = 0.12
SAME_WAY = np.cos(np.radians(35))


class Network(nn.Module):
    def __init__(self, cues: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", cues.mean(0))
        self.register_buffer("spread", cues.std(0) + 0.05)
        hidden = [nn.Linear(cues.shape[1], WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU()]
        self.layers = nn.Sequential(*hidden, nn.Linear(WIDTH, 1))

    def forward(self, cues: torch.Tensor) -> torch.Tensor:
        return self.layers(((cues - self.mean) / self.spread).clamp(-6, 6))


def proposals(board: PenBoard, rng: np.random.Generator) -> list[Label]:
    """As in use, the slow kinds are looked for round the drawings whose labels are not plain, and a few others."""
    layout = Layout(*find_territories(board.marks))
    plain = propose(layout, (), board.one_drawing)
    anchors = [it.anchor.shape for it, true in zip(plain, truths(plain, board), strict=True) if true and it.number]
    explained = [it for it in board.drawings if it.kind == "territory" or shapely.intersects(it.shape, anchors).any()]
    settled = shapely.STRtree([ink.shape for it in explained if rng.random() > RECHECKED_SHARE for ink in it.inks])
    strays = [not len(settled.query(mark.shape, "intersects")) for mark in layout.marks]
    suspects = set(compress(layout.marks, np.isfinite(layout.gaps_cm[strays]).any(axis=0)))
    return propose(layout, suspects, board.one_drawing) if suspects else plain


def truths(labels: list[Label], board: PenBoard) -> list[bool]:
    """Whether each is the whole of a true label, part for part, over the right drawing."""
    parts = [(d, part) for d in board.drawings for part in (d.body, d.line, d.number) if part]
    tree = shapely.STRtree([part.shape for _, part in parts])
    owned = {}  # how much of each mark's outline runs along each part, in cm of stroke

    def lengths_cm(marks) -> np.ndarray:
        for mark in marks:
            if mark not in owned:
                spots = mark.points[:: 1 + len(mark.points) // 24]
                nearest = tree.query_nearest(shapely.points(spots), 0.3, all_matches=False)[1]
                counts = np.append(np.bincount(nearest, minlength=len(parts)), len(spots) - len(nearest))
                owned[mark] = counts / len(spots) * mark.shape.length / 2
        return sum((owned[mark] for mark in marks), np.zeros(len(parts) + 1))

    whole_cm = lengths_cm(board.marks)
    place = {part: at for at, (_, part) in enumerate(parts)}

    def is_all_of(marks, part) -> bool:
        if part is None or not marks:
            return part is None and not marks
        found_cm, at = lengths_cm(marks), place[part]
        return max(whole_cm[at] - found_cm[at], found_cm.sum() - found_cm[at]) < CRUMB_CM + 0.1 * whole_cm[at]

    def is_true(label: Label) -> bool:
        at = lengths_cm([label.anchor]).argmax()
        if at == len(parts) or parts[at][1] is not (drawing := parts[at][0]).body:
            return False
        upright = (label.way / np.exp(1j * np.radians(drawing.turn_deg))).real > SAME_WAY
        line = label.line.marks if label.line else ()
        return upright and is_all_of(line, drawing.line) and is_all_of(label.number, drawing.number)

    return [is_true(label) for label in labels]


def fit(cues: np.ndarray, truth: np.ndarray, weights: np.ndarray, steps: int) -> Network:
    """Rows are drawn as often as their `weights` say, and the loss undoes that, so that the odds stay true."""
    rows, wanted, often = (torch.tensor(it, dtype=torch.float32) for it in (cues, truth, weights))
    model = Network(rows)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.05)
    for batch in torch.multinomial(often, steps * BATCH, replacement=True).reshape(steps, BATCH):
        shaken = rows[batch] + 0.04 * model.spread * torch.randn(BATCH, rows.shape[1])
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(model(shaken)[:, 0], wanted[batch], 1 / often[batch]).backward()
        optimiser.step()
        schedule.step()
    return model.eval()


def lessons(boards: list[tuple[list[Label], list[bool]]], steps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cues, truth and weights for both stages. A first model, of places alone, picks the numbers that are read."""
    first = np.pad([label.cues for labels, _ in boards for label in labels], ((0, 0), (0, LATER_CUES)))
    first_truth = np.array([it for _, truth in boards for it in truth])
    places = fit(first, first_truth, np.where(first_truth, 1, 0.2), steps // 3)

    def judge(cues: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return places(torch.tensor(cues, dtype=torch.float32))[:, 0].numpy()

    second, second_truth = [], []
    for labels, truth in boards:
        true = {label.cues for label, right in zip(labels, truth, strict=True) if right}
        for label in judged(labels, judge, Expected()):
            second.append(label.cues)
            second_truth.append(label.cues[:-LATER_CUES] in true)
    print(f"{len(first)} proposals, {first_truth.sum()} true; {len(second)} read, {sum(second_truth)} true")
    weights = np.concatenate([np.where(first_truth | (judge(first) > -6), 0.4, 0.05), np.ones(len(second))])
    return np.vstack([first, second]), np.append(first_truth, second_truth), weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="the folder that holds digits.jsonl and doodles.jsonl")
    parser.add_argument("--out", type=Path, default=MODEL)
    parser.add_argument("--boards", type=int, default=4000)
    parser.add_argument("--steps", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    use_one_core(options.seed)
    examples = Examples.load(options.strokes, "train", options.seed)
    boards = []
    for _ in range(options.boards):
        board = pen_board(examples)
        labels = proposals(board, examples.rng)
        boards.append((labels, truths(labels, board)))
    model = fit(*lessons(boards, options.steps), options.steps)
    export(model, torch.zeros(2, len(model.mean)), options.out)


if __name__ == "__main__":
    main()
