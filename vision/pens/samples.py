"""Pens that a user names, for boards whose pens are too alike or too unusual to be told apart unaided."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.errors import VisionError
from vision.pens.clusters import Pen
from vision.pens.tints import Colours, tint_of
from vision.segmentation.strokes import Strokes
from vision.segmentation.view import View

MOST_SAMPLES = 32
NEAR_SHARE = 0.02  # how near a stroke a sample must point, as a share of the board's side
NAME = r"[^\W\d_][\w ]{0,23}"


@dataclass(frozen=True)
class PenSample:
    """A pen's name, with a spot in the photo where it has drawn, or with its colour on a white board."""

    name: str
    at_px: tuple[float, float] | None = None
    rgb: tuple[int, ...] | None = None


def parse_sample(text: str) -> PenSample:
    """From `navy=412,230` or `navy=#203080`."""
    number = r"\s*(\d{1,6}(?:\.\d+)?)\s*"
    found = re.fullmatch(rf"\s*({NAME})=(?:{number},{number}|\s*#?([0-9a-fA-F]{{6}})\s*)", text)
    if not found:
        raise VisionError(
            f"{text[:60]!r} is not a pen sample. Give a name and a pixel on one of its strokes, as in navy=412,230, "
            "or a name and a colour, as in navy=#203080."
        )
    name = "_".join(found[1].lower().split())
    if found[4]:
        return PenSample(name, rgb=tuple(bytes.fromhex(found[4])))
    return PenSample(name, at_px=(float(found[2]), float(found[3])))


def sampled_pens(samples: Sequence[PenSample], view: View, strokes: Strokes, colours: Colours) -> list[Pen]:
    if len(samples) > MOST_SAMPLES:
        raise VisionError(f"That is more than {MOST_SAMPLES} pen samples. One or two for each pen are enough.")
    pieces, ink, pens = strokes.pieces, strokes.ink, []
    for sample in samples:
        if sample.rgb is not None:
            pens.append(Pen(sample.name, tint_of(np.array(sample.rgb[::-1]) / 255)))
            continue
        away_px = np.linalg.norm(pieces.middles - view.from_photo(np.array(sample.at_px)), axis=1)
        nearest = np.where(ink, away_px, np.inf).argmin()
        near_px = NEAR_SHARE * max(view.board.shape)
        if away_px[nearest] > near_px:
            raise VisionError(
                f"There is no ink where the {sample.name} sample points. Give a pixel on one of its strokes."
            )
        stroke = pieces.groups(ink)
        own = colours.tint[(stroke == stroke[nearest]) & (away_px <= away_px[nearest] + near_px)]
        pens.append(Pen(sample.name, complex(np.median(own.real), np.median(own.imag))))
    return pens
