"""Whether margins hold: disputes on rendered boards with frame depth and bow, many of them within 1 cm of the range.

Every style of board takes each source of scale in turn. Boards that are refused, or break a margin, are
named on standard error.
"""

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely

import inkref
from calibration.calibrating import calibrate
from calibration.reuse import reuse
from engine.reach import Call, Length, call, gap
from inkref.measuring import measure_picture
from tools.render.drawings import Drawing
from tools.render.photo import Photo
from tools.render.scales import WAYS, stage
from vision.sightings import Sighting

STYLES = ["webcam", "crowded", "untidy", "cluttered", "glare", "rough", "labels"]
SCALES = [*WAYS, "size", "size typed off"]
LONGEST_CM = 30  # no card reaches further
RANGES_A_PAIR = 10
WRONG_RANGE_CM = 0.8
LEAST_OVERLAP = 0.25  # of the two boxes together; with less, a player would see that the drawing was missed
# The aim is no wrong call. They come in clumps, a drawing at a time, so these limits leave room for chance.
MOST_WRONG_SHARE = 0.0005
WEBCAM_MARGIN_MM = 2.6  # the median, up to 20 cm, with the board's size given


@dataclass(frozen=True)
class Pair:
    true_cm: float
    seen: Length
    mapped_cm: float  # between the true nearest points, as the calibration alone has it
    scale: str


def matched(drawing: Drawing, photo: Photo, measured: inkref.Measurement) -> Sighting | None:
    """What a player would point to for this drawing: the object that covers most of the same part of the picture."""
    box = _as_calibrated(drawing.shape.convex_hull, photo, measured).envelope

    def overlap(sighting: Sighting) -> float:
        seen = sighting.outline.shape.envelope
        return seen.intersection(box).area / seen.union(box).area

    best = max(measured.objects, key=overlap, default=None)
    return best if best and overlap(best) > LEAST_OVERLAP else None


def _as_calibrated(shape: shapely.Geometry, photo: Photo, measured: inkref.Measurement) -> shapely.Geometry:
    return shapely.transform(shape, lambda points_cm: measured.calibration.to_cm(photo.view.to_px(points_cm)))


def measure_board(style: str, seed: list[int]) -> tuple[Counter, list[Pair]]:
    """Counts, and each pair of enemies."""
    scale = SCALES[seed[-1] % len(SCALES)]
    staged = stage(scale, style, seed)
    photo = staged.photo
    counts = Counter(boards=1, drawings=len(photo.board.drawings))
    try:
        board = calibrate(staged.pictures, staged.references)
        held = staged.pictures[0] is not photo.image
        measured = measure_picture(photo.image, lambda picture: reuse(board, picture) if held else board)
    except inkref.USER_ERRORS:
        return counts + Counter(boards_refused=1), []
    found = [(true, seen) for true in photo.board.drawings if (seen := matched(true, photo, measured))]
    counts.update(drawings_found=len(found), colour_right=sum(true.colour == seen.colour for true, seen in found))
    for true, seen in found:
        counts.update(labels=true.power is not None, powers_read=seen.power is not None)
        counts.update(powers_wrong=seen.power not in (None, true.power), ranges_read=seen.range is not None)
        counts.update(ranges_wrong=bool(seen.range and abs(seen.range.cm - (true.range_cm or 0)) > WRONG_RANGE_CM))
    pairs = []
    for (true_a, a), (true_b, b) in combinations(found, 2):
        if true_a.colour != true_b.colour and (true_cm := true_a.gap_cm(true_b)) < LONGEST_CM:
            mapped = _as_calibrated(shapely.shortest_line(true_b.shape, true_a.shape), photo, measured)
            pairs.append(Pair(true_cm, gap(a.outline, b.outline), mapped.length, scale))
    return counts, pairs


def judge(pairs: list[Pair], rng: np.random.Generator) -> dict:
    wrong = too_close = 0
    for pair in pairs:
        # Half of the ranges are within 1 cm of the true distance, and the rest within 5.
        for range_cm in abs(pair.true_cm + rng.uniform(-1, 1, RANGES_A_PAIR) * np.resize([1, 5], RANGES_A_PAIR)):
            verdict = call(pair.seen, range_cm)
            too_close += verdict is Call.TOO_CLOSE
            wrong += verdict is (Call.OUT_OF_RANGE if pair.true_cm <= range_cm else Call.IN_RANGE)
    errors_mm = [10 * abs(np.subtract([it.seen.cm, it.mapped_cm], it.true_cm)) for it in pairs if it.scale == "size"]
    error_mm, calibration_mm = np.quantile(errors_mm or [(np.nan, np.nan)], 0.95, axis=0).round(1)
    margins_mm = [10 * it.seen.margin_cm for it in pairs if it.true_cm <= 20 and it.scale in ("size", "size typed off")]
    return {
        "pairs": len(pairs),
        "outside_margin": sum(abs(it.seen.cm - it.true_cm) > it.seen.margin_cm for it in pairs),
        "disputes": len(pairs) * RANGES_A_PAIR,
        "wrong": wrong,
        "too_close": too_close,
        "median_margin_mm_to_20_cm": round(np.median(margins_mm or [np.nan]), 1),
        "exact_size_error_p95_mm": error_mm,
        "of_calibration_alone_mm": calibration_mm,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2 * len(SCALES), help="of each style")
    parser.add_argument("--seed", type=int, default=6000)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    missed, wrong, disputes = False, 0, 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for number, style in enumerate(STYLES):
            seeds = [[options.seed, number, board] for board in range(options.boards)]
            boards = list(pool.map(measure_board, [style] * len(seeds), seeds))
            for seed, (counts, pairs) in zip(seeds, boards, strict=True):
                errors_cm = [abs(it.seen.cm - it.true_cm) - it.seen.margin_cm for it in pairs]
                if counts["boards_refused"] or max(errors_cm, default=0) > 0:
                    fault = f"{max(errors_cm):.2f} cm outside a margin" if pairs else "refused"
                    print(f"{style} {seed}, by {SCALES[seed[-1] % len(SCALES)]}: {fault}", file=sys.stderr)
            counts = sum((counts for counts, _ in boards), Counter())
            figures = judge([pair for _, pairs in boards for pair in pairs], rng)
            print(json.dumps({"style": style, **counts, **figures}), flush=True)
            wrong, disputes = wrong + figures["wrong"], disputes + figures["disputes"]
            missed |= style == "webcam" and figures["median_margin_mm_to_20_cm"] > WEBCAM_MARGIN_MM
    print(json.dumps({"style": "all", "disputes": disputes, "wrong": wrong}))
    sys.exit(int(missed or wrong > MOST_WRONG_SHARE * disputes))


if __name__ == "__main__":
    main()
