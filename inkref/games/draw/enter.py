"""What each call does to the record, and what is said aloud."""

from dataclasses import replace

import shapely

from engine.draw import events, moves
from engine.draw.cards import Kind
from engine.draw.game import play, start
from engine.draw.hands import look_up
from engine.draw.narrate import narrate
from engine.draw.ring import MOST_PLAYERS
from engine.draw.shots import prospects
from engine.draw.state import Setup, State, territory_id
from engine.draw.words import owned, sentence, thing
from engine.errors import Refusal
from engine.reach import Call as Range
from engine.reach import Outline
from engine.step import check_seat, put
from inkref.games.draw import notes
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Open, Record
from inkref.games.draw.sight import Trace
from inkref.referee.dealing import DealtAfresh, nth_seed, reshuffled
from inkref.referee.names import Renamed, check_names

Entered = tuple[Record, tuple[str, ...]]

BEYOND_CM = 20.0  # a finger may stray this far past the board's edge
MOST_OUTLINE_CM = 100_000.0  # a board covered in small writing has less
_PLAYS = moves.PlayObject | moves.AddInk | moves.PlayModifier | moves.MoveObject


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
        case notes.CardDropped(card):
            return _spent(record, card), (f"The {thing(card)} card is taken back.",)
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


def targets(state: State) -> str | None:
    """What the player could erase now, said before the eraser moves."""
    if state.turn.round == 1 or state.outcome:
        return None
    found = prospects(state, state.turn.seat)
    sure, open_ones = [], []
    for each in found:
        name = owned(state, state.drawing(each.target))
        if each.wins:
            clear = sum(state.drawing(shot.attacker).power for shot in each.shots if shot.call is Range.IN_RANGE)
            sure.append(name if clear > each.defence else f"{name} (a close call)")
        elif each.wins is None:
            open_ones.append(name)
    verb = "can beat" if state.setup.options.attacks_are_declared else "can erase"
    text = f"{state.setup.names[state.turn.seat]} {verb} {_either(sure)}." if sure else ""
    if open_ones:
        text += f" Use a ruler for {' and '.join(open_ones)}."
    return text.strip() or ("Nothing in reach can be beaten." if found else "Nothing is in reach.")


def _either(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else names[0]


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
    # With real cards, the engine's count of cards taken and discarded is only its own bookkeeping.
    unsaid = (events.CardsTaken, events.Discarded) if state.real_cards else (events.CardsTaken,)
    said = [narrate(state, event) for event in happened if not isinstance(event, unsaid)]
    if isinstance(move, moves.Discard) and state.real_cards:
        said = [narrate(state, event) for event in happened]
    if isinstance(move, _PLAYS | moves.Correct) and (reach := targets(state)):
        news = isinstance(move, moves.PlayObject | moves.PlayModifier | moves.MoveObject)
        said += [reach] if news or reach != targets(before.state) else []
    return record, tuple(said)


def _follow(record: Record, event: events.Event, move: moves.Move, before: State) -> Record:
    """Keeps the ink in step with what happened in the game."""
    match event:
        case events.Drawn(drawing):
            record = replace(record, held_at_drawing=record.held)
            return replace(_traced(record, drawing.id, drawing.outline), open=Open(drawing.id, move.allow))
        case events.Changed(drawing, "moved"):
            record = _traced(_untraced(record, drawing.id, leftovers=True), drawing.id, drawing.outline)
            return replace(record, open=Open(drawing.id, move.allow, moved_from=before))
        case events.Changed(drawing, "removed") | events.Erased(drawing):
            return _untraced(_closed(record, drawing.id), drawing.id, leftovers=True)
        case events.Changed(drawing) if getattr(move, "outline", None):
            record = _traced(record, drawing.id, drawing.outline)
            if record.open and record.open.id == drawing.id:
                return replace(record, open=replace(record.open, allowed=(*record.open.allowed, *move.allow)))
        case events.Changed(drawing) if isinstance(move, moves.Correct) and move.owner is not None:
            return _closed(record, drawing.id)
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
    said = f"The game begins. The order is {', '.join(names)}.", narrate(state, events.TurnBegan(0, 1))
    return replace(record, game=state, traces=traces), said


def _rename(record: Record, seat: int, name: str) -> Entered:
    check_seat(seat, tuple(each.name for each in record.seats))
    seats = put(record.seats, seat, replace(record.seats[seat], name=name))
    names = tuple(each.name for each in seats)
    check_names(names, "D1")
    game = record.game and replace(record.game, setup=replace(record.game.setup, names=names))
    return replace(record, seats=seats, game=game, last_turn=None), (f"{record.name(seat)} is now {name}.",)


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
    room = f" It may be {card.size_cm:g} cm across." if card.size_cm else ""
    held = (*record.held, shown) if record.game else (shown,)
    for_next = record.game and record.game.turn.played and card.kind is Kind.OBJECT and shown.seat is None
    whose = f"{record.name(record.next_seat)}'s" if for_next else "The"
    return replace(record, held=held), (f"{whose} card is the {thing(card.name)}.{room}",)


def _reopen(record: Record) -> Entered:
    if record.last_turn is None:
        raise Refusal("D2", "Too much has happened since the last turn. Undo instead.")
    now = record
    record = replace(record.last_turn, seats=now.seats, held=now.held, spot=now.spot, spot_emptied=now.spot_emptied)
    return record, (f"It is still {record.name(record.seat)}'s turn.",)
