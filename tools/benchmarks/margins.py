"""Whether margins hold: disputes on rendered boards with frame depth and bow, many of them within 1 cm of the range.

Every other board is measured with a size typed 5 mm off on both sides. The tolerance is the default.
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations

import numpy as np
import shapely

import inkref
from engine.reach import Call, Length, call, gap
from tools.render.drawings import Drawing
from tools.render.photo import Photo
from tools.render.styles import random_photo
from vision.sightings import Sighting

STYLES = ["webcam", "crowded", "untidy", "cluttered", "glare", "rough"]
LONGEST_CM = 30  # no card reaches further
RANGES_A_PAIR = 10
TYPED_OFF_CM = 0.5
LEAST_OVERLAP = 0.25  # of the two boxes together; with less, a player would see that the drawing was missed


def matched(drawing: Drawing, photo: Photo, measured: inkref.Measurement) -> Sighting | None:
    """What a player would point to for this drawing: the object that covers most of the same part of the picture."""
    box = shapely.transform(
        drawing.shape.convex_hull, lambda cm: measured.calibration.to_cm(photo.view.to_px(cm))
    ).envelope

    def overlap(sighting: Sighting) -> float:
        seen = sighting.outline.shape.envelope
        return seen.intersection(box).area / seen.union(box).area

    best = max(measured.objects, key=overlap)
    return best if overlap(best) > LEAST_OVERLAP else None


def measure_board(style: str, seed: list[int]) -> tuple[Counter, list[tuple[float, Length]]]:
    """Counts, and for each pair of enemies the true gap with the measured one."""
    photo = random_photo(style, seed)
    off_cm = np.random.default_rng(seed).choice([-TYPED_OFF_CM, TYPED_OFF_CM], 2) * (seed[-1] % 2)
    counts = Counter(boards=1, drawings=len(photo.board.drawings))
    try:
        measured = inkref.measure(photo.image, "{}x{}".format(*(photo.board.size_cm + off_cm)))
    except inkref.USER_ERRORS:
        return counts + Counter(boards_refused=1), []
    found = [(true, seen) for true in photo.board.drawings if (seen := matched(true, photo, measured))]
    pairs = [
        (true_cm, gap(a.outline, b.outline))
        for (true_a, a), (true_b, b) in combinations(found, 2)
        if true_a.colour != true_b.colour and (true_cm := true_a.gap_cm(true_b)) < LONGEST_CM
    ]
    return counts + Counter(drawings_found=len(found)), pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=20, help="of each style")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    with ProcessPoolExecutor(options.jobs) as pool:
        for number, style in enumerate(STYLES):
            seeds = [[options.seed, number, board] for board in range(options.boards)]
            boards = list(pool.map(measure_board, [style] * len(seeds), seeds))
            counts = sum((counts for counts, _ in boards), Counter())
            counts.update(wrong=0, too_close=0)
            pairs = [pair for _, pairs in boards for pair in pairs]
            for true_cm, seen in pairs:
                counts["outside_margin"] += abs(seen.cm - true_cm) > seen.margin_cm
                # Half of the ranges are within 1 cm of the true distance, and the rest within 5.
                for range_cm in true_cm + rng.uniform(-1, 1, RANGES_A_PAIR) * np.resize([1, 5], RANGES_A_PAIR):
                    verdict = call(seen, abs(range_cm))
                    counts["too_close"] += verdict is Call.TOO_CLOSE
                    counts["wrong"] += verdict is (Call.OUT_OF_RANGE if true_cm <= abs(range_cm) else Call.IN_RANGE)
            record = {"style": style, **{name: int(count) for name, count in counts.items()}}
            record |= {"pairs": len(pairs), "disputes": len(pairs) * RANGES_A_PAIR}
            margins_mm = [10 * seen.margin_cm for true_cm, seen in pairs if true_cm <= 20]
            print(json.dumps(record | {"median_margin_mm_to_20_cm": round(np.median(margins_mm), 1)}), flush=True)


if __name__ == "__main__":
    main()
