"""Notices cards that are turned over or taken away without making a battle that can be ruled on."""

from engine.creatures.cards import PARTS
from inkref.games.creatures import notes
from inkref.games.creatures.notes import Call
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight, cards_in, turned_over
from inkref.referee.calls import Choice, Question, Verdict

NOBODY = notes.Vanished(())


def vanished(record: Record, sight: Sight, battle_on_show: bool) -> notes.Vanished:
    """Two complete creatures with no back in view have probably battled. That is asked until it is answered."""
    if battle_on_show or len(turned_over(record, sight)) > 2:
        return NOBODY
    complete = [seat for seat in range(len(record.areas)) if record.state.complete(seat) and not record.spent[seat]]
    gone = [seat for seat in complete if not _shows_backs(cards_in(record, sight, seat))]
    known = record.vanished
    if known.seats and set(known.seats) <= set(gone if known.denied else complete):
        return known
    turned = [seat for seat in gone if cards_in(record, sight, seat)]
    return next((notes.Vanished(tuple(seats)) for seats in (turned, gone) if len(seats) >= 2), NOBODY)


def notice(record: Record, sight: Sight, shown: tuple[int, ...]) -> Verdict[Call]:
    """`shown` are the zones of the battle on show."""
    if len(turned_over(record, sight)) > 2:
        return Verdict(hints=("More than two creatures are face up. Turn down all but the two that battle.",))
    asked = () if record.vanished.denied else record.vanished.seats
    seats = [seat for seat in range(len(record.areas)) if seat not in (*shown, *asked) and not record.spent[seat]]
    showing = [seat for seat in seats if any(card.face_up for card in cards_in(record, sight, seat))]
    hints = [_face_up(record, sight, seat, len(showing) > 1) for seat in showing]
    if record.spot_zone not in shown:
        hints += [_out_of_view(record, sight, seat) for seat in seats if seat not in showing]
    return Verdict(questions=(_who_won(record, asked),) if asked else (), hints=tuple(filter(None, hints)))


def _shows_backs(cards: tuple[Card, ...]) -> bool:
    """Beside a face, a strange back is more likely a face that was not made out."""
    turning = any(card.face_up for card in cards)
    return any(not card.face_up and not (card.strange and turning) for card in cards)


def _who_won(record: Record, seats: tuple[int, ...]) -> Question[Call]:
    names = [record.names[seat] for seat in seats]
    text = (
        f"Did {', '.join(names[:-1])} and {names[-1]} battle? Some of the cards cannot be seen. "
        "Lay them face up, apart and out of any glare, or type the battle in"
    )
    choices: list[Choice[Call]] = []
    if len(seats) == 2:
        pair, text = (seats[0], seats[1]), f"{text}, or say who won"
        choices = [Choice(str(seat), f"{record.names[seat]} won", (notes.Reported(pair, seat),)) for seat in pair]
        choices.append(Choice("tie", "It was a tie", (notes.Reported(pair, None),)))
    choices.append(Choice("no-battle", "It is not a battle", (notes.Vanished(seats, denied=True),)))
    return Question(f"unseen-{'-'.join(map(str, seats))}", f"{text}.", tuple(choices), "unseen")


def _face_up(record: Record, sight: Sight, seat: int, others_too: bool) -> str | None:
    """A peek at one card needs no hint."""
    name, cards = record.names[seat], cards_in(record, sight, seat)
    if others_too and (record.state.complete(seat) or len(cards) >= len(PARTS)):
        whole = seat in turned_over(record, sight)
        return None if whole else f"For a battle, all three of {name}'s cards must be face up and in view."
    if others_too:
        return f"{name}'s creature is not complete, so it cannot battle. Turn its cards down, or tap a missed part."
    if seat in turned_over(record, sight):
        return f"{name}'s creature is face up. It battles when a second one is."
    if len(cards) > len(record.parts(seat)):
        return f"A card in {name}'s area is face up. Turn it down if it is a part, or move it out."
    return None


def _out_of_view(record: Record, sight: Sight, seat: int) -> str | None:
    """One card may be in its owner's hand for a look."""
    if len(record.parts(seat)) - len(cards_in(record, sight, seat)) < 2:
        return None
    return f"Some of {record.names[seat]}'s parts are out of view. Put them back, move the area, or tap them off."
