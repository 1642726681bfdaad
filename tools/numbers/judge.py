"""Judges the shipped model on strokes that training never saw: python -m tools.numbers.judge STROKES_FOLDER."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from tools.numbers.examples import Examples
from tools.numbers.patches import patch_of
from vision.drawings.numbers import SURE_CONFIDENCE, SURE_LIKELIHOOD, read_numbers

HEIGHTS_PX = [(9, 12), (12, 18), (18, 48)]
THRESHOLDS = [0.5, 0.7, 0.8, 0.9, 0.95, 0.98]


def judge_numbers(examples: Examples, count: int, fresh_pen: bool) -> None:
    heights_px = np.exp(examples.rng.uniform(np.log(9), np.log(48), count))
    numbers = [examples.number() for _ in range(count)]
    patches = [
        patch_of(strokes, examples.rng, px, fresh_pen) for (strokes, _), px in zip(numbers, heights_px, strict=True)
    ]
    read_numbers(patches[:1])
    began = time.process_time()
    readings = read_numbers(patches)
    print(f"{1000 * (time.process_time() - began) / count:.2f} ms of CPU a patch")
    values = np.array([value for _, value in numbers])
    right = values == [reading.value for reading in readings]
    confidences = np.array([r.confidence * (r.number_likelihood >= SURE_LIKELIHOOD) for r in readings])

    def report(name: str, chosen: np.ndarray, threshold: float = SURE_CONFIDENCE) -> None:
        sure = chosen & (confidences >= threshold)
        print(
            f"{name:16} {chosen.sum():6} patches, right {right[chosen].mean():6.1%},"
            f" sure {sure.sum() / chosen.sum():6.1%}, wrong among sure {1 - right[sure].mean():6.2%}"
        )

    report("all", values >= 0)
    report("one digit", values < 10)
    report("two digits", values >= 10)
    for low, high in HEIGHTS_PX:
        report(f"{low}-{high} px tall", (heights_px >= low) & (heights_px < high))
    for threshold in THRESHOLDS:
        report(f"if sure at {threshold}", values >= 0, threshold)
    print(f"numbers taken for a number: {(confidences > 0).mean():.1%}")


def judge_refusals(make: Callable, rng: np.random.Generator, count: int) -> None:
    readings = read_numbers([patch_of(make(), rng) for _ in range(count)])
    taken = np.mean([reading.number_likelihood >= SURE_LIKELIHOOD for reading in readings])
    print(f"{make.__name__:16} taken for a number {taken:6.1%}, sure {np.mean([r.sure for r in readings]):6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="the folder that holds digits.jsonl and doodles.jsonl")
    parser.add_argument("--part", choices=["validation", "test"], default="test")
    parser.add_argument("--count", type=int, default=6000)
    parser.add_argument("--fresh-pen", action="store_true", help="write the numbers with no drying or gaps")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    # Our own digit styles were all trained on, so only real handwriting is judged.
    examples = Examples.load(options.strokes, options.part, seed=1, own_share=0)
    judge_numbers(examples, options.count, options.fresh_pen)
    for make in dict.fromkeys(examples.not_numbers()):
        judge_refusals(make, examples.rng, max(1, options.count // 20))


if __name__ == "__main__":
    main()
