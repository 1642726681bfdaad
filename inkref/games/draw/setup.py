"""Setting up Draw!: the rules, the deck, and where the territories and printed cards go on this board."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import BaseModel, Field

from cards.draw.deck import DECKS, Deck, load_deck, read_deck
from cards.draw.forms import plain
from cards.draw.house_rules import read_rules
from engine.draw.game import check_deck
from engine.draw.options import DEFAULT_PRESET, PRESETS, Options
from engine.draw.ring import Ring, check_players, suit_board
from engine.errors import Refusal
from inkref.errors import USER_ERRORS, RequestError
from inkref.games.draw.plan import Plan
from inkref.games.draw.record import Record
from inkref.games.draw.referee import REFEREE
from inkref.games.draw.spot import propose_spot
from inkref.games.rule_form import Rule, RuleField, RuleForm, Rules
from inkref.games.setup import Choices, GameSetup, Review, Surroundings, Upload, Word
from inkref.referee.calls import BoxCm

OWN_DECK = "own"

VICTORIES = (
    ("first_territory", "Take the first territory"),
    ("last_territory", "Hold the last territory"),
    ("last_object", "Have the last object"),
)
FORM = RuleForm(
    [
        Rule("instants", "Instant cards", "A defender may answer an attack"),
        Rule("hit_points", "Hit points", "Strong objects can be worn down"),
        Rule("movement", "Movement", "Move an object instead of playing a card"),
        Rule("grid", "Grid", "Count distances in cells on the screen"),
        Rule("refill", "Refill hands", "Draw back up to a full hand, until a round limit"),
        Rule("victory", "To win", options=VICTORIES),
        Rule("placement", "New objects go", options=(("connected", "Next to your own"), ("anywhere", "Anywhere"))),
        Rule("ties", "Equal powers go to", options=(("defender", "The defender"), ("attacker", "The attacker"))),
        Rule("territory_gap_cm", "Gap between territories", "auto, off, or cm"),
        Rule("hand_size", "Cards in a hand"),
        Rule("attacks_per_turn", "Attacks a turn"),
        Rule("modifiers_per_turn", "Extra modifiers a turn"),
        Rule("scale", "Scale of all lengths", "Left alone, it suits the board"),
        Rule("size_spread", "Spread of sizes", "1 as printed, 0 all alike"),
        Rule("territory_power", "A territory’s power", applies=lambda it: it["victory"] != "last_object"),
        Rule(
            "territory_hit_points",
            "A territory’s hit points",
            applies=lambda it: it["victory"] != "last_object" and it["hit_points"] == "true",
        ),
        Rule("round_limit", "Round limit", applies=lambda it: it["refill"] == "true"),
        Rule("grid_cell_cm", "Grid cell, cm", applies=lambda it: it["grid"] == "true"),
    ]
)


class DrawChoices(Choices):
    preset: Literal["revised", "classic"] = "revised"
    rules: Rules = Field(default={})
    deck: Word = next(iter(DECKS))  # or OWN_DECK
    uses_spot: bool = True  # for printed cards; otherwise they are laid anywhere on the board
    spot_cm: BoxCm | None = None  # None takes the proposal


class DeckOffer(BaseModel):
    id: str
    name: str
    about: str
    cards: int


class DrawOffers(BaseModel):
    rules: list[RuleField]
    decks: list[DeckOffer]
    ring: Ring | None = None
    layout: str = ""  # the lengths and territories that suit the board, in words
    spot_cm: BoxCm | None = None


class DrawSetup(GameSetup[DrawChoices]):
    choices_type = DrawChoices
    aim = "Get all of the playing area in the picture, from as square on as you can. Then keep the camera still."
    has_board = True

    def review(self, choices: DrawChoices, around: Surroundings) -> Review:
        preset = PRESETS[choices.preset]
        options, faults = FORM.read(preset, choices.rules)
        offers = DrawOffers(rules=FORM.fields(preset, choices.rules), decks=_deck_offers(around.files))
        review = Review(offers=offers, faults={f"rules.{name}": fault for name, fault in faults.items()})
        with review.checking("players"):
            check_players(choices.players)
        with review.checking("deck"):
            deck = _deck(choices.deck, around.files)
            try:
                check_deck(deck.cards, options, choices.players)
            except Refusal as refusal:
                at_fault = f"rules.{refusal.rule}" if refusal.rule in FORM.texts(options) else "deck"
                review.faults[at_fault] = FORM.in_words(refusal.message)
        if around.board_cm is None or "players" in review.faults:
            return review
        try:
            lengths_are_set = not choices.dealt or bool(choices.rules.get("scale", "").strip())
            proposal = suit_board(around.board_cm, choices.players, options, lengths_are_set)
            options, offers.ring, offers.layout = proposal.options, proposal.ring, proposal.text
        except Refusal as refusal:
            if options.territory_gap_cm is not None or not around.watched:  # or players draw them where they like
                at_fault = "rules.territory_gap_cm" if isinstance(options.territory_gap_cm, float) else "players"
                review.faults[at_fault] = FORM.in_words(refusal.message)
        if around.watched and not choices.dealt and choices.uses_spot:
            offers.spot_cm = _on_board(choices.spot_cm, around.board_cm) or propose_spot(around.board_cm, offers.ring)
        if not review.faults:
            seed, tags = around.seed if choices.dealt else None, tuple(deck.tags.items())
            plan = Plan(around.board_cm, deck.cards, options, tags, seed, choices.players, offers.spot_cm)
            doodles = tuple((name, doodle) for name, doodle in deck.doodles.items() if doodle != plain(name))
            with review.checking("players"):
                review.plan = REFEREE.open(replace(plan, bots=choices.bot_seats, doodles=doodles)).plan
        return review

    def with_file(self, choices: DrawChoices, kind: str, upload: Upload) -> DrawChoices:
        if kind == "deck":
            _read_deck(upload)
            return choices.model_copy(update={"deck": OWN_DECK})
        if kind == "rules":
            return choices.model_copy(update=_as_changes(read_rules(upload.content, upload.name)))
        return super().with_file(choices, kind, upload)

    def printout(self, choices: DrawChoices, around: Surroundings, paper: str) -> bytes:
        # These are slow to import.
        from calibration.marker_sheet import Paper
        from cards.draw.printing import print_deck

        options, faults = FORM.read(PRESETS[choices.preset], choices.rules)
        if faults:
            raise RequestError("Mend the house rules first, since the cards are printed to them.")
        return print_deck(_deck(choices.deck, around.files), options, Paper(paper)).pdf

    def from_version_1(self, choices: Mapping[str, Any], files: Mapping[str, Upload]) -> DrawChoices:
        """Its `deck` was a deck of playing cards, and its one deck of Draw! cards was the standard one."""
        declined_spot = choices.get("dealt") is False and not choices.get("spot_cm")
        now = {"deck": OWN_DECK if "deck" in files else "standard", "uses_spot": not declined_spot}
        return super().from_version_1({**choices, **now}, files)

    def of_game(self, record: Record) -> DrawChoices:
        return DrawChoices(players=record.plan.players or 2)


def _as_changes(options: Options) -> dict[str, Any]:
    """To whichever preset is nearest."""
    changes = {name: FORM.changes(preset, options) for name, preset in PRESETS.items()}
    nearest = min(changes, key=lambda name: (len(changes[name]), name != DEFAULT_PRESET))
    return {"preset": nearest, "rules": changes[nearest]}


def _on_board(spot_cm: BoxCm | None, board_cm: tuple[float, float]) -> BoxCm | None:
    left, top, right, bottom = spot_cm or (0, 0, 0, 0)
    return spot_cm if 0 <= left < right <= board_cm[0] and 0 <= top < bottom <= board_cm[1] else None


_included_deck = lru_cache(load_deck)


@lru_cache(2)
def _read_deck(upload: Upload) -> Deck:
    return read_deck(upload.content, upload.name)


def _deck(id: str, files: Mapping[str, Upload]) -> Deck:
    if id == OWN_DECK and "deck" in files:
        return _read_deck(files["deck"])
    if id not in DECKS:
        raise RequestError("Choose a deck.")
    return _included_deck(id)


def _deck_offers(files: Mapping[str, Upload]) -> list[DeckOffer]:
    offers = []
    for id in [*DECKS, OWN_DECK]:
        try:
            deck = _deck(id, files)
        except USER_ERRORS:
            continue
        about = f"From {files['deck'].name}" if id == OWN_DECK else deck.about
        offers.append(DeckOffer(id=id, name=deck.name, about=about, cards=sum(card.copies for card in deck.cards)))
    return offers


SETUP = DrawSetup()
