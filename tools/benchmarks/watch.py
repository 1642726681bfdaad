"""What watching a board costs, and how often it is right, on rendered footage.

python -m tools.benchmarks.watch [cost] [idle] [memory] [upsets] [--video FILE --size 120x90] [--minutes 60]
                                 [--evenings 20] [--seed 300]

Times are CPU time, so a busy machine changes them little. It exits 1 if a target is missed.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from calibration.calibrating import calibrate
from calibration.references.given import References
from calibration.size import BoardSize, parse_size
from tools.footage.evenings import Evening, Score
from tools.footage.film import Film, save_video
from tools.render.camera import FULL_HD, Camera
from tools.render.drawings import draw, territory
from tools.render.scene import Board
from vision.pipeline import Watcher
from vision.sources.frames import Frame
from vision.sources.opening import open_source

PARTS = ["cost", "idle", "memory", "upsets"]
STYLES = ["webcam", "crowded", "untidy", "glare", "rough"]
SIZE = BoardSize(120, 90, 0.5)
IDLE_FPS = 15
FEWEST_FPS, LATEST_S = 30, 1.0
MOST_BETWEEN, MOST_WITH_CHANGES = 1.7, 2.5  # times decoding
MOST_IDLE_SHARE, MOST_MB, MOST_GROWTH_MB = 0.3, 400, 30


def new_film(fps: float = 10) -> Film:
    board = Board((120, 90), [territory((20, 45), "red"), territory((100, 45), "blue")])
    return Film(board, Camera(FULL_HD, tilt_deg=12, k1=-0.05), fps=fps)


def one_round(film: Film):
    """Two drawings and their erasures, ten seconds apart, which is brisk play. The board ends as it began."""
    cannon = draw("cannon", (38, 45), "red", power=4, range_cm=9)
    castle = draw("castle", (80, 50), "blue", power=6, range_cm=7)
    moves = [
        film.draw(cannon, seconds=3),
        film.draw(castle, seconds=3),
        *(film.erase(it, ghost=0) for it in (cannon, castle)),
    ]
    return chain(film.wait(1), *(chain(move, film.wait(6.5)) for move in moves))


def plain_opencv(picture, homography):
    """The usual first attempt: straighten, threshold in HSV and find contours, on every frame."""
    hsv = cv2.cvtColor(cv2.warpPerspective(picture, homography, (1200, 900)), cv2.COLOR_BGR2HSV)
    pens = [((0, 80, 60), (12, 255, 255)), ((45, 60, 40), (90, 255, 255)), ((100, 80, 40), (130, 255, 255))]
    masks = [cv2.inRange(hsv, low, high) for low, high in [*pens, ((0, 0, 0), (180, 255, 90))]]
    return [cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0] for mask in masks]


def new_watcher(size: BoardSize) -> Watcher:
    return Watcher(lambda picture: calibrate([picture], References(size, "inner")))


def cost(video: Path, size: BoardSize) -> bool:
    """Each row is a pass of its own. FFmpeg decodes ahead on other threads, so one frame's time cannot be divided."""
    watcher, changes_s = new_watcher(size), []
    first = next(filter(None, map(watcher.see, open_source(str(video)))))
    square = np.float32([(0, 0), (1200, 0), (1200, 900), (0, 900)])
    homography = cv2.getPerspectiveTransform(np.float32(first.calibration.corners_px), square)

    def watch(frame: Frame) -> None:
        began_s = time.thread_time()
        if frame.t > first.t and (seen := watcher.see(frame)) and (seen.changes or seen.moved):
            changes_s.append(time.thread_time() - began_s)

    def whole_pass(use) -> tuple[float, int]:
        began_s = time.process_time()
        frames = len([use(frame) and None for frame in open_source(str(video))])
        return time.process_time() - began_s, frames

    (decoding_s, frames), (watching_s, _) = whole_pass(bool), whole_pass(watch)
    rows = {
        "decoding alone": decoding_s,
        "inkref, between changes": watching_s - sum(changes_s),
        "inkref, changes included": watching_s,
        "plain OpenCV": whole_pass(lambda frame: plain_opencv(frame.picture, homography))[0],
    }
    print(f"{frames} frames of {first.calibration.picture_size_px}, decoding included in each row:")
    for name, seconds in rows.items():
        print(f"  {name:26}{1000 * seconds / frames:6.1f} ms a frame, {seconds / decoding_s:.2f} times decoding")
    print(f"  each of the {len(changes_s)} changes took {1000 * np.mean(changes_s or [0]):.0f} ms")
    between = rows["inkref, between changes"] / decoding_s
    return (
        between <= MOST_BETWEEN and watching_s / decoding_s <= MOST_WITH_CHANGES and frames / watching_s >= FEWEST_FPS
    )


