"""Follows the face-down cards from which creatures are built.

A card that has gone is in its owner's hand for a look, so the camera takes no part away. It changes a creature only
when it sees more cards there than the record has, and then the whole creature becomes what it sees.
"""

from itertools import combinations

from engine.creatures.cards import PARTS, Part
from engine.creatures.layout import Layout, part_at_angle
from engine.creatures.moves import CorrectPart, PlayPart
from inkref.games.creatures import notes
from inkref.games.creatures.areas import Area
from inkref.games.creatures.notes import Call
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight, cards_in, creature_in
from inkref.referee.calls import Choice, Question, Verdict

WIDEST_STEP = 1.15  # card heights from part to part, for a column in the middle of a long area
CLEARLY_NEARER = 0.25  # steps by which cards must be nearer to one choice of parts than to the next


def parts_of(record: Record, sight: Sight, area: Area, cards: tuple[Card, ...]) -> dict[Part, Card] | None:
    """The part that each of up to three cards is by the way it lies (C2). None if that is not plain."""
    if record.state.setup.options.layout is Layout.ANGLE:
        angled = {part: card for card in cards if (part := part_at_angle(card.degrees - area.facing))}
        return angled if len(angled) == len(cards) else None
    if not sight.in_column(cards, area):
        return None
    column = sorted(cards, key=lambda card: -sight.offset_px(card.at, area)[1])
    ends_px = [sight.offset_px(corner, area)[1] for corner in area.corners]

    def steps_off(parts: tuple[Part, ...]) -> float:
        steps = 0.0
        for part, card in zip(parts, column, strict=True):
            step_px = min((max(ends_px) - min(ends_px)) / len(PARTS), WIDEST_STEP * card.height_px)
            steps += abs(sight.offset_px(card.at, area)[1] / step_px - (1 - PARTS.index(part)))
        return steps

    best, *others = sorted(combinations(PARTS, len(cards)), key=steps_off)
    if others and steps_off(others[0]) - steps_off(best) < CLEARLY_NEARER:
        return None
    return dict(zip(best, column, strict=True))


def backs_of(record: Record, sight: Sight, seat: int) -> tuple[Card, ...] | None:
    return creature_in(record, sight, seat, tuple(card for card in cards_in(record, sight, seat) if not card.face_up))


def follow(record: Record, sight: Sight, seat: int) -> Verdict[Call]:
    if record.spent[seat]:
        return _after_battle(record, sight, seat)
    name, laid, backs = record.names[seat], record.parts(seat), backs_of(record, sight, seat)
    if backs is None:
        return Verdict(hints=(f"There are too many cards in {name}'s area. Move piles and hands out of it.",))
    if len(backs) <= len(laid):
        return Verdict()
    seen = parts_of(record, sight, record.areas[seat], backs)
    if seen is None:
        return Verdict(hints=(f"It is not clear which parts {name} has. {_how_to_lay(record)}",))
    calls: list[Call] = [CorrectPart(seat, part, False) for part in laid if part not in seen]
    calls += [PlayPart(None, seat, part) for part in PARTS if part in seen and part not in laid]
    new = [card for part, card in seen.items() if part not in laid]
    if strange := [card.at for card in new if card.strange]:
        choices: tuple[Choice[Call], ...] = (
            Choice("count", "Yes, count it", tuple(calls)),
            Choice("pile", "No, ignore it", (notes.Piles((*record.piles, *strange)),)),
        )
        text = f"Something in {name}'s area looks like a face-down card. Is it a part of the creature?"
        return Verdict(questions=(Question(f"strange-{seat}", text, choices, "strange"),))
    piles = notes.Piles(record.piles + tuple(card.at for card in new))
    return Verdict(tuple(calls), (Choice("pile", "It is a pile: ignore it", (piles,)),))


def _after_battle(record: Record, sight: Sight, seat: int) -> Verdict[Call]:
    cards, name = cards_in(record, sight, seat), record.names[seat]
    backs = sum(not card.face_up for card in cards)
    # One face may be the top of a pile of victories. Three cards may be the old creature, being turned down again.
    if len(cards) - backs <= 1 and (len(cards) < len(PARTS) or record.state.complete(seat)):
        return Verdict((notes.Cleared(seat),))
    if not backs or (backs < len(PARTS) and len(cards) <= len(PARTS)):
        return Verdict(hints=(f"Take the last battle's cards out of {name}'s area.",))
    piles = notes.Piles(record.piles + tuple(card.at for card in cards if card.face_up))
    yes: Choice[Call] = Choice("new", "Yes, it is new", (piles, notes.Cleared(seat)))
    text = f"Is that a new creature in {name}'s area? If not, take the last battle's cards away."
    return Verdict(questions=(Question(f"cleared-{seat}", text, (yes,), "cleared"),))


def _how_to_lay(record: Record) -> str:
    if record.state.setup.options.layout is Layout.ANGLE:
        return "Lay the head upright, the body sideways and the feet diagonally."
    return "Lay a column with the body in the middle of the area and the head beyond it."
