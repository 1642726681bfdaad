"""Keeps what corrections in play have taught about each real deck, where `inkref cards --deck` finds it."""

import logging
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import platformdirs

from calibration.model import Calibration
from cards.errors import CardsError
from cards.playing.taught import Lesson, load_lessons, save_lessons
from inkref.games.creatures.eye import CreatureEye
from inkref.games.creatures.plan import Plan, check_deck_name
from inkref.referee.names import is_name

_log = logging.getLogger(__name__)


def deck_path(name: str) -> Path:
    """Capitals and spacing do not matter. Punctuation is escaped, so that the file's name gives the deck's back."""
    words = unicodedata.normalize("NFC", "-".join(name.casefold().split()))
    stem = re.sub(r"(?![a-z0-9-])[\x00-\x7f]", lambda mark: f"%{ord(mark[0]):02x}", words)
    return _home() / f"deck-{stem}.json"


def deck_names() -> list[str]:
    """The decks that have lessons, in lower case and with hyphens for spaces."""
    try:
        paths = [path for path in _home().glob("deck-*.json") if path.is_file()]
    except OSError:
        return []
    names = {unicodedata.normalize("NFC", unquote(path.stem.removeprefix("deck-"))) for path in paths}
    return sorted(name for name in names if is_name(name) and deck_path(name).is_file())


def lessons_file(deck: str) -> Path:
    """`deck` is a name, or a file of one's own if it ends in .json."""
    if deck.lower().endswith(".json"):
        return Path(deck)
    check_deck_name(deck)
    return deck_path(deck)


def lessons_of(deck: str | None) -> list[Lesson]:
    if deck is None:
        return []
    if not (path := lessons_file(deck)).exists() and path.parent == _home():
        raise CardsError(f"No deck has been taught as {deck}. Taught decks: {', '.join(deck_names()) or 'none'}.")
    return load_lessons(path)


def open_eye(plan: Plan, calibration: Calibration | None = None) -> CreatureEye:
    """A file that cannot be read or written does not stop a game, and one that cannot be read is left as it is."""
    path = deck_path(plan.deck)

    def keep(lessons: list[Lesson]) -> None:
        try:
            save_lessons(lessons, path)
        except CardsError as error:
            _log.warning("The correction holds for this game only. %s", error)

    try:
        return CreatureEye(load_lessons(path) if path.exists() else (), keep)
    except (CardsError, OSError) as error:
        _log.warning("Corrections will hold for this game only. %s", error)
        return CreatureEye()


def _home() -> Path:
    return platformdirs.user_data_path("inkref", appauthor=False) / "decks"
