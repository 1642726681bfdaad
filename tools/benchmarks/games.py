"""Whole games of Draw! between bots, refereed through the camera path and set beside the engine's own result.

python -m tools.benchmarks.games [--games 20] [--first 400] [--geometry | --photos] [--keep FOLDER]

Frames are rendered at 720p, with arms, noise, printed cards and pauses in mid-drawing. With --geometry the referee is
given the exact ink instead, which is several times quicker and tries every house rule. With --photos it is
given one hand-held photo of each move, each from a new spot.
"""

import argparse
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from engine.draw.options import PRESETS, Options
from inkref.sessions import folder
from inkref.sessions.session import Session
from tools.games.filmed import FilmedBoard, random_film
from tools.games.photographed import PhotographedBoard
from tools.games.script import Script
from tools.games.table import PlainBoard, Played, perform

MOST_QUESTIONS_A_TURN = 0.1
AGREEING_BY_PHOTOS = 0.95
REVISED = PRESETS["revised"]
RULES = {
    "revised": REVISED,
    "classic": PRESETS["classic"],
    **{rule: replace(REVISED, **{rule: True}) for rule in ("movement", "instants", "hit_points", "grid")},
}


def setting(seed: int, geometry: bool) -> tuple[int, str, Options]:
    name = list(RULES)[seed % len(RULES)] if geometry else "revised"
    return (2, 3, 2, 4, 2)[seed % 5], name, RULES[name]


def play(seed: int, geometry: bool, photos: bool, home: Path) -> Played:
    players, _, options = setting(seed, geometry)
    script = Script.begin(seed, players, options).play_out()
    seen_by = PhotographedBoard if photos else FilmedBoard
    board = PlainBoard(seed) if geometry else seen_by(script.plan, random_film(script.plan, seed), seed)
    path = home / f"game-{seed}"
    folder.create(
        path, "draw", script.plan, None if geometry else board.calibration, "Bots played this; it is rendered."
    )
    with Session(path) as session:
        return perform(script, session, board)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=400, help="the first game's seed")
    parser.add_argument("--geometry", action="store_true")
    parser.add_argument("--photos", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the sessions")
    args, games = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(args.first, args.first + args.games):
            began = time.process_time()
            games.append(game := play(seed, args.geometry, args.photos, args.keep or Path(scratch)))
            players, rules, _ = setting(seed, args.geometry)
            print(
                f"{seed:3} {players} players, {rules}: {'same' if game.agrees else 'DIFFERENT'}, {game.turns} turns, "
                f"{len(game.asked)} questions, {game.taps} other taps, {time.process_time() - began:.0f} s of CPU",
                *(f"\n      ? {text}" for text in game.asked),
                *([] if game.agrees else [f"\n      {game.first_difference}"]),
                flush=True,
            )
    same, turns, asked = (
        sum(each) for each in zip(*((it.agrees, it.turns, len(it.asked)) for it in games), strict=True)
    )
    wanted = math.floor(len(games) * (AGREEING_BY_PHOTOS if args.photos else 1))
    print(f"{same} of {len(games)} games have the engine's moves and winner (target: {wanted})")
    print(f"{asked} questions in {turns} turns: {10 * asked / turns:.2f} in ten turns (target: under 1)")
    raise SystemExit(same < wanted or asked > MOST_QUESTIONS_A_TURN * turns)


if __name__ == "__main__":
    main()
