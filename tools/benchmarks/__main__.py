"""Runs every benchmark, one after another. On two cores that takes about an hour, so name some to run only those."""

import subprocess
import sys

# The lens check is left out, since it needs a folder of chessboard photos.
BENCHMARKS = {
    "photo": [[]],
    "playtest": [[]],
    "table": [[]],
    "sessions": [[]],
    "cards": [["speed"], ["accuracy"]],
    "margins": [[]],
    "watch": [[]],
    "creature_games": [[]],
    "games": [[]],
}


def main(names: list[str]) -> int:
    if not BENCHMARKS.keys() >= set(names):
        sys.exit(f"{__doc__}\nThey are: {', '.join(BENCHMARKS)}.")
    failed = False
    for name in names or BENCHMARKS:
        for words in BENCHMARKS[name]:
            print("#", name, *words, flush=True)
            failed |= subprocess.run([sys.executable, "-m", f"tools.benchmarks.{name}", *words]).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
