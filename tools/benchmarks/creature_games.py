"""Whole rendered games of Creature Battles through the camera path, set beside the engine's result.

python -m tools.benchmarks.creature_games [--awkward] [--photos] [--replay] [SEED...]

Each seed is another deck, table, light, camera, layout and number of players. Every question is answered truly.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from engine.creatures.layout import Layout
from engine.creatures.state import Options
from inkref.games.creatures.areas import ROUND_THE_TABLE, Area, propose_areas, propose_spot
from inkref.games.creatures.eye import CreatureEye
from inkref.games.creatures.plan import Plan
from inkref.games.creatures.playtest import CreatureTable
from inkref.lab.result import Bot
from inkref.sessions import folder
from inkref.sessions.replay import replay
from inkref.sessions.session import Session
from tools.cards.surfaces import add_clutter, noise, surface
from tools.cards.table import Table, own_art
from tools.games.creatures import CARD_CM, SLOPPY_CM, perform
from tools.games.creatures_film import CardFilm, FilmedTable
from tools.games.photographed import PhotographedTable
from tools.render.camera import FULL_HD, HD, Camera
from tools.render.light import CASTS, Glare, Light, Shadow
from tools.render.sensor import Sensor

GAMES, DEALS = 20, 10
MOST_BEHIND = 0.02  # of moves
AGREEING_BY_PHOTOS = 0.95
OVERLAPPING_CM = 0.8  # laid this carelessly, a fifth of neighbours overlap
NAMES = ("Ann", "Bo", "Cy", "Di")
SEATINGS = (("left", "right"), ("bottom", "bottom"), ("right", "top"), ("left", "right"), ROUND_THE_TABLE[3])


def setting(seed: int, awkward: bool) -> tuple[Plan, CardFilm]:
    rng = np.random.default_rng(seed)
    sides = ROUND_THE_TABLE[4] if seed % GAMES == 19 else SEATINGS[seed % len(SEATINGS)]
    areas = tuple(map(_moved_in, propose_areas(sides))) if awkward else propose_areas(sides)
    options = Options(layout=Layout.ANGLE if seed % 2 else Layout.COLUMN)
    plan = Plan(NAMES[: len(sides)], options, areas=areas, spot=propose_spot(areas) if seed % 15 == 3 else None)
    size_px = FULL_HD if len(sides) > 3 else HD
    camera = Camera(size_px, rng.uniform(0, 20), roll_deg=rng.uniform(-3, 3), k1=rng.uniform(-0.06, 0))
    light = Light(rng.uniform(0.55, 0.9), CASTS[rng.choice(list(CASTS))], rng.uniform(0, 0.3), rng.uniform(0, 360))
    sensor = Sensor(rng.uniform(0.5, 0.8), noise=rng.uniform(1, 3), quality=85)
    cloth = surface(own_art(), rng, size_px) if seed % 3 else None
    deck, card_px = Table(seed, bold_back=awkward and rng.random() < 0.6), rng.uniform(112, 122)
    if awkward:
        camera = replace(camera, tilt_deg=rng.uniform(10, 28), from_deg=rng.uniform(0, 360))
        light = _uneven(light, rng, CARD_CM / card_px * np.array(size_px))
        cloth = _awkward_cloth(deck, rng, size_px, card_px)
    return plan, CardFilm(deck, card_px, camera, light, sensor, cloth)


def _moved_in(area: Area) -> Area:
    """Near a low camera, cards would reach the picture's edge. The referee asks for those to be moved in."""
    return replace(area, corners=tuple((0.05 + 0.9 * x, 0.05 + 0.9 * y) for x, y in area.corners))


def _uneven(light: Light, rng: np.random.Generator, size_cm: np.ndarray) -> Light:
    """A lamp's sheen, a shadow and a second light of another colour."""
    sheen = Glare(tuple(size_cm * rng.uniform(0.1, 0.9, 2)), (14, 9), rng.uniform(0.15, 0.4), rng.uniform(0, 180))
    shadow = Shadow([tuple(size_cm * rng.uniform(-0.2, 1.3, 2)) for _ in range(3)], rng.uniform(0.2, 0.4), 1.5)
    return replace(light, glares=(sheen,), shadows=(shadow,), tint=0.1)


def _awkward_cloth(deck: Table, rng: np.random.Generator, size_px: tuple[int, int], card_px: float) -> np.ndarray:
    """Of the backs' own colour, or chequered, or strewn with things that are not cards."""
    cloth, style = surface(own_art(), rng, size_px), rng.integers(3)
    if style == 0:
        grain = 1 + 0.04 * noise(rng, size_px, size_px[0] / 5, size_px[1] / 5)
        return np.uint8(np.clip(grain[..., None] * deck.side("back")[30:-30, 30:-30].mean(axis=(0, 1)), 0, 255))
    if style == 1:
        rows, columns = np.indices(size_px[::-1]) // int(card_px * rng.uniform(0.15, 0.6))
        return np.where((rows + columns)[..., None] % 2, cloth, np.uint8(rng.integers(20, 240, 3)))
    for _ in range(25):
        add_clutter(cloth, own_art(), rng, card_px)
    return cloth


def short_deal(plan: Plan, seed: int) -> int:
    """Filming is slow, and what makes a game long is cards replacing cards, which the camera cannot see."""
    bots = CreatureTable((Bot.SENSIBLE,) * len(plan.names), plan.options)
    return min(range(DEALS * seed, DEALS * (seed + 1)), key=lambda deal: bots.result(deal).rounds)


def play(seed: int, home: Path, awkward: bool, photos: bool, replayed: bool) -> dict:
    began_s = time.process_time()
    plan, film = setting(seed, awkward)
    table, path = (PhotographedTable if photos else FilmedTable)(film, CreatureEye()), home / str(seed)
    folder.create(path, "creatures", plan)
    with Session(path, clock=lambda: film.t) as session:
        played = perform(session, table, short_deal(plan, seed), OVERLAPPING_CM if awkward else SLOPPY_CM)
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
        "look_ms": round(1000 * np.median(table.looks_s)),
        "cpu_s": round(time.process_time() - began_s),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(GAMES, 2 * GAMES))
    parser.add_argument("--awkward", action="store_true", help="bold backs, bad cloths and light, a low camera")
    parser.add_argument("--photos", action="store_true", help="one hand-held photo of each move, from a new spot")
    parser.add_argument("--replay", action="store_true", help="also count the calls that a replay changes")
    parser.add_argument("--keep", type=Path, help="a folder to leave the sessions in")
    asked = parser.parse_args()
    cv2.setNumThreads(1)
    games = []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in asked.seeds:
            games.append(play(seed, asked.keep or Path(scratch), asked.awkward, asked.photos, asked.replay))
            print(json.dumps(games[-1]), flush=True)
    counts = [name for name in games[0] if name not in ("seed", "stuck", "questions", "look_ms")]
    totals = {name: sum(game[name] for game in games) for name in counts}
    totals["questions"] = sum((game["questions"] for game in games), Counter())
    print(json.dumps({"games": len(games), **totals, "look_ms": np.median([game["look_ms"] for game in games])}))
    missed = totals["agrees"] < len(games) or totals["astray"] or totals["behind"] > MOST_BEHIND * totals["moves"]
    if asked.photos:
        missed = totals["agrees"] < int(AGREEING_BY_PHOTOS * len(games))
    if totals["leaks"] or totals.get("differences") or (missed and not asked.awkward):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
