"""What people can tap in Creature Battles: any move of the engine's, and the taps here."""

from dataclasses import dataclass, replace
from typing import Literal

from engine.creatures import moves
from engine.creatures.cards import PARTS, Part, Shown, parse_card
from engine.step import check_seat
from inkref.errors import RequestError
from inkref.games.creatures import notes
from inkref.games.creatures.battles import spending
from inkref.games.creatures.building import backs_of, parts_of
from inkref.games.creatures.fighters import fighters
from inkref.games.creatures.notes import Call, SetAreas
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Sight, on_show
from inkref.referee.names import Renamed


@dataclass(frozen=True)
class NameCard:
    """Says what a card really is, in the battle on show or in the last one, which is then settled again."""

    seat: int
    part: Part
    card: str
    battle: int | None = None  # its number; None is the one on show, or else the last
    allow: tuple[str, ...] = ()
    kind: Literal["name_card"] = "name_card"


@dataclass(frozen=True)
class SetVictories:
    victories: tuple[int, ...]  # by seat
    kind: Literal["set_victories"] = "set_victories"


Tap = moves.Move | NameCard | SetVictories | Renamed | SetAreas


def tapped(record: Record, sight: Sight | None, tap: Tap, seat: int | None) -> tuple[Call, ...]:
    if seat is not None:
        tap = _as_seat(record, tap, seat)
    match tap:
        case Renamed():
            return (replace(tap, name=" ".join(tap.name.split())),)
        case NameCard():
            return (_name(record, sight, replace(tap, card=parse_card(tap.card))),)
        case SetVictories():
            return _victories(record, tap.victories)
        case moves.PlayPart() if record.state.real_cards:
            return (replace(tap, card=None),)  # a face-down card stays out of the log
        case moves.Battle(shown=(first, second)):
            cards = _parsed(first), _parsed(second)
            shown = on_show(record, sight) if sight else {}
            ours = set(shown) in ({tap.seat, tap.opponent}, {record.spot_zone})
            return (replace(tap, shown=cards), *([spending(shown, *cards[0], *cards[1])] if ours else []))
        case moves.ShowWrongSuit():
            return (replace(tap, card=parse_card(tap.card)), *_ignoring(record, sight, tap.seat, tap.part))
        case moves.CorrectPart(present=False):
            return (tap, *_ignoring(record, sight, tap.owner, tap.part))
        case _:
            return (tap,)


def _as_seat(record: Record, tap: Tap, seat: int) -> Tap:
    if not record.state.setup.follow_turns:  # the moves that are listed then are anybody's
        if isinstance(tap, moves.PlayPart) and tap.seat is None:
            tap = replace(tap, seat=seat)
        elif isinstance(tap, moves.Battle) and tap.opponent == seat:
            tap = replace(tap, seat=seat, opponent=tap.seat, shown=tap.shown and (tap.shown[1], tap.shown[0]))
    if getattr(tap, "seat", None) != seat or getattr(tap, "allow", ()) or isinstance(tap, NameCard):
        raise RequestError("A seat makes only its own moves. Corrections and overrulings are for the table's screen.")
    return tap


def _parsed(creature: Shown) -> Shown:
    head, body, feet = map(parse_card, creature)
    return head, body, feet


def _name(record: Record, sight: Sight | None, tap: NameCard) -> Call:
    shown = on_show(record, sight) if sight else {}
    if tap.battle == record.battles or (tap.battle is None and not shown):
        return notes.Resettled(tap.seat, tap.part, tap.card, tap.allow)
    if sight is None or not shown or tap.battle not in (None, record.battles + 1):
        raise RequestError("That battle can no longer be corrected. Undo, or correct the victories.")
    for fighter in fighters(record, sight, shown):
        if fighter.seat == tap.seat:
            return notes.Named(tap.seat, tap.card, fighter.orders[0][PARTS.index(tap.part)].at)
    raise RequestError("That player is not known to be in the battle on the table. Settle that battle first.")


def _victories(record: Record, victories: tuple[int, ...]) -> tuple[Call, ...]:
    """The highest goes last, since it may end the game."""
    if len(victories) != len(record.names):
        raise RequestError(f"Give the victories of all {len(record.names)} players.")
    if victories.count(record.state.setup.options.victories) > 1:
        raise RequestError("Only one player can have won the game.")
    changed = [seat for seat, count in enumerate(victories) if count != record.state.victories[seat]]
    if not changed:
        raise RequestError("Nothing was changed.")
    return tuple(moves.CorrectVictories(seat, victories[seat]) for seat in sorted(changed, key=victories.__getitem__))


def _ignoring(record: Record, sight: Sight | None, seat: int, part: Part) -> tuple[Call, ...]:
    """The camera must not put back a part that the table has just taken away."""
    check_seat(seat, record.names)
    backs = sight and backs_of(record, sight, seat)
    seen = parts_of(record, sight, record.areas[seat], backs) if sight and backs else None
    return (notes.Piles((*record.piles, seen[part].at)),) if seen and part in seen else ()
