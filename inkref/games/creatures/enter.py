"""Adds one call to the record, and says what to announce."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from engine.creatures import events, moves
from engine.creatures.cards import PARTS, Shown, parse_card
from engine.creatures.game import play, start
from engine.creatures.narrate import narrate
from engine.creatures.state import Setup, State
from engine.step import check_seat, put
from inkref.errors import RequestError
from inkref.games.creatures import notes
from inkref.games.creatures.areas import ROUND_THE_TABLE, check_areas, propose_areas
from inkref.games.creatures.plan import Plan, check_deck_name
from inkref.games.creatures.record import UNREAD, Answers, Fought, Record
from inkref.referee.bots import check_bots
from inkref.referee.dealing import DealtAfresh, reshuffled
from inkref.referee.names import Renamed, check_names

Entered = tuple[Record, tuple[str, ...]]


def opened(plan: Plan) -> Record:
    follow_turns = plan.follow_turns or plan.seed is not None
    state = start(Setup(plan.names, plan.options, plan.seed, follow_turns, plan.rules_version)).state
    check_names(plan.names, "C1")
    check_deck_name(plan.deck)
    areas = plan.areas or propose_areas(ROUND_THE_TABLE[len(plan.names)])
    check_areas(areas, plan.spot, plan.names)
    check_bots(plan.bots, len(plan.names), plan.seed, "C1")
    return Record(state, areas, plan.spot, ((),) * (len(areas) + 1), plan.bots)


def enter(record: Record, call: notes.Call) -> Entered:
    match call:
        case Renamed(seat, name):
            return _rename(record, seat, name)
        case notes.SetAreas(areas, spot):
            check_areas(areas, spot, record.names)
            said = (
                "Lay both creatures in the battle spot to battle." if spot and not record.spot else "The areas are set."
            )
            return replace(record, areas=areas, spot=spot, piles=(), answers=Answers()), (said,)
        case notes.SpotDeclined():
            return replace(record, spot_declined=True), ()
        case notes.Piles(places):
            return replace(record, piles=places), ()
        case notes.Named() | notes.Arranged() | notes.Brought() | notes.Withdrawn():
            return replace(record, answers=_answered(record, call)), ()
        case notes.Seen(places):
            return replace(record, last=record.last and replace(record.last, places=places)), ()
        case notes.Spent(zones, cards):
            return _spend(record, zones, cards), ()
        case notes.Cleared(zone):
            return replace(record, spent=tuple(() if z == zone else each for z, each in enumerate(record.spent))), ()
        case notes.Completed(seats):
            return replace(record, state=with_parts(record.state, seats, True)), ()
        case notes.Vanished():
            return replace(record, vanished=call), ()
        case notes.Reported(seats, winner):
            return _report(record, seats, winner)
        case notes.Resettled():
            return _resettle(record, call)
        case DealtAfresh(nth):
            return replace(record, state=reshuffled(record.state, nth)), ("The pile is shuffled.",)
        case _:
            return _move(record, call)


def with_parts(state: State, seats: Sequence[int], present: bool) -> State:
    """These creatures made whole, or cleared away."""
    for seat, part in product(seats, PARTS):
        state = play(state, moves.CorrectPart(seat, part, present)).state
    return state


def _move(record: Record, move: moves.Move) -> Entered:
    state, happened = play(record.state, move)
    after = replace(record, state=state)
    if isinstance(move, moves.Battle):
        result = next(event for event in happened if isinstance(event, events.BattleFought))
        before = None if state.setup.follow_turns else record.state
        fought = Fought(record.battles + 1, move, result, before, record.answers.named, named_before=record.named)
        after = replace(after, last=fought)
        after = _spend(after, (*result.seats, record.spot_zone), result.shown[0] + result.shown[1])
    elif isinstance(move, moves.CorrectVictories) and record.last:
        after = replace(after, last=replace(record.last, before=None))
    return after, (*_corrected(record.state, move), *_told(state, happened))


def _corrected(before: State, move: moves.Move) -> tuple[str, ...]:
    match move:
        case moves.CorrectVictories(owner, victories):
            return (f"{before.setup.names[owner]}'s victories go from {before.victories[owner]} to {victories}.",)
        case moves.CorrectPart(owner, part, present):
            return (f"{before.setup.names[owner]}'s creature {'gains' if present else 'loses'} its {part}.",)
    return ()


def _told(state: State, happened: Sequence[events.Event]) -> tuple[str, ...]:
    said = []
    for event in happened:
        if not isinstance(event, events.CardsTaken | events.Corrected):  # every play takes a card
            said.append(narrate(state, event))
        if isinstance(event, events.PartPlayed) and not event.replaced and state.complete(event.owner):
            said.append(f"{state.setup.names[event.owner]}'s creature is complete.")
        if isinstance(event, events.BattleFought):
            said.append(_part_by_part(state, event))
    return tuple(said)


def _part_by_part(state: State, battle: events.BattleFought) -> str:
    takers = ("nobody" if side is None else state.setup.names[battle.seats[side]] for side in battle.verdict.parts)
    text = "The " + ", ".join(f"{part} to {taker}" for part, taker in zip(PARTS, takers, strict=True)) + "."
    return text if battle.winner is None else f"{text} {_score(state, battle.winner)}"


def _score(state: State, seat: int) -> str:
    won = state.victories[seat]
    return f"{state.setup.names[seat]} has {won} {'victory' if won == 1 else 'victories'}."


def _spend(record: Record, zones: tuple[int, ...], cards: tuple[str, ...]) -> Record:
    spent = tuple(cards if zone in zones else each for zone, each in enumerate(record.spent))
    return replace(record, spent=spent, answers=Answers())


def _answered(record: Record, note: notes.Answering) -> Answers:
    answers = record.answers
    match note:
        case notes.Named():
            check_seat(note.seat, record.names)
            return replace(answers, named=(*answers.named, replace(note, card=parse_card(note.card))))
        case notes.Arranged():
            return replace(answers, arranged=(*answers.arranged, note))
        case notes.Brought(seats):
            for seat in seats:
                check_seat(seat, record.names)
            return replace(answers, brought=seats)
        case _:
            return Answers()


def _resettle(record: Record, call: notes.Resettled) -> Entered:
    last = record.last
    if last is None or last.before is None or call.seat not in last.result.seats:
        raise RequestError("There is no battle of that player's to correct. Undo, or correct the victories.")
    side, place = last.result.seats.index(call.seat), PARTS.index(call.part)
    misread = last.result.shown[side][place]
    head, body, feet = put(last.result.shown[side], place, call.card)
    creature: Shown = head, body, feet
    first, second = put(last.result.shown, side, creature)
    move = replace(last.move, shown=(first, second), allow=tuple(dict.fromkeys(last.move.allow + call.allow)))
    state, happened = play(replace(last.before, setup=record.state.setup), move)
    result = next(event for event in happened if isinstance(event, events.BattleFought))
    named = notes.Named(call.seat, call.card, last.places[side][place] if last.places else None)
    last = replace(last, move=move, result=result, named=(*last.named, named))
    spent = tuple(cards and (*cards, call.card) for cards in record.spent)
    after = replace(record, state=replace(state, creatures=record.state.creatures), last=last, spent=spent)
    return after, (f"{record.names[call.seat]}'s {call.part} was {call.card}, not {misread}.", *_told(state, happened))


def _report(record: Record, seats: tuple[int, int], winner: int | None) -> Entered:
    state, names = with_parts(record.state, seats, False), record.names
    said = [f"{names[seats[0]]} and {names[seats[1]]} tie."]
    if winner is not None:
        check_seat(winner, names)
        state, happened = play(state, moves.CorrectVictories(winner, state.victories[winner] + 1))
        said = [f"{names[winner]} wins the battle. {_score(state, winner)}", *_told(state, happened)]
    after = replace(record, state=state, last=record.last and replace(record.last, before=None))
    return _spend(after, (*seats, record.spot_zone), (UNREAD,)), tuple(said)


def _rename(record: Record, seat: int, name: str) -> Entered:
    check_seat(seat, record.names)
    names = put(record.names, seat, name)
    check_names(names, "C1")
    state = replace(record.state, setup=replace(record.state.setup, names=names))
    return replace(record, state=state), (f"{record.names[seat]} is now {name}.",)
