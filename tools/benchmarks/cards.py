"""The card reader's speed on a 1080p frame, and its accuracy against the height of a card in pixels."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from cards.playing.reader import CardReader
from engine.creatures.cards import PACK
from tools.cards.table import FELT, WHITEBOARD, WOOD, Laid, Table
from vision.sources.photos import open_photo

HEIGHTS_PX = (50, 60, 70, 80, 100, 120, 160, 240)
FRAME_BUDGET_MS = 300
Trial = tuple[int, np.ndarray, list[str]]  # card height, picture, the cards that are face up


def dealt(seed: int, card_px: float, faces: int, backs: int = 0) -> list[Laid]:
    rng = np.random.default_rng(seed)
    codes = [*map(str, rng.choice(PACK, faces, replace=False)), *["back"] * backs]
    return [
        Laid(code, (place % 4 + 0.6) * 1.3 * card_px, (place // 4 + 0.6) * 1.3 * card_px, rng.uniform(0, 360))
        for place, code in enumerate(codes)
    ]


def speed(reader: CardReader) -> None:
    frames = [Table(seed, WOOD).photograph(dealt(seed, 200, 6, 6), 200, (1920, 1080)) for seed in range(10)]
    reader.read(frames[0])
    for threads, clock, what in ((1, time.process_time, "CPU time"), (2, time.perf_counter, "wall time")):
        cv2.setNumThreads(threads)
        times_ms = []
        for frame in frames:
            start = clock()
            reader.read(frame)
            times_ms.append(1000 * (clock() - start))
        print(
            f"1080p, six faces and six backs, {threads} thread(s), {what}: median {np.median(times_ms):.0f} ms, "
            f"worst {max(times_ms):.0f} ms"
        )
    print(f"The budget is {FRAME_BUDGET_MS} ms on two cores.")
    if np.median(times_ms) > FRAME_BUDGET_MS:
        sys.exit("The budget was missed.")


def rendered(decks: int) -> Iterator[Trial]:
    for seed in range(decks):
        table = Table(seed, (FELT, WOOD, WHITEBOARD)[seed % 3])
        for height in HEIGHTS_PX:
            cards = dealt(seed, height, 8)
            picture = table.photograph(cards, height, (int(5.5 * height), int(2.9 * height)), harshness=0.4)
            yield height, picture, [card.code for card in cards]


def shrunk(folder: Path, reader: CardReader) -> Iterator[Trial]:
    """Each photo, reduced until its median card has each height that is below its own."""
    for name, label in json.loads((folder / "labels.json").read_text("utf-8")).items():
        photo = open_photo(folder / name)
        heights = [card.height_px for card in reader.read(photo) if card.face_up]
        for height in HEIGHTS_PX if heights else ():
            if (scale := height / float(np.median(heights))) <= 1:
                yield height, cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), label["cards"]


def accuracy(trials: Iterator[Trial], reader: CardReader) -> None:
    totals = {height: Counter() for height in HEIGHTS_PX}
    for height, picture, codes in trials:
        seen, truth = reader.read(picture), Counter(codes)
        sure, guessed = Counter(card.code for card in seen if card.sure), Counter(card.code for card in seen)
        totals[height].update(
            cards=len(codes),
            sure=(sure & truth).total(),
            guessed=(guessed & truth).total(),
            wrong=(sure - truth).total(),
        )
    print("height px  cards  sure and right  best guess right  wrongly sure")
    for height, total in totals.items():
        if cards := total["cards"]:
            print(
                f"{height:9} {cards:6} {total['sure'] / cards:15.0%} {total['guessed'] / cards:17.0%} "
                f"{total['wrong']:13}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["speed", "accuracy"], default="speed")
    parser.add_argument("--decks", type=int, default=30, help="how many decks to invent and render")
    parser.add_argument(
        "--photos", type=Path, help='use a folder of photos, whose labels.json is {"a.jpg": {"cards": ["10H"]}}'
    )
    options, reader = parser.parse_args(), CardReader()
    if options.what == "speed":
        speed(reader)
    else:
        cv2.setNumThreads(1)
        accuracy(shrunk(options.photos, reader) if options.photos else rendered(options.decks), reader)


if __name__ == "__main__":
    main()
