"""Keeps what corrections in play have taught about each real deck, in the files that `inkref cards --taught` reads."""

import hashlib
import logging
import re
import unicodedata
from pathlib import Path

import platformdirs

from calibration.model import Calibration
from cards.errors import CardsError
from cards.playing.taught import Lesson, load_lessons, save_lessons
from inkref.referee.creatures.eye import CreatureEye
from inkref.referee.creatures.plan import Plan

_log = logging.getLogger(__name__)


def deck_path(name: str) -> Path:
    """Capitals and spacing do not matter. A name that is not plain words gets a digest, so that it is still its own."""
    words = unicodedata.normalize("NFC", "-".join(name.casefold().split()))
    stem = re.sub(r"[^a-z0-9-]", "", words)
    if stem != words:
        stem += "-" + hashlib.sha256(words.encode()).hexdigest()[:8]
    return platformdirs.user_data_path("inkref", appauthor=False) / "decks" / f"deck-{stem}.json"


def open_eye(plan: Plan, calibration: Calibration | None = None) -> CreatureEye:
    """A file that cannot be read or written does not stop a game, and one that cannot be read is left as it is."""
    path = deck_path(plan.deck)

    def keep(lessons: list[Lesson]) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            save_lessons(lessons, path)
        except (CardsError, OSError) as error:
            _log.warning("The correction holds for this game only. %s", error)

    try:
        return CreatureEye(load_lessons(path) if path.exists() else (), keep)
    except (CardsError, OSError) as error:
        _log.warning("Corrections will hold for this game only. %s", error)
        return CreatureEye()
