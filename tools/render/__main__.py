"""Writes rendered whiteboard photos, NN.jpg, each with its exact truth in NN.json."""

import argparse
from pathlib import Path

from tools.render.styles import STYLES, random_photo


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.render", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write to")
    parser.add_argument("--style", choices=STYLES, default="webcam")
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.count < 1 or options.seed < 0:
        parser.error("--count must be at least 1, and --seed at least 0")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        for index in range(options.count):
            random_photo(options.style, [options.seed, index]).save(options.out / f"{index:02}.jpg", truth=True)
    except OSError as error:
        parser.exit(1, f"Cannot write to {options.out}: {error.strerror}.\n")
    print(f"Wrote {options.count} photos in the {options.style} style to {options.out}")


if __name__ == "__main__":
    main()
