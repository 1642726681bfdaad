"""What is chosen before a game of Creature Battles begins."""

from dataclasses import dataclass

from engine.creatures.state import Options
from engine.step import RULES_VERSION
from inkref.errors import RequestError
from inkref.games.creatures.areas import Area
from inkref.referee.names import LONGEST_NAME, is_name


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...]
    options: Options = Options()  # noqa: RUF009 (it is frozen)
    seed: int | None = None  # the app deals from this, so it is secret; None is real cards
    follow_turns: bool = False  # with real cards and no camera; a game that the app deals always follows turns
    areas: tuple[Area, ...] = ()  # one for each seat; none takes the proposal
    spot: Area | None = None  # where battles are laid out, if the areas are too far from the camera
    deck: str = "default"  # names the real deck, so that what is learnt about it is kept apart from others
    rules_version: int = RULES_VERSION
    bots: tuple[int, ...] = ()  # the seats that the app plays


def check_deck_name(name: str) -> None:
    if not is_name(name.strip()):
        raise RequestError(f"A deck's name is 1 to {LONGEST_NAME} characters, on one line.")
