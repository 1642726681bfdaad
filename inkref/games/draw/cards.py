"""Which card is being played: one laid in the spot, or failing that a guess from the label."""

from dataclasses import replace

from engine.draw.cards import Card, Kind
from engine.draw.state import State
from inkref.games.draw.claims import NOTHING, Claim, asking, hinting, making
from inkref.games.draw.labels import LINE_SLACK_CM, Parted
from inkref.games.draw.notes import Call, CardDropped, CardLeft, CardShown, SpotEmptied
from inkref.games.draw.patches import SPECK_CM, Patch
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import Sight, ink_of
from inkref.referee.calls import Choice

MOST_GUESSES = 4


def read_spot(scene: Scene) -> Claim:
    record, name = scene.record, scene.sight.card
    state = record.state
    if not scene.watched or not state.real_cards:
        return NOTHING
    if name is None:
        return misplaced(scene.sight) if record.spot_emptied else making(SpotEmptied())
    card = state.setup.cards.get(name)
    if card is None:
        return hinting(f"{name} is not in play under these rules. Take another card.")
    # A card that glare hid for a moment has not been played twice.
    again = record.spot_emptied and _copies_left(state, card) > sum(held.card == name for held in record.held)
    if name == record.spot and not again:
        return misplaced(scene.sight)
    may_be_undrawn = card.kind is Kind.MODIFIER or (card.kind is Kind.OBJECT and not state.turn.played)
    begun = scene.inked_by(record.seat) or scene.sight.busy
    rival = may_be_undrawn and bool(record.cards_held(record.seat, card.kind)) and not begun
    return making(shown(scene, CardShown(name, in_spot=True, rival=rival)), otherwise=not_played(name))


def not_played(card: str) -> Choice[Call]:
    return Choice("left", "That card is not being played", (CardLeft(card),))


def misplaced(sight: Sight) -> Claim:
    """Why a card that lies face up is not being played."""
    if len(sight.cards) > 1:
        return hinting("Several cards are showing. Leave only the one that is being played.")
    return hinting("A card that lies outside the card spot is not played.") if sight.elsewhere else NOTHING


def ask_between_rivals(scene: Scene, patch: Patch) -> Claim:
    """Two cards and one drawing: the player changed their mind, or the next one is impatient."""
    record = scene.record
    cards = record.cards_held(record.seat, Kind.OBJECT)
    if not any(held.rival and held.card in cards[1:] for held in record.held):
        return NOTHING
    choices = []
    for name in dict.fromkeys(cards):
        calls: list[Call] = [*(CardDropped(each) for each in cards), CardShown(name, record.seat)]
        calls += [CardShown(cards[-1], record.next_seat)] if name != cards[-1] else []
        choices.append(Choice(f"card:{name}", name, tuple(calls)))
    return asking("card", f"Which card did {record.name(record.seat)} draw?", choices, patch=patch, seat=record.seat)


def shown(scene: Scene, card: CardShown) -> CardShown:
    """A modifier's card carries the scraps of ink that were there before it, so that they are not taken for its own."""
    record = scene.record
    if record.state.setup.cards[card.card].kind is not Kind.MODIFIER:
        return card
    seats = (record.seat, record.next_seat) if card.seat is None else (card.seat,)
    zones = [each.outline.shape.convex_hull.buffer(SPECK_CM) for seat in seats for each in record.state.objects(seat)]
    scraps = [it for zone in zones for it in scene.sight.scraps(zone, record.accounted())]
    return replace(card, scraps=ink_of(scraps)) if scraps else card


def guesses(state: State, parted: Parted) -> list[Card]:
    """The real cards that the label could stand for, the likeliest first. A dealt hand is secret, so has none."""
    if parted.power is None or parted.range_cm is None or not state.real_cards:
        return []
    line_cm = parted.range_cm
    cards = [card for card in state.setup.cards.values() if card.kind is Kind.OBJECT and _copies_left(state, card)]
    cards = [card for card in cards if not card.budget]
    fitting = [card for card in cards if card.power == parted.power and abs(card.range_cm - line_cm) < LINE_SLACK_CM]
    return sorted(fitting, key=lambda card: abs(card.range_cm - line_cm))[:MOST_GUESSES]


def _copies_left(state: State, card: Card) -> int:
    return max(card.copies - state.discards.count(card.name), 0)
