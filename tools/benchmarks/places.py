"""How long a calibration takes after the last of five places of a held card, on rendered 1080p walls."""

import sys
import time

from calibration.calibrating import calibrate_from
from calibration.references.finder import find_things
from tools.render.scales import stage

WALLS = 3
MOST_S = 3.0


def seconds(seed: int) -> float:
    staged = stage("held card", "webcam", [1, seed])
    *earlier, last = staged.pictures
    places = [find_things(picture, staged.references.things) for picture in earlier]
    began_s = time.perf_counter()
    calibrate_from(last, [*places, find_things(last, staged.references.things)], staged.references)
    return time.perf_counter() - began_s


if __name__ == "__main__":
    slowest_s = max(map(seconds, range(WALLS)))
    print(f"The slowest of {WALLS} took {slowest_s:.2f} s (target: under {MOST_S:g}).")
    sys.exit(slowest_s > MOST_S)