def idle(folder: Path) -> bool:
    """Motion JPEG, as a webcam sends it, and the dearest format to decode."""
    video = save_video(new_film(IDLE_FPS).wait(12), folder / "idle.avi", IDLE_FPS)
    watcher, first = new_watcher(SIZE), None
    for frame in open_source(str(video)):
        if watcher.see(frame) and first is None:
            first = frame.t, time.process_time()
    share = (time.process_time() - first[1]) / (frame.t - first[0])
    print(f"An idle board at {IDLE_FPS} frames a second takes {share:.0%} of a core, decoding included.")
    return share < MOST_IDLE_SHARE


def peak_mb() -> float:
    """Linux only. The portable `getrusage` starts from the peak of the parent process, which would hide growth."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def memory(video: Path, size: BoardSize, minutes: float) -> bool:
    """Run in a process of its own, which has rendered nothing. The video is played over and over."""
    watcher, start_t, peaks_mb, changes = new_watcher(size), 0.0, [], 0
    while start_t < 60 * minutes:
        for frame in open_source(str(video)):
            seen = watcher.see(replace(frame, t=start_t + frame.t))
            changes += len(seen.changes) if seen else 0
        start_t += frame.t + 0.1
        peaks_mb.append(peak_mb())
    early_mb = peaks_mb[len(peaks_mb) // 10]
    print(
        f"Over {start_t / 60:.0f} minutes and {changes} changes, peak memory was {early_mb:.0f} MB "
        f"after the first tenth and {peaks_mb[-1]:.0f} MB at the end."
    )
    return peaks_mb[-1] < MOST_MB and peaks_mb[-1] - early_mb < MOST_GROWTH_MB


def upsets(evenings: int, first_seed: int) -> bool:
    score = Score()
    for seed in range(first_seed, first_seed + evenings):
        evening = Evening(STYLES[seed % len(STYLES)], seed)
        watcher = new_watcher(BoardSize(*evening.film.board.size_cm, 0.5))
        score.add(evening, [changes for changes in map(watcher.see, evening.frames()) if changes])
    print(*(f"missed: {it}" for it in score.missed), *(f"false: {it}" for it in score.false), sep="\n")
    print(
        f"Of {score.wanted} changes, each after an upset, {len(score.delays_s)} were found, and {len(score.false)} "
        f"false ones. All came within {max(score.delays_s):.1f} s of the arm leaving, "
        f"95% with their box within {np.quantile(score.box_errors_mm, 0.95):.1f} mm."
    )
    return not score.missed and not score.false and max(score.delays_s) <= LATEST_S


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them unless given")
    parser.add_argument("--video", type=Path, help="for cost and memory, in place of a rendered one")
    parser.add_argument("--size", default="120x90", help="of the board in that video")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--evenings", type=int, default=20)
    parser.add_argument("--seed", type=int, default=300)
    options = parser.parse_args()
    parts, size, met = options.parts or PARTS, parse_size(options.size), []
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    cv2.setNumThreads(1)
    if parts == ["memory"] and options.video:
        return int(not memory(options.video, size, options.minutes))
    with tempfile.TemporaryDirectory() as folder:
        video = options.video
        if video is None and {"cost", "memory"} & set(parts):
            video = save_video(one_round(new_film()), Path(folder) / "round.mp4")
        if "cost" in parts:
            met.append(cost(video, size))
        if "idle" in parts:
            met.append(idle(Path(folder)))
        if "memory" in parts:
            words = ["memory", "--video", str(video), "--size", options.size, "--minutes", str(options.minutes)]
            met.append(subprocess.run([sys.executable, "-m", "tools.benchmarks.watch", *words]).returncode == 0)
    if "upsets" in parts:
        met.append(upsets(options.evenings, options.seed))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
