"""What each call does to the record, and what is said aloud."""

import math
from dataclasses import replace

import shapely

from engine.draw import events, moves
from engine.draw.cards import Kind
from engine.draw.game import play, start
from engine.draw.hands import look_up
from engine.draw.narrate import narrate
from engine.draw.ring import MOST_PLAYERS
from engine.draw.state import Setup, State, territory_id
from engine.draw.words import owned, sentence, thing
from engine.errors import Refusal
from engine.reach import Outline
from engine.step import check_seat, put
from inkref.games.draw import announce, notes
from inkref.games.draw.line_calls import line_call
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Open, Record
from inkref.games.draw.sight import Trace
from inkref.referee.dealing import DealtAfresh, nth_seed, reshuffled
from inkref.referee.names import Renamed, check_names

Entered = tuple[Record, tuple[str, ...]]

BEYOND_CM = 20.0  # a finger may stray this far past the board's edge
MOST_OUTLINE_CM = 100_000.0  # a board covered in small writing has less


def enter(record: Record, call: Call) -> Entered:
    check_outlines(record, call)
    match call:
        case notes.Seated(seats):
            return _seat(record, seats)
        case notes.Begun(any_gap):
            return _begin(record, any_gap)
        case Renamed(seat, name):
            return _rename(record, seat, name)
        case notes.PenTaken(seat, pen):
            return _take_pen(record, seat, pen)
        case notes.CardShown():
            return _hold(record, call)
        case notes.CardDropped(card, quietly):
            return _spent(record, card), () if quietly else (f"The {thing(card)} card is taken back.",)
        case notes.CardLeft(card):
            return replace(record, spot=card, spot_emptied=False), ()
        case notes.SpotEmptied():
            return replace(record, spot_emptied=True), ()
        case notes.Labelled(ink):
            label = Trace(ink.shape) if ink else None
            return replace(record, open=replace(record.open, label=label) if record.open else None), ()
        case notes.SetAside(ink, doodle):
            said = ("That ink is no part of the game.",) if doodle else ()
            pieces = _pieces(ink)
            unseated = record.unseated + pieces if doodle and record.game is None else record.unseated
            return replace(record, aside=record.aside + pieces, unseated=unseated), said
        case notes.Tidied(gone, left):
            kept = tuple(trace for place, trace in enumerate(record.aside) if place not in gone)
            return replace(record, aside=kept + _pieces(left)), ()
        case notes.Wiped(target, by_accident):
            record = _untraced(record, record.state.drawing(target).id, leftovers=True)
            return replace(record, wiped={**record.wiped, target: not by_accident}), ()
        case notes.Traced(target, ink):
            return _trace(record, target, ink)
        case notes.Measured():
            return _measure(record, call)
        case notes.Reopened():
            return _reopen(record)
        case DealtAfresh(nth):
            game = record.game and reshuffled(record.game, nth)
            return replace(record, game=game, deal=nth, last_turn=None), ("The pile is shuffled.",) if game else ()
        case _:
            return _move(record, call)


def check_outlines(record: Record, holder: object) -> None:
    """Refuses an outline that could not be a drawing on this board, before any work is done on it."""
    width_cm, height_cm = record.plan.board_cm
    around = shapely.box(-BEYOND_CM, -BEYOND_CM, width_cm + BEYOND_CM, height_cm + BEYOND_CM)
    for value in vars(holder).values():
        for seat in value if isinstance(holder, notes.Seated) and isinstance(value, tuple) else ():
            check_outlines(record, seat)
        for shape in (value.shape, value.surely, value.possibly) if isinstance(value, Outline) else ():
            if not shape.area or not around.contains(shape.envelope):
                raise Refusal("D5", "That outline is empty, or off the board. Draw it round the ink.")
            if shape.length > MOST_OUTLINE_CM:
                raise Refusal("D3", "That outline is too intricate to be one drawing. Draw it round less ink.")


def _move(before: Record, move: moves.Move) -> Entered:
    state, happened = play(before.state, move)
    record = replace(before, game=state, last_turn=None)
    for card in _cards_in(move):
        record = _spent(record, card)
    if isinstance(move, moves.PlayObject | moves.MoveObject | moves.PlayModifier):
        record = _closed(record)
    for event in happened:
        record = _follow(record, event, move, before.state)
    if isinstance(move, moves.EndTurn | moves.Erase) and any(isinstance(it, events.TurnBegan) for it in happened):
        record = replace(record, last_turn=replace(before, last_turn=None))
    call = line_call(before.last_call, before.state, happened, dict(getattr(move, "ruler_cm", ())))
    if call and call is not before.last_call:
        closest = min(call, before.closest_call or call, key=lambda each: each.spare_cm)
        record = replace(record, last_call=call, closest_call=closest)
    return record, announce.of_move(before, record, move, happened)


