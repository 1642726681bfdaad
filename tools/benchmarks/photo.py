"""Time and memory from one photo to a ruling, at the usual size and at ten times it.

It exits 1 if a target is missed. On a busy machine, go by the CPU time. --against compares it with another checkout's,
in the same run.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

import inkref
import sample_frames
from inkref.pictures import ruling_picture
from tools.render.camera import UHD, Camera
from tools.render.drawings import draw
from tools.render.photo import photograph
from tools.render.pictures import PICTURES
from tools.render.scene import Board

SAMPLE = Path(sample_frames.__file__).with_name("dispute.jpg")
ATTACK = "red-3", "blue-1"
MOST_MB = 500
MOST_RATIO = 0.75  # against the first release


def loaded(runs: int = 9) -> dict:
    """From the file to the ruling, and then its picture."""
    times = []
    for _ in range(runs + 1):
        began_s, used_s = time.perf_counter(), time.process_time()
        measurement = inkref.measure(SAMPLE, "120x90")
        ruling = inkref.rule(measurement, ATTACK[:1], ATTACK[1])
        ruled_s, cpu_s = time.perf_counter(), time.process_time() - used_s
        ruling_picture(measurement, ruling)
        times.append((ruled_s - began_s, cpu_s, time.perf_counter() - ruled_s))
    medians = (round(statistics.median(column), 3) for column in zip(*times[1:], strict=True))
    return dict(zip(("wall_s", "cpu_s", "picture_wall_s"), medians, strict=True))


def against(checkout: Path, rounds: int = 5) -> dict:
    """The two take turns, each in a process of its own, so that a busy spell slows both."""
    script = "from tools.benchmarks.photo import loaded; it = loaded(5); print(it['wall_s'], it['cpu_s'])"

    def times_s(root: Path) -> list[float]:
        environment = os.environ | {"PYTHONPATH": str(root)}
        return [*map(float, subprocess.check_output([sys.executable, "-c", script], cwd=root, env=environment).split())]

    roots = Path(__file__).parents[2], checkout.resolve()
    ours_s, theirs_s = np.median([list(map(times_s, roots)) for _ in range(rounds)], axis=0)
    figures = np.round([*ours_s, *(ours_s / theirs_s)], 2).tolist()
    return dict(zip(("wall_s", "cpu_s", "wall_ratio", "cpu_ratio"), figures, strict=True))


def command(*words: object, runs: int = 1) -> dict:
    # A child starts with its parent's peak memory, so it is launched from a small process.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    results = []
    for _ in range(runs):
        began_s = time.perf_counter()
        line = [sys.executable, "-S", "-c", launcher, sys.executable, "-m", "inkref", *map(str, words)]
        cpu_s, peak = map(float, subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout.split())
        results.append((time.perf_counter() - began_s, cpu_s, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    medians = (round(statistics.median(column), 2) for column in zip(*results, strict=True))
    return dict(zip(("wall_s", "cpu_s", "peak_mb"), medians, strict=True))


def army(columns: int, rows: int, path: Path) -> Path:
    """Labelled objects in ranks on a 240 x 130 cm board."""
    names, pens = list(PICTURES), ["black", "blue", "red", "green"]
    drawings = [
        draw(names[n % len(names)], (7 + 11.9 * (n % columns), 10 + 12.5 * (n // columns)), pens[n % 4], size_cm=6.5,
             power=2 + n % 7, range_cm=5)
        for n in range(columns * rows)
    ]  # fmt: skip
    return photograph(Board((240, 130), drawings), Camera(UHD)).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="only compare a 1080p photo's time")
    if checkout := parser.parse_args().against:
        print(
            json.dumps({"case": f"1080p photo to a ruling, against {checkout.name}", **(figures := against(checkout))})
        )
        sys.exit(int(figures["wall_ratio"] > MOST_RATIO))
    missed = []

    def report(case: str, figures: dict, most_s: float = math.inf) -> float:
        print(json.dumps({"case": case, **figures}), flush=True)
        if figures["wall_s"] > most_s or figures.get("peak_mb", 0) > MOST_MB:
            missed.append(case)
        return figures["wall_s"]

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        report("1080p photo to a ruling, loaded", loaded() | {"cores": os.cpu_count()}, 0.5)
        report("inkref dispute", command("dispute", SAMPLE, "--size", "120x90", *ATTACK, "-o", out, runs=5), 2)
        report("inkref --help", command("--help", runs=5), 0.3)
        cv2.imwrite(str(out / "large.jpg"), cv2.resize(cv2.imread(str(SAMPLE)), (9244, 5200)))
        report("inkref measure, 48 megapixels", command("measure", out / "large.jpg", "--size", "120x90", "--json"))
        most_s = math.inf
        for columns, rows in (10, 2), (20, 10):
            figures = command("measure", army(columns, rows, out / "army.jpg"), "--size", "240x130", "--json")
            most_s = 10 * report(f"inkref measure, {columns * rows} objects", figures, most_s)
    if missed:
        sys.exit(f"Missed a target: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
