"""What people can tap in Draw!: any move of the engine's, and the taps here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from engine.draw import moves
from engine.draw.cards import Kind, Wild
from engine.draw.game import play
from engine.draw.hands import look_up
from engine.draw.wild import chosen
from engine.draw.words import thing
from engine.errors import Refusal
from engine.step import check_seat
from inkref.errors import RequestError
from inkref.games.draw import notes
from inkref.games.draw.beginning import first_objects, loose_ink
from inkref.games.draw.by_hand import Merge, MoveTo, Placing, Split, merged, moved, placed, split
from inkref.games.draw.cards import shown
from inkref.games.draw.enter import check_outlines
from inkref.games.draw.forecasts import forecasts
from inkref.games.draw.judge import judged
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Record
from inkref.games.draw.scene import Scene
from inkref.games.draw.seating import on_the_ring, with_bots
from inkref.games.draw.sight import Sight, Stroke, ink_of
from inkref.referee.names import Renamed


@dataclass(frozen=True)
class Begin:
    """With no territories drawn, `names` are seated on the proposed ring. Seats are numbered afresh by `order`."""

    names: tuple[str, ...] = ()
    order: tuple[int, ...] = ()
    any_gap: bool = False  # play on with territories nearer than `territory_gap_cm`
    kind: Literal["begin"] = "begin"


@dataclass(frozen=True)
class ChooseCard:
    """Says which card is being played; its ink follows, or is there already.

    On the table's screen, the next player's card ends this turn.
    """

    seat: int
    card: str
    wild: Wild | None = None  # a wild card's name and numbers, which may also be given later by choosing it again
    allow: tuple[str, ...] = ()
    kind: Literal["choose_card"] = "choose_card"


@dataclass(frozen=True)
class PutBack:
    """A card that was chosen or shown is not played after all."""

    seat: int
    card: str
    kind: Literal["put_back"] = "put_back"


@dataclass(frozen=True)
class Unseat:
    """Before the game: that circle is nobody's territory."""

    place: int
    kind: Literal["unseat"] = "unseat"


Tap = moves.Move | Begin | Unseat | Renamed | ChooseCard | PutBack | MoveTo | Merge | Split | notes.Measured


def tapped(record: Record, sight: Sight | None, tap: Tap, seat: int | None) -> Sequence[Call]:
    overrules = getattr(tap, "allow", ())
    if isinstance(tap, moves.Attack | moves.Erase):
        overrules = overrules or set(tap.ruler_cm) - set(record.ruler_cm(tap.seat, tap.target))
    if seat is not None and (getattr(tap, "seat", None) != seat or overrules):
        raise RequestError("A seat makes only its own moves. Corrections and overrulings are for the table's screen.")
    check_outlines(record, tap)
    match tap:
        case Begin():
            return _begin(record, sight, tap)
        case Renamed():
            return [replace(tap, name=" ".join(tap.name.split()))]
        case ChooseCard():
            return _choose(record, sight, tap, by_table=seat is None)
        case Unseat(place):
            return _unseat(record, place)
        case PutBack():
            return _put_back(record, tap)
        case MoveTo():
            return placed(record, sight, moved(record, tap))
        case Merge():
            return merged(record, tap)
        case Split():
            return split(record, tap)
        case moves.EndTurn() | moves.Attack() | moves.Defend() if record.is_bot(tap.seat):
            return [tap]
        case moves.Attack():
            return _end_turn(record, sight, _as_foretold(record, tap))
        case moves.EndTurn():
            return _end_turn(record, sight, tap)
        case moves.Defend(instants=()):
            return [replace(tap, instants=tuple(record.cards_held(tap.seat, Kind.DEFENCE)))]
        case moves.Correct():
            return placed(record, sight, replace(tap, in_full=True))
        case moves.RemoveObject():
            return [replace(tap, in_full=True)]
        case moves.PlayObject() | moves.AddInk() | moves.MoveObject() | moves.AddObject():
            return [*_changed_mind(record, tap), *placed(record, sight, tap)]
        case _:
            return [tap]


def _begin(record: Record, sight: Sight | None, tap: Begin) -> Sequence[Call]:
    seats, names = record.seats, [" ".join(name.split()) for name in tap.names]
    if names and not seats:
        seats = on_the_ring(record.plan, names)
    elif names and len(names) != len(seats):
        raise Refusal("D1", f"There are {len(seats)} territories and {len(names)} names. Give one name for each.")
    if tap.order and sorted(tap.order) != list(range(len(seats))):
        raise Refusal("D1", "The order of play must have every seat in it once.")
    seats = tuple(replace(seat, name=name) for seat, name in zip(seats, names, strict=True)) if names else seats
    ordered = tuple(seats[place] for place in tap.order or range(len(seats)))
    if record.plan.bots and not ordered:
        raise Refusal("D1", "Bots need someone to play against. Draw a territory, or give a name.")
    ordered = with_bots(record.plan, ordered)
    loose = _not_in_play(record, sight) if sight and record.seats else []
    return [notes.Seated(ordered), notes.Begun(tap.any_gap), *([notes.SetAside(ink_of(loose))] if loose else [])]


