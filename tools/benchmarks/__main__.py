"""Runs every benchmark, one after another. On two cores that takes over an hour, so name some to run only those.

It exits 1 if any misses a target or fails. Those on real data run only when given its folder.
"""

import argparse
import os
import platform
import subprocess
import sys

# Each name's runs: a module of `tools`, and its arguments.
RENDERED = {
    "photo": ["benchmarks.photo"],
    "places": ["benchmarks.places"],
    "playtest": ["benchmarks.playtest"],
    "table": ["benchmarks.table"],
    "phone": ["benchmarks.phone"],
    "sessions": ["benchmarks.sessions"],
    "kills": ["benchmarks.kills"],
    "tags": ["benchmarks.tags"],
    "cards": ["benchmarks.cards speed", "benchmarks.cards accuracy"],
    "margins": ["benchmarks.margins"],
    "watch": ["benchmarks.watch"],
    "creature_games": ["benchmarks.creature_games"],
    "games": ["benchmarks.games"],
}
# Each option's run, which ends with the folder, and what the folder holds.
REAL = {
    "--lens": ("benchmarks.lens", "photos of a chessboard"),
    "--card-photos": ("benchmarks.cards accuracy --photos", "photos of playing cards, with a labels.json"),
    "--strokes": ("numbers.judge", "digits.jsonl and doodles.jsonl"),
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(RENDERED))
    for option, (_, holds) in REAL.items():
        parser.add_argument(option, dest=option, metavar="FOLDER", help=holds)
    given = vars(parser.parse_args())
    if unknown := set(given["names"]) - set(RENDERED):
        parser.error(f"there is no benchmark {unknown.pop()}. They are: {', '.join(RENDERED)}")
    runs = [run.split() for name in given["names"] or RENDERED for run in RENDERED[name]]
    runs += [[*run.split(), given[option]] for option, (run, _) in REAL.items() if given[option]]

    print(f"# {platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = []
    for module, *words in runs:
        print(f"\n# python -m tools.{module}", *words, flush=True)
        if subprocess.run([sys.executable, "-m", f"tools.{module}", *words]).returncode:
            missed.append(" ".join([module, *words]))
    print(f"\n# Missed a target, or failed: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
