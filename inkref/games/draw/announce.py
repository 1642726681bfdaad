"""What the referee says aloud, besides the engine's own sentences."""

from collections.abc import Sequence

from engine.draw import events, moves
from engine.draw.grid import range_cells
from engine.draw.narrate import narrate
from engine.draw.options import Options
from engine.draw.shots import shot
from engine.draw.state import Drawing, State
from engine.draw.words import cells, cm, owned, sentence, the, thing
from engine.events import Overruled, narrate_shared
from engine.reach import size
from inkref.games.draw.forecasts import Forecast, forecasts
from inkref.games.draw.notes import Measured
from inkref.games.draw.record import Record

_PLAYS = moves.PlayObject | moves.PlayModifier | moves.MoveObject
_OVERRULED = narrate_shared((), Overruled("", ""))  # how each such sentence starts


def of_move(before: Record, after: Record, move: moves.Move, happened: Sequence[events.Event]) -> tuple[str, ...]:
    state, said = after.state, []
    # With real cards, the engine's count of cards taken and discarded is only its own bookkeeping.
    counted = state.real_cards and not isinstance(move, moves.Discard)
    for event in happened:
        if isinstance(event, events.Changed) and event.how == "corrected":
            said.append(_correction(before.state, before.state.drawing(event.drawing.id), event.drawing))
        elif not isinstance(event, events.CardsTaken) and not (counted and isinstance(event, events.Discarded)):
            said.append(narrate(state, event))
    if isinstance(move, _PLAYS | moves.AddInk | moves.Correct) and (now := open_attacks(after)):
        said += [now] if isinstance(move, _PLAYS) or now != open_attacks(before) else []
    return tuple(said)


def of_ruler(record: Record, measured: Measured) -> str:
    state = record.state
    attacker, target = state.drawing(measured.attacker), state.drawing(measured.target)
    if measured.cm is None:
        return sentence(f"the camera's distance from {the(state, attacker)} to {the(state, target)} counts again")
    result = "in range" if shot(state, attacker, target, measured.cm).reaches else "out of range"
    return sentence(f"by ruler, {the(state, target)} is {measured.cm:g} cm from {the(state, attacker)}: {result}")


def open_attacks(record: Record) -> str | None:
    """What the player could erase now, said before the eraser moves."""
    state = record.state
    if state.turn.round == 1 or state.outcome or state.fight or record.is_bot(record.seat):
        return None
    found = forecasts(record)
    sure = [owned(state, state.drawing(each.target)) + _caveat(state, each) for each in found if each.wins]
    unsure = [owned(state, state.drawing(each.target)) for each in found if each.wins is None]
    said = [sentence(f"{record.name(record.seat)} {_can_win(state)} {_listed(sure, 'or')}")] if sure else []
    said += [sentence(f"use a ruler for {_listed(unsure, 'and')}")] if unsure else []
    return " ".join(said) or ("Nothing in range can be beaten." if found else "Nothing is in range.")


def headline(before: Record, after: Record, said: tuple[str, ...]) -> str:
    if after.game is None:
        return said[-1]
    state, old, call = after.state, before.last_call, after.last_call
    if state.outcome and not (before.game and before.game.outcome):
        names = [after.name(seat) for seat in state.outcome.winners]
        return f"{_listed(names, 'and')} {'wins' if len(names) == 1 else 'share the win'}!"
    if call and call is not old and call.number >= (old.number if old else 0):
        name, target = after.name(call.attacker.owner), owned(state, call.target)
        if call.won is False:
            return sentence(f"{target} holds")
        return sentence(f"{name} {'erases' if call.won else 'attacks'} {target}")
    drawing = next((each for each in state.drawings if each.id == state.turn.drawn), None)
    if drawing and not (before.game and any(each.id == drawing.id for each in before.game.drawings)):
        what = the(state, drawing) if drawing.card else "an object"
        return sentence(f"{after.name(drawing.owner)} draws {what}{_threat(after)}")
    if before.game is None:
        return sentence(f"the game begins with {after.name(0)}")
    # What was overruled is a reason, and what came of it is the call.
    return next((each for each in said if not each.startswith(_OVERRULED)), said[0])


def _threat(record: Record) -> str:
    """Players listen for this before they pick up the eraser."""
    state = record.state
    beaten = [] if record.is_bot(record.seat) else [each.target for each in forecasts(record) if each.wins]
    whom = owned(state, state.drawing(beaten[0])) if len(beaten) == 1 else f"one of {len(beaten)} targets"
    return f", and {_can_win(state)} {whom}" if beaten else ""


def _can_win(state: State) -> str:
    return "can beat" if state.setup.options.attacks_are_declared else "can erase"


def range_text(options: Options, range_cm: float) -> str:
    """In the unit that decides."""
    return cells(range_cells(range_cm, options.grid_cell_cm)) if options.grid else cm(range_cm)


def _caveat(state: State, forecast: Forecast) -> str:
    lost = [the(state, state.drawing(id)) for id in forecast.lost]
    caveats = ["a close call"] * forecast.close + ([f"losing {_listed(lost, 'and')}"] if lost else [])
    return f" ({', '.join(caveats)})" if caveats else ""


def _correction(state: State, old: Drawing, new: Drawing) -> str:
    options, names = state.setup.options, state.setup.names

    def facts(drawing: Drawing) -> dict[str, str]:
        return {
            "it belongs to": names[drawing.owner],
            "it is": the(state, drawing) if drawing.card else "unnamed",
            "power": str(drawing.power),
            "range": range_text(options, drawing.range_cm),
            "hit points": str(drawing.hit_points) if options.hit_points else "",
            "size": cm(size(drawing.outline).cm),
        }

    was = facts(old)
    changes = [f"{what} {now} (was {was[what]})" for what, now in facts(new).items() if now != was[what]]
    changes += [f"it has the {thing(name)}" for name in new.modifiers[len(old.modifiers) :] if name]
    told = ", ".join(changes) or ("nothing changes" if new == old else "it is slightly different")
    return sentence(f"{owned(state, old)} is corrected: {told}")


def _listed(names: list[str], last: str) -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else names[0]
