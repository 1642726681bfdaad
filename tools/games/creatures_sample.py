"""Makes the sample game of Creature Battles: python -m tools.games.creatures_sample NEW_FOLDER

Its cards are large and well lit, so that a retrained reader still agrees with its log.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from inkref.games.creatures.areas import Area
from inkref.games.creatures.eye import CreatureEye
from inkref.games.creatures.plan import Plan
from inkref.sessions import folder
from inkref.sessions.session import LOCK, Session
from tools.cards.table import FELT, Table
from tools.games.creatures import perform
from tools.games.creatures_film import CardFilm, FilmedTable
from tools.render.camera import HD, Camera
from tools.render.light import Light
from tools.render.sensor import Sensor

DECK_SEED, GAME_SEED = 7, 60
CARD_PX = 185
TIDY_CM = 0.1  # how far cards are laid from their places, so that none touch
NOTE = "A rendered game between two bots, with an invented deck. The hands and peeks were masked out as it was played."
PLAN = Plan(
    ("Ann", "Bo"),
    areas=(
        Area(((0.1, 0.04), (0.32, 0.04), (0.32, 0.96), (0.1, 0.96)), facing=0),
        Area(((0.68, 0.04), (0.9, 0.04), (0.9, 0.96), (0.68, 0.96)), facing=180),
    ),
)


def clear_film() -> CardFilm:
    felt = np.full((*HD[::-1], 3), FELT, np.uint8)
    return CardFilm(Table(DECK_SEED), CARD_PX, Camera(HD, tilt_deg=8), Light(0.95), Sensor(blur_px=0.6), felt)


def main(path: Path) -> None:
    cv2.setNumThreads(1)
    folder.create(path, "creatures", PLAN, note=NOTE)
    table = FilmedTable(clear_film(), CreatureEye())
    with Session(path, clock=lambda: table.film.t) as session:
        played = perform(session, table, GAME_SEED, TIDY_CM)
    (path / LOCK).unlink(missing_ok=True)
    if not played.agrees or played.behind or played.astray or played.answered or table.leaks:
        sys.exit(f"The game in {path} is not fit to be the sample: {played}, with {table.leaks} leaks.")
    print(f"{played.moves} moves, {len(played.expected)} battles and {table.peeks} peeks are in {path}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
