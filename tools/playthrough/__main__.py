"""Plays both games through the page, and saves a picture of each step: python -m tools.playthrough FOLDER."""

import argparse
import tempfile
from pathlib import Path

from tools.playthrough import creatures, draw
from tools.playthrough.stage import Stage
from tools.screenshots import chromium

GAMES = {"draw": draw, "creatures": creatures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--game", choices=GAMES, help="only this one")
    parser.add_argument("--seed", type=int, default=1, help="of the board and camera, or of the deck")
    given = parser.parse_args()
    for name in [given.game] if given.game else GAMES:
        (shots := given.folder / name).mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory() as home,
            chromium() as browser,
            Stage(browser, GAMES[name].film(given.seed), Path(home), shots) as stage,
        ):
            GAMES[name].play(stage)


if __name__ == "__main__":
    main()