def _unseat(record: Record, place: int) -> Sequence[Call]:
    if not 0 <= place < len(record.seats):
        raise RequestError("There is no such territory.")
    rest = record.seats[:place] + record.seats[place + 1 :]
    return [notes.Seated(rest), notes.SetAside(record.seats[place].territory, doodle=True)]


def _not_in_play(record: Record, sight: Sight) -> list[Stroke]:
    """Whatever else is on the board by now, such as a shopping list, unless it may be someone's first object."""
    drawn = [patch.box_cm for _, patch in first_objects(record, sight)] if record.plan.seed is None else []
    return [stroke for patch in loose_ink(record, sight) if patch.box_cm not in drawn for stroke in patch.strokes]


def _choose(record: Record, sight: Sight | None, tap: ChooseCard, by_table: bool) -> Sequence[Call]:
    state = record.state
    check_seat(tap.seat, state.setup.names)
    card = look_up(state, tap.card)
    if state.outcome:
        raise Refusal("D11", "The game is over.")
    calls: list[Call] = []
    if tap.seat != state.to_move:
        if not by_table or tap.seat != record.next_seat or card.instant or state.fight:
            raise Refusal("D2", f"It is {record.name(record.seat)}'s turn.")
        calls += _end_turn(record, sight, end := moves.EndTurn(record.seat, allow=tap.allow))
        state = play(state, end).state
    elif card.kind is Kind.OBJECT and state.turn.played:
        raise Refusal("D2", "You have had your play this turn. Attack, end your turn, or undo.")
    elif not card.instant:
        calls += [notes.CardDropped(held, held == card.name) for held in record.cards_held(tap.seat, card.kind)]
    if tap.wild:
        chosen(card, tap.wild, state.setup.options.scale)
    ready = record.cards_held(tap.seat, card.kind).count(card.name) if card.instant else 0
    if not state.real_cards and state.hands[tap.seat].count(card.name) <= ready:
        raise Refusal("D2", f"{card.name} is not in your hand.")
    if card.kind is Kind.MODIFIER and not state.objects(tap.seat):
        raise Refusal("D6", "A modifier goes on one of your own objects, and you have none.")
    scene = Scene(record, sight or Sight(), watched=sight is not None)
    return calls if state.outcome else [*calls, shown(scene, notes.CardShown(card.name, tap.seat, wild=tap.wild))]


def _put_back(record: Record, tap: PutBack) -> Sequence[Call]:
    whose = (None, tap.seat) if tap.seat == record.state.to_move else (tap.seat,)
    if not any(held.card == tap.card and held.seat in whose for held in record.held):
        raise RequestError("That card is not waiting to be played.")
    return [notes.CardDropped(tap.card)]


def _changed_mind(record: Record, move: Placing) -> list[Call]:
    """A chosen card that is not the one placed goes back, or it would be waiting for the rest of the game."""
    if not isinstance(move, moves.PlayObject | moves.MoveObject):
        return []
    waiting = [held.card for held in record.held if held.seat == move.seat]
    objects = [name for name in waiting if record.plan.cards[name].kind is Kind.OBJECT]
    return [notes.CardDropped(name) for name in objects if name != getattr(move, "card", None)]


def _as_foretold(record: Record, tap: moves.Attack) -> moves.Attack:
    """What the tap leaves open is as the forecast had it: the attackers, the chosen instants and any ruler."""
    foretold = next((each for each in forecasts(record) if each.target == tap.target and each.wins is not None), None)
    if tap.attackers is None and not tap.ruler_cm and foretold and foretold.attack:
        tap = replace(tap, attackers=foretold.attack.attackers)
    ruler_cm = dict(record.ruler_cm(tap.seat, tap.target)) | dict(tap.ruler_cm)
    instants = tap.instants or tuple(record.cards_held(tap.seat, Kind.ATTACK))
    return replace(tap, instants=instants, ruler_cm=tuple(ruler_cm.items()))


def _end_turn(record: Record, sight: Sight | None, move: moves.EndTurn | moves.Attack) -> Sequence[Call]:
    """A turn does not end over ink or a card that is still waiting, unless the table allows it."""
    state = record.state
    if move.seat != record.seat or state.fight or state.outcome:
        return [move]
    claim = judged(record, sight)
    if claim.attack and isinstance(move, moves.EndTurn):
        return [claim.attack]
    waiting = [] if state.turn.played else record.cards_held(move.seat, Kind.OBJECT)
    waiting += record.cards_held(move.seat, Kind.MODIFIER)
    if "D2" not in move.allow and claim.unfinished:
        matter = next(iter([*(question.text for question in claim.questions), *claim.hints]), "")
        raise Refusal("D2", f"This turn is not settled yet. {matter}", can_allow=True)
    if "D2" not in move.allow and waiting:
        message = f"The {thing(waiting[0])} is not on the board yet. Draw it and step back, or place it by hand."
        raise Refusal("D2", message, can_allow=True)
    return [*(notes.CardDropped(card) for card in waiting), move]
