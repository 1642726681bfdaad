"""Judges the shipped model on strokes that training never saw: python -m tools.numbers.judge STROKES_FOLDER."""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import shapely

from tools.numbers.examples import Examples
from tools.render.drawings import PENS, Ink
from tools.render.flourishes import STRIKES
from tools.render.labels import Label, written_power
from tools.render.sketch import Stroke, moved
from vision.drawings.powers import Reading, read_powers
from vision.marks import Mark

PEN_CM = (0.15, 0.38)
HEIGHT_CM = (1.5, 3.0)


def read(strokes: list[Stroke], pen_cm: float) -> Reading:
    shape = Ink.of(strokes, replace(PENS["black"], width_cm=pen_cm)).shape
    return read_powers([(tuple(Mark("black", part) for part in shapely.get_parts(shape)), 1)])[0]


def judge_powers(name: str, label: Label, updated: bool, examples: Examples, count: int) -> None:
    rng, right, wrong = examples.rng, 0, 0
    for _ in range(count):
        power, pen_cm = int(rng.integers(2 if updated else 1, 13)), rng.uniform(*PEN_CM)
        old = int(rng.integers(max(1, power - 3), power)) if updated else None
        style = replace(label, old_power=old, number_height_cm=rng.uniform(*HEIGHT_CM))
        reading = read(moved(written_power(power, style, pen_cm, rng), turn_deg=rng.normal(0, 6)), pen_cm)
        right += reading.sure and reading.value == power
        wrong += reading.sure and reading.value != power
    print(f"{name:16} {count} powers: read {right / count:6.1%}, wrong {wrong / count:6.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="the folder that holds digits.jsonl and doodles.jsonl")
    parser.add_argument("--part", choices=["validation", "test"], default="test")
    parser.add_argument("--count", type=int, default=300, help="of each kind")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    # Our own digit styles were all trained on, so only real handwriting is judged.
    examples = Examples.load(options.strokes, options.part, seed=1, own_share=0)
    plain = Label(hand=lambda digit, _: examples.digit(int(digit)))
    for adorned in None, "circled", "underlined":
        judge_powers(adorned or "plain", replace(plain, adorned=adorned), False, examples, options.count)
    for update in "+", "=", *STRIKES:
        judge_powers(update, replace(plain, update=update), True, examples, options.count)
    for make in dict.fromkeys(examples.not_numbers()):
        sure = [read(moved(make(), scale=np.mean(HEIGHT_CM)), np.mean(PEN_CM)).sure for _ in range(options.count)]
        print(f"{make.__name__:16} taken for a power {np.mean(sure):6.1%}")


if __name__ == "__main__":
    main()
