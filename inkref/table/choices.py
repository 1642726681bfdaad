"""What the host chooses before a game, and the plan that a session starts from."""

import secrets
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from calibration.model import Calibration
from calibration.size import parse_size
from cards.draw import forms
from cards.draw.deck import Deck
from cards.draw.house_rules import with_rules
from engine.creatures.state import Options as CreatureOptions
from engine.draw.options import PRESETS, Options
from engine.draw.ring import propose_ring
from inkref.games.creatures.areas import Area
from inkref.games.creatures.plan import Plan as CreaturesPlan
from inkref.games.draw.plan import Plan
from inkref.referee.calls import BoxCm
from inkref.table.hosting import Hands

MOST_SEATS = 8  # in either game

Players = Annotated[int, Field(ge=2, le=MOST_SEATS)]
Word = Annotated[str, Field(max_length=60)]
Rules = Annotated[dict[Word, Word], Field(max_length=40)]  # as they are typed in a rules file
Share = Annotated[float, Field(ge=-0.1, le=1.1)]  # of the picture's width or height


class Choices(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    game: Literal["draw", "creatures"] = "draw"
    size: Word = ""
    mirror: bool = False
    players: Players = 2
    preset: Literal["revised", "classic"] = "revised"
    rules: Rules = {}  # changes to the preset
    dealt: bool = True  # the app deals; otherwise there are real cards
    hands: Hands = "open"
    spot_cm: BoxCm | None = None  # Draw! with printed cards: where they are laid. None is anywhere on the board
    # Creature Battles only. In Draw!, players are named as their territories appear.
    names: list[Word] = Field(default=[], max_length=MOST_SEATS)
    creature_rules: Rules = {}
    areas: list[Area] = Field(default=[], max_length=MOST_SEATS)
    spot: Area | None = None
    deck: Word = ""  # names the real deck, so that what the reader learns of it is kept apart

    def draw_options(self) -> Options:
        return with_rules(PRESETS[self.preset], _typed(self.rules), idle_ok=True)


def plan_for(choices: Choices, deck: Deck, calibration: Calibration | None) -> Any:
    seed = _new_seed() if choices.dealt else None
    if choices.game == "creatures":
        return _creatures_plan(choices, seed)
    size = calibration.size if calibration else parse_size(choices.size)
    board_cm, options = (float(size.width_cm), float(size.height_cm)), choices.draw_options()
    if options.territory_gap_cm is not None or calibration is None:
        propose_ring(board_cm, choices.players, options)  # says so now if the board is too small
    spot_cm = choices.spot_cm if calibration and not choices.dealt else None
    return Plan(board_cm, deck.cards, options, tuple(deck.tags.items()), seed, choices.players, spot_cm)


def _creatures_plan(choices: Choices, seed: int | None) -> CreaturesPlan:
    typed = [" ".join(name.split()) for name in choices.names] + [""] * choices.players
    names = tuple(name or f"Player {nth}" for nth, name in enumerate(typed[: choices.players], 1))
    options = with_rules(CreatureOptions(), _typed(choices.creature_rules))
    plan = CreaturesPlan(names, options, seed, deck=choices.deck.strip() or CreaturesPlan.deck)
    if len(choices.areas) != len(names):  # they were laid out for another number of players
        return plan
    return replace(plan, areas=tuple(choices.areas), spot=choices.spot)


def _new_seed() -> int:
    return secrets.randbits(128)


def _typed(rules: dict[str, str]) -> dict[str, forms.Field]:
    return {name: forms.Field.typed(text, "House rules", name) for name, text in rules.items()}
