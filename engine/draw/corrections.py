"""The table puts the record right. A correction takes no turn and no card, and is not checked for size or place."""

from dataclasses import replace

from engine.draw.cards import Kind
from engine.draw.events import Changed, DrawDraft
from engine.draw.hands import look_up
from engine.draw.moves import AddObject, Correct, RemoveObject
from engine.draw.placement import check_ink
from engine.draw.plays import from_card, modified, new_object
from engine.draw.state import State
from engine.draw.turns import remove, update
from engine.errors import Refusal
from engine.step import changed, check_seat


def correct(draft: DrawDraft, move: Correct) -> None:
    state = draft.state
    drawing = state.drawing(move.target)
    if drawing.territory and (move.owner, move.card, move.range_cm) != (None, None, None):
        raise Refusal("D1", "A territory has no card or range, and cannot change hands.", about=(drawing.id,))
    if not ((move.power or 0) >= 0 and (move.range_cm or 0) >= 0) or (
        move.hit_points is not None and move.hit_points < 1
    ):
        raise Refusal("D4", "Power and range cannot be less than zero, nor hit points less than one.")
    if move.card is not None:
        modifiers = drawing.modifiers
        drawing = from_card(drawing.id, drawing.owner, drawing.outline, look_up(state, move.card, Kind.OBJECT))
        for name in filter(None, modifiers):
            drawing = modified(drawing, state.setup.cards[name])
    if move.owner is not None:
        drawing = replace(drawing, owner=_check_in(state, move.owner))
    if move.power is not None:
        drawing = replace(drawing, power=move.power)
    if move.range_cm is not None:
        drawing = replace(drawing, range_cm=move.range_cm, range_margin_cm=0.0)
    if move.hit_points is not None:
        drawing = replace(drawing, hit_points=move.hit_points)
    if move.outline is not None:
        drawing = replace(drawing, outline=check_ink(move.outline))
    if move.owner is not None:
        _forget_drawn(draft, drawing.id)
    update(draft, drawing)
    draft.tell(Changed(drawing, "corrected"))


def add_object(draft: DrawDraft, move: AddObject) -> None:
    state = draft.state
    drawing = new_object(state, _check_in(state, move.owner), move.card, check_ink(move.outline), move.id)
    draft.change(drawings=(*state.drawings, drawing))
    draft.tell(Changed(drawing, "added"))


def remove_object(draft: DrawDraft, move: RemoveObject) -> None:
    drawing = draft.state.drawing(move.target)
    if drawing.territory:
        raise Refusal("D1", "A territory cannot be removed. Its owner may resign.", about=(drawing.id,))
    _forget_drawn(draft, drawing.id)
    remove(draft, drawing)
    draft.tell(Changed(drawing, "removed"))


def _check_in(state: State, seat: int) -> int:
    check_seat(seat, state.setup.names)
    if seat in state.out:
        raise Refusal("D11", f"{state.setup.names[seat]} is out, and can have nothing on the board.")
    return seat


def _forget_drawn(draft: DrawDraft, id: str) -> None:
    if draft.state.turn.drawn == id:
        draft.change(turn=changed(draft.state.turn, drawn=None))