def _follow(record: Record, event: events.Event, move: moves.Move, before: State) -> Record:
    """Keeps the ink in step with what happened in the game."""
    if isinstance(event, events.Changed) and getattr(move, "outline", None):
        rulers = tuple(it for it in record.rulers if event.drawing.id not in (it.attacker, it.target))
        record = replace(record, rulers=rulers)
    match event:
        case events.Drawn(drawing):
            record = replace(record, held_at_drawing=record.held)
            return replace(_traced(record, drawing.id, drawing.outline), open=Open(drawing.id, move.allow))
        case events.Changed(drawing, "moved"):
            record = _traced(_untraced(record, drawing.id, leftovers=True), drawing.id, drawing.outline)
            return replace(record, open=Open(drawing.id, move.allow, moved_from=before))
        case events.Changed(drawing, "removed"):
            return _untraced(_closed(record, drawing.id), drawing.id, leftovers=True)
        case events.Erased(drawing):
            record = _closed(record, drawing.id)
            gone = _untraced(record, drawing.id, leftovers=True)
            unwiped = [each for each in record.dead if each[0] in record.to_wipe]
            return replace(gone, dead=(*unwiped, (drawing, gone.aside[len(record.aside) :])))
        case events.Changed(drawing) if getattr(move, "outline", None):
            record = _traced(record, drawing.id, drawing.outline)
            if record.open and record.open.id == drawing.id:
                return replace(record, open=replace(record.open, allowed=(*record.open.allowed, *move.allow)))
        case events.Changed(drawing) if isinstance(move, moves.Correct) and move.owner is not None:
            return _closed(record, drawing.id)
        case events.Attacked() if record.open:
            return replace(record, open=replace(record.open, finished=True))
        case events.Modified(drawing):
            return replace(record, touched=drawing.id)
        case events.TurnBegan(seat):
            held = tuple(each for each in record.held if each.seat in (None, seat))
            held = tuple(each for each in held if not record.state.setup.cards[each.card].instant)
            return replace(_closed(record), held=held, borrowed=None, wiped=dict.fromkeys(record.wiped, False))
    return record


def _cards_in(move: moves.Move) -> tuple[str, ...]:
    card = getattr(move, "card", None) if not isinstance(move, moves.Correct) else None
    return (card,) if isinstance(card, str) else getattr(move, "instants", ())


def _spent(record: Record, card: str) -> Record:
    place = next((place for place, held in enumerate(record.held) if held.card == card), None)
    return record if place is None else replace(record, held=record.held[:place] + record.held[place + 1 :])


def _closed(record: Record, only: str | None = None) -> Record:
    if record.open is None or only not in (None, record.open.id):
        return record
    label = _pieces(record.open.label)
    return replace(record, open=None, aside=record.aside + label)


def _traced(record: Record, id: str, ink: Outline) -> Record:
    record = _untraced(record, id)
    if any(drawing.id == id and record.is_bot(drawing.owner) for drawing in record.state.drawings):
        return record
    return replace(record, traces={**record.traces, id: Trace(ink.shape)}, touched=id)


def _untraced(record: Record, id: str, leftovers: bool = False) -> Record:
    """With `leftovers`, its ink is set aside until it is seen to be gone."""
    return replace(
        record,
        traces={other: trace for other, trace in record.traces.items() if other != id},
        wiped={other: open_yet for other, open_yet in record.wiped.items() if other != id},
        aside=record.aside + _pieces(record.traces.get(id) if leftovers else None),
    )


def _pieces(ink: Outline | Trace | None) -> tuple[Trace, ...]:
    return tuple(Trace(part) for part in shapely.get_parts(ink.shape) if not part.is_empty) if ink else ()


def _trace(record: Record, target: str, ink: Outline | None) -> Entered:
    name = owned(record.state, record.state.drawing(target))
    if ink is None:
        said = (sentence(f"{name} stays in the game where it was"),) if target in record.wiped else ()
        return _untraced(record, target), said
    return _traced(record, target, ink), (sentence(f"{name} is back"),) if target in record.wiped else ()


def _seat(record: Record, seats: tuple[notes.Seat, ...]) -> Entered:
    if record.game:
        raise Refusal("D1", "The game has begun, so the seats are settled.")
    if len(seats) > MOST_PLAYERS:
        raise Refusal("D1", f"Draw! seats up to {MOST_PLAYERS} players.")
    check_names([seat.name for seat in seats], "D1")
    said = [f"{seat.name} has a territory." for seat in seats if not among(seat, record.seats)]
    said += [f"{seat.name}'s territory is gone." for seat in record.seats if not among(seat, seats)]
    return replace(record, seats=seats), tuple(said)


