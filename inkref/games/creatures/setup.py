"""Setting up Creature Battles: the players, the rules, and where on the table each one builds."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from cards.draw.house_rules import read_creature_rules
from engine.creatures.state import Options
from engine.records import to_record
from inkref.games.creatures.areas import ROUND_THE_TABLE, Area, Side, check_areas, propose_areas, propose_spot
from inkref.games.creatures.enter import opened
from inkref.games.creatures.notes import SetAreas
from inkref.games.creatures.plan import Plan, check_deck_name
from inkref.games.creatures.record import Record
from inkref.games.rule_form import Rule, RuleField, RuleForm, Rules
from inkref.games.setup import MOST_SEATS, Choices, GameSetup, Review, Surroundings, Upload, Word
from inkref.referee.names import check_names

LAYOUTS = (("column", "In a column, head farthest away"), ("angle", "Head upright, body sideways, feet diagonal"))
FORM = RuleForm(
    [
        Rule("regrow", "Regrow", "After a battle, each fighter plays a card at once"),
        Rule("two_parts_to_win", "Two parts to win", "One part and two draws is a tie"),
        Rule("layout", "Real cards are laid out", options=LAYOUTS),
        Rule("decks", "Decks", options=(("auto", "As few as will do"), ("1", "One"), ("2", "Two")), none_is="auto"),
        Rule("victories", "Victories to win"),
        Rule("hand_size", "Cards in a hand"),
    ]
)


class CreatureChoices(Choices):
    names: list[Word] = Field(default=[], max_length=MOST_SEATS)
    creature_rules: Rules = Field(default={})
    follow_turns: bool = False  # with real cards and no camera
    deck: Word = ""  # names the real deck, so that what the reader learns of it is kept apart
    sides: list[Side] = Field(default=[], max_length=MOST_SEATS)  # where each seat is, for the proposal
    areas: list[Area] = Field(default=[], max_length=MOST_SEATS)  # as dragged; none takes the proposal
    uses_spot: bool = False
    spot: Area | None = None  # as dragged


class CreatureOffers(BaseModel):
    rules: list[RuleField]
    names: tuple[str, ...]
    taught: list[str] = []  # decks that the reader has lessons for
    areas: tuple[Area, ...] = ()
    spot: Area | None = None


class CreatureSetup(GameSetup[CreatureChoices]):
    choices_type = CreatureChoices
    aim = "Look down on all the creatures, from as near as you can. Then keep the camera still."

    def takes_camera(self, choices: CreatureChoices) -> bool:
        return not choices.dealt and not choices.follow_turns

    def review(self, choices: CreatureChoices, around: Surroundings) -> Review:
        typed = [" ".join(name.split()) for name in choices.names] + [""] * choices.players
        names = tuple(
            name or f"{'Bot' if seat in choices.bot_seats else 'Player'} {seat + 1}"
            for seat, name in enumerate(typed[: choices.players])
        )
        options, faults = FORM.read(Options(), choices.creature_rules)
        offers = CreatureOffers(rules=FORM.fields(Options(), choices.creature_rules), names=names)
        review = Review(offers=offers, faults={f"rules.{name}": fault for name, fault in faults.items()})
        seed, follow_turns = (around.seed, False) if choices.dealt else (None, choices.follow_turns)
        plan = Plan(names, options, seed, follow_turns, bots=choices.bot_seats)
        with review.checking("names"):
            check_names(names, "C1")
        if self.takes_camera(choices):
            offers.taught, plan = _taught_decks(), replace(plan, deck=choices.deck.strip() or plan.deck)
            with review.checking("deck"):
                check_deck_name(plan.deck)
        if around.watched:
            offers.areas, offers.spot = _laid_out(choices)
            plan = replace(plan, areas=offers.areas, spot=offers.spot)
            with review.checking("areas"):
                check_areas(plan.areas, plan.spot, names)
            if (choices.uses_spot and plan.spot is None) and "areas" not in review.faults:
                review.faults["areas"] = "There is no free room for a battle spot. Seat the players on other sides."
        if not review.faults:
            with review.checking("players"):  # too many for the cards that these rules need
                opened(plan)
                review.plan = plan
        return review

    def with_file(self, choices: CreatureChoices, kind: str, upload: Upload) -> CreatureChoices:
        if kind != "rules":
            return super().with_file(choices, kind, upload)
        options = read_creature_rules(upload.content, upload.name)
        return choices.model_copy(update={"creature_rules": FORM.changes(Options(), options)})

    def of_game(self, record: Record) -> CreatureChoices:
        began = record.state.setup
        return CreatureChoices(
            players=len(record.names),
            dealt=not record.state.real_cards,
            names=list(record.names),
            creature_rules=FORM.changes(Options(), began.options),
            follow_turns=began.follow_turns,
            areas=list(record.areas),
            spot=record.spot,
        )

    def camera_taps(self, plan: Plan) -> list[dict[str, Any]]:
        return [to_record(SetAreas(plan.areas, plan.spot))] if plan.areas else []


def _laid_out(choices: CreatureChoices) -> tuple[tuple[Area, ...], Area | None]:
    """What was dragged stands, unless it was for another number of players."""
    dragged = len(choices.areas) == choices.players
    sides = choices.sides if len(choices.sides) == choices.players else ROUND_THE_TABLE[choices.players]
    areas = tuple(choices.areas) if dragged else propose_areas(sides)
    if dragged and choices.spot:
        return areas, choices.spot
    return areas, propose_spot(areas) if choices.uses_spot else None


def _taught_decks() -> list[str]:
    from inkref.games.creatures.decks import deck_names  # it brings the card reader, which is slow to import

    return deck_names()


SETUP = CreatureSetup()
