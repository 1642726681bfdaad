"""A game of Draw! as JSON values for a page: the table, the answer to a dispute, and the room for a card."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from engine.draw import abilities
from engine.draw import room as rooms
from engine.draw import wild as wilds
from engine.draw.cards import Card, Wild
from engine.draw.legal import legal_moves
from engine.draw.moves import MoveObject
from engine.draw.options import Options
from engine.draw.ring import propose_ring
from engine.draw.shots import ruling, shot
from engine.draw.state import Drawing, State
from engine.draw.view import view
from engine.draw.words import thing
from engine.errors import Refusal
from engine.records import from_record, to_record
from inkref.games.draw.announce import range_text
from inkref.games.draw.forecasts import forecast, forecasts
from inkref.games.draw.record import Record


def table_view(record: Record, seat: int | None) -> dict[str, Any]:
    """Parts of it are shared between calls, so it must not be changed."""
    if record.game is None:
        return _public(record)
    return _public(record) | {"hands": view(record.state, seat).state.hands}


@lru_cache(maxsize=2)
def _public(record: Record) -> dict[str, Any]:
    """What every page is shown alike, worked out once for them all."""
    plan = record.plan
    shown: dict[str, Any] = {
        "board_cm": plan.board_cm,
        "spot_cm": plan.spot_cm,
        "options": to_record(plan.options),
        "real_cards": plan.seed is None,
        "seats": [_written(each) for each in record.seats],
        "bots": len(plan.bots),
        "doodles": plan.doodles,
        "begun": record.game is not None,
    }
    if record.game is None:
        shown["ring"] = None
        with suppress(Refusal):
            shown["ring"] = vars(propose_ring(plan.board_cm, plan.players or max(len(record.seats), 2), plan.options))
        return shown
    state, label = view(record.state, None).state, record.open and record.open.label
    return shown | {
        "cards": [_card(card, plan.options) for card in state.setup.cards.values()],
        "drawings": [_drawing(drawing, plan.options) for drawing in state.drawings],
        "turn": to_record(state.turn),
        "to_move": state.to_move,
        "pile": len(state.pile),
        "out": state.out,
        "fight": state.fight and to_record(state.fight),
        "outcome": state.outcome and to_record(state.outcome),
        "may_correct": not (state.fight or state.outcome),
        "held": [{"card": it.card, "seat": it.seat, "wild": it.wild and to_record(it.wild)} for it in record.held],
        "aside_cm": [[round(at, 1) for at in it.shape.bounds] for it in (*record.aside, label) if it],
        "movable": _movable(state),
        "missing": list(record.wiped),
        "to_wipe": [_drawing(drawing, plan.options) for drawing in record.to_wipe],
        "prospects": [to_record(each) for each in forecasts(record)],
        "last_call": record.last_call and _written(record.last_call),
        "closest_call": record.closest_call and _written(record.closest_call),
    }


# Ink is slow to write out, and a move changes few drawings.
_written = lru_cache(maxsize=512)(to_record)


def _movable(state: State) -> list[str]:
    """A move needs a place, so it cannot be among the actions, which are tried as they stand."""
    legal = legal_moves(state) if state.setup.options.movement else ()
    return [move.target for move in legal if isinstance(move, MoveObject)]


def _drawing(drawing: Drawing, options: Options) -> dict[str, Any]:
    lines = [abilities.line(ability) for ability in drawing.abilities]
    return _written(drawing) | {"range": range_text(options, drawing.range_cm), "lines": lines}


@lru_cache(maxsize=512)
def _card(card: Card, options: Options) -> dict[str, Any]:
    shown = to_record(card) | {
        "range": range_text(options, card.range_cm),
        "called": thing(card.name),
        "lines": [abilities.line(ability) for ability in card.abilities],
    }
    if card.budget:
        shown["wild"] = {
            "prices": wilds.prices(options.scale),
            "power_cost": wilds.POWER_COST,
            "least_size_cm": wilds.least_size_cm(card, options.scale),
            "suggestions": [to_record(each) for each in wilds.suggestions(card, options.scale)],
        }
    return shown


def dispute(record: Record, attacker: str, target: str) -> dict[str, Any]:
    """One shot, with its nearest points and its ruling, and how an attack by all of its owner's objects would go."""
    state = record.state
    mine, theirs = state.drawing(attacker), state.drawing(target)
    if mine.territory:
        raise Refusal("D7", "A territory has no range. Choose an object first.", about=(attacker,))
    if attacker == target:
        raise Refusal("D7", "Choose two different drawings.", about=(attacker,))
    ruler_cm = dict(record.ruler_cm(mine.owner, target)).get(attacker)
    aimed = shot(state, mine, theirs, ruler_cm)
    whole = forecast(record, mine.owner, theirs) if mine.owner != theirs.owner else None
    return {
        "shot": to_record(aimed),
        "ruling": ruling(state, aimed),
        "ruler_cm": ruler_cm,
        "prospect": whole and to_record(whole),
    }


def room(record: Record, card: str, wild: dict[str, Any] | None) -> dict[str, Any]:
    """Where the player whose turn it is may draw that card. It says nothing of who holds one."""
    return to_record(rooms.room(record.state, record.seat, card, from_record(Wild, wild) if wild else None))