def among(seat: notes.Seat, seats: tuple[notes.Seat, ...]) -> bool:
    middle = seat.territory.shape.envelope.centroid
    return any(other.territory.shape.envelope.contains(middle) for other in seats)


def _begin(record: Record, any_gap: bool) -> Entered:
    if record.game:
        raise Refusal("D1", "The game has already begun.")
    plan, seats = record.plan, record.seats
    names, territories = tuple(seat.name for seat in seats), tuple(seat.territory for seat in seats)
    options = replace(plan.options, territory_gap_cm=None) if any_gap else plan.options
    seed = nth_seed(plan.seed, record.deal)
    state = start(Setup(names, plan.board_cm, territories, plan.deck, options, seed, plan.rules_version)).state
    traces = {territory_id(place): Trace(seat.territory.shape) for place, seat in enumerate(seats) if seat.pens}
    said = sentence(f"The game begins. The order is {', '.join(names)}"), narrate(state, events.TurnBegan(0, 1))
    return replace(record, game=state, traces=traces), said


def _rename(record: Record, seat: int, name: str) -> Entered:
    check_seat(seat, tuple(each.name for each in record.seats))
    seats = put(record.seats, seat, replace(record.seats[seat], name=name))
    names = tuple(each.name for each in seats)
    check_names(names, "D1")
    game = record.game and replace(record.game, setup=replace(record.game.setup, names=names))
    return replace(record, seats=seats, game=game, last_turn=None), (sentence(f"{record.name(seat)} is now {name}"),)


def _take_pen(record: Record, seat: int, pen: str) -> Entered:
    check_seat(seat, record.state.setup.names)
    if any(pen in record.seats[other].pens for other in record.state.seats_in):
        return replace(record, borrowed=pen), (f"{record.name(seat)} borrows the {pen} pen for this turn.",)
    seats = put(record.seats, seat, replace(record.seats[seat], pens=(*record.seats[seat].pens, pen)))
    return replace(record, seats=seats), (f"{record.name(seat)} draws in {pen} from now on.",)


def _hold(record: Record, shown: notes.CardShown) -> Entered:
    """In set-up, only the last card that was shown is held."""
    card = record.plan.cards.get(shown.card) or look_up(record.state, shown.card)
    if shown.seat is not None:
        check_seat(shown.seat, record.state.setup.names)
    if shown.in_spot:
        record = replace(record, spot=card.name, spot_emptied=False)
    held = (*record.held, shown) if record.game else (shown,)
    for_next = record.game and record.game.turn.played and card.kind is Kind.OBJECT and shown.seat is None
    whose = f"{record.name(record.next_seat)}'s" if for_next else "The"
    said = [f"{whose} card is the {thing(card.name)}"]
    if shown.wild:
        said = [f"the wild card is {' '.join(shown.wild.name.split())}"]
    if size_cm := shown.wild.size_cm if shown.wild else 0 if card.budget else card.size_cm:
        said[0] += f", up to {size_cm:g} cm across"
    before, record = record, replace(record, held=held)
    if card.kind is Kind.ATTACK and (now := announce.open_attacks(record)) != announce.open_attacks(before) and now:
        said.append(now)
    return record, tuple(map(sentence, said))


def _measure(record: Record, measured: notes.Measured) -> Entered:
    state, pair = record.state, {measured.attacker, measured.target}
    if state.fight or state.outcome:
        raise Refusal("D9", "That attack has been made. Undo it first, and then measure.")
    if len(pair) < 2 or state.drawing(measured.attacker).territory:
        raise Refusal("D9", "Measure from an object to another drawing.")
    if not 0 <= (measured.cm or 0) <= math.hypot(*record.plan.board_cm):
        raise Refusal("D9", "That distance does not fit on the board. Measure it again, in centimetres.")
    rulers = (*(it for it in record.rulers if {it.attacker, it.target} != pair), measured)
    record = replace(record, rulers=rulers)
    return record, tuple(filter(None, (announce.of_ruler(record, measured), announce.open_attacks(record))))


def _reopen(record: Record) -> Entered:
    if record.last_turn is None:
        raise Refusal("D2", "Too much has happened since the last turn. Undo instead.")
    now = record
    record = replace(record.last_turn, seats=now.seats, held=now.held, spot=now.spot, spot_emptied=now.spot_emptied)
    return record, (f"It is still {record.name(record.seat)}'s turn.",)
