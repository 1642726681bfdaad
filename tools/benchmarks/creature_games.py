"""Whole rendered games of Creature Battles through the camera path, set beside the engine's result.

python -m tools.benchmarks.creature_games [--replay] [SEED...]

Each seed is another deck, table, light, camera, layout and number of players. Every question is answered truly.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from engine.creatures.layout import Layout
from engine.creatures.state import Options
from inkref.playtest.creature_games import CreatureTable
from inkref.playtest.result import Bot
from inkref.referee.creatures.areas import ROUND_THE_TABLE, propose_areas, propose_spot
from inkref.referee.creatures.eye import CreatureEye
from inkref.referee.creatures.plan import Plan
from inkref.sessions import folder
from inkref.sessions.replay import replay
from inkref.sessions.session import Session
from tools.cards.surfaces import surface
from tools.cards.table import Table, own_art
from tools.games.creatures import perform
from tools.games.creatures_film import CardFilm, FilmedTable
from tools.render.camera import FULL_HD, HD, Camera
from tools.render.light import CASTS, Light
from tools.render.sensor import Sensor

GAMES, DEALS = 20, 10
NAMES = ("Ann", "Bo", "Cy", "Di")
SEATINGS = (("left", "right"), ("bottom", "bottom"), ("right", "top"), ("left", "right"), ROUND_THE_TABLE[3])


def setting(seed: int) -> tuple[Plan, CardFilm]:
    rng = np.random.default_rng(seed)
    sides = ROUND_THE_TABLE[4] if seed % GAMES == 19 else SEATINGS[seed % len(SEATINGS)]
    areas = propose_areas(sides)
    options = Options(layout=Layout.ANGLE if seed % 2 else Layout.COLUMN)
    plan = Plan(NAMES[: len(sides)], options, areas=areas, spot=propose_spot(areas) if seed % 15 == 3 else None)
    size_px = FULL_HD if len(sides) > 3 else HD
    camera = Camera(size_px, rng.uniform(0, 20), roll_deg=rng.uniform(-3, 3), k1=rng.uniform(-0.06, 0))
    light = Light(rng.uniform(0.55, 0.9), CASTS[rng.choice(list(CASTS))], rng.uniform(0, 0.3), rng.uniform(0, 360))
    sensor = Sensor(rng.uniform(0.5, 0.8), noise=rng.uniform(1, 3), quality=85)
    cloth = surface(own_art(), rng, size_px) if seed % 3 else None
    return plan, CardFilm(Table(seed), rng.uniform(112, 122), camera, light, sensor, cloth)


def short_deal(plan: Plan, seed: int) -> int:
    """Filming is slow, and what makes a game long is cards replacing cards, which the camera cannot see."""
    bots = CreatureTable((Bot.SENSIBLE,) * len(plan.names), plan.options)
    return min(range(DEALS * seed, DEALS * (seed + 1)), key=lambda deal: bots.result(deal).rounds)


def play(seed: int, home: Path, replayed: bool) -> dict:
    began_s = time.process_time()
    plan, film = setting(seed)
    table, path = FilmedTable(film, CreatureEye()), home / str(seed)
    folder.create(path, "creatures", plan)
    with Session(path, clock=lambda: film.t) as session:
        played = perform(session, table, short_deal(plan, seed))
    return {
        "seed": seed,
        "agrees": played.agrees,
        "stuck": played.stuck,
        "moves": played.moves,
        "behind": played.behind,
        "astray": played.astray,
        "battles": len(played.expected),
        "peeks": table.peeks,
        "leaks": table.leaks,
        "questions": Counter(played.answered),
        **({"differences": sum(bool(step.difference) for step in replay(folder.read(path)))} if replayed else {}),
        "cpu_s": round(time.process_time() - began_s),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(GAMES))
    parser.add_argument("--replay", action="store_true", help="also count the calls that a replay changes")
    parser.add_argument("--keep", type=Path, help="a folder to leave the sessions in")
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    games = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in asked.seeds:
            games.append(play(seed, asked.keep or Path(scratch), asked.replay))
            print(json.dumps(games[-1]), flush=True)
    totals = {
        name: sum(game[name] for game in games) for name in games[0] if name not in ("seed", "stuck", "questions")
    }
    print(
        json.dumps({"games": len(games), **totals, "questions": sum((game["questions"] for game in games), Counter())})
    )


if __name__ == "__main__":
    main()
