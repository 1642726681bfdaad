"""The table puts the record right. A correction takes no turn and no card, and is not checked for size or place."""

from dataclasses import replace
from functools import reduce

from engine.draw.cards import Kind, Wild
from engine.draw.events import Changed, DrawDraft
from engine.draw.hands import look_up
from engine.draw.modifiers import modified
from engine.draw.moves import AddObject, Correct, RemoveObject
from engine.draw.placement import check_ink
from engine.draw.plays import from_card, new_object
from engine.draw.state import Drawing, State
from engine.draw.turns import count_losses, end_turn, remove, update
from engine.draw.wild import chosen
from engine.errors import Refusal
from engine.step import changed, check_seat, put, without


def correct(draft: DrawDraft, move: Correct) -> None:
    state = draft.state
    drawing = was = state.drawing(move.target)
    if drawing.territory and (move.modifiers or {move.owner, move.card, move.range_cm, move.wild} != {None}):
        raise Refusal("D1", "A territory has no card or range, and cannot change hands.", about=(drawing.id,))
    if not ((move.power or 0) >= 0 and (move.range_cm or 0) >= 0) or (
        move.hit_points is not None and move.hit_points < 1
    ):
        raise Refusal("D4", "Power and range cannot be less than zero, nor hit points less than one.")
    if name := move.card or (move.wild and drawing.card):
        drawing = _as_card(state, drawing, name, move.wild)
        if move.in_full:
            drawing = replace(drawing, hit_points=max(drawing.hit_points - _wounds(state, was), 1))
            _exchange(draft, was, name)
    for name in move.modifiers:
        drawing = modified(drawing, look_up(state, name, Kind.MODIFIER))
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
    if move.in_full and drawing.owner != was.owner:
        _count_loss(draft, state, was)


def add_object(draft: DrawDraft, move: AddObject) -> None:
    state = draft.state
    drawing = new_object(state, _check_in(state, move.owner), move.card, check_ink(move.outline), move.id, move.wild)
    draft.change(drawings=(*state.drawings, drawing))
    draft.tell(Changed(drawing, "added"))


def remove_object(draft: DrawDraft, move: RemoveObject) -> None:
    state = draft.state
    drawing = state.drawing(move.target)
    if drawing.territory:
        raise Refusal("D1", "A territory cannot be removed. Its owner may resign.", about=(drawing.id,))
    _forget_drawn(draft, drawing.id)
    remove(draft, drawing)
    draft.tell(Changed(drawing, "removed"))
    if move.in_full:
        _count_loss(draft, state, drawing)


def _as_card(state: State, drawing: Drawing, name: str, wild: Wild | None) -> Drawing:
    """Unhurt, and with its known modifiers."""
    wild = wild or (drawing.wild if name == drawing.card else None)
    card = chosen(look_up(state, name, Kind.OBJECT), wild, state.setup.options.scale)
    fresh = from_card(drawing.id, drawing.owner, drawing.outline, card, wild)
    return reduce(modified, (state.setup.cards[each] for each in drawing.modifiers if each), fresh)


def _wounds(state: State, drawing: Drawing) -> int:
    return max(_as_card(state, drawing, drawing.card, None).hit_points - drawing.hit_points, 0) if drawing.card else 0


def _exchange(draft: DrawDraft, was: Drawing, name: str) -> None:
    """`name` was played and the old card was not. A dealt one goes back, if the hand has the other to give."""
    state, hand = draft.state, draft.state.hands[was.owner]
    if was.card in state.discards and (state.real_cards or name in hand):
        draft.change(discards=(*without(state.discards, was.card), name))
        if not state.real_cards:
            draft.change(hands=put(state.hands, was.owner, (*without(hand, name), was.card)))


def _count_loss(draft: DrawDraft, before: State, drawing: Drawing) -> None:
    """An object that no attack could yet have erased is only a slip, and its owner plays on."""
    if before.turn.round > 1 and before.turn.drawn != drawing.id:
        count_losses(draft, [drawing])
        if before.turn.seat in draft.state.out:
            end_turn(draft)


def _check_in(state: State, seat: int) -> int:
    check_seat(seat, state.setup.names)
    if seat in state.out:
        raise Refusal("D11", f"{state.setup.names[seat]} is out, and can have nothing on the board.")
    return seat


def _forget_drawn(draft: DrawDraft, id: str) -> None:
    if draft.state.turn.drawn == id:
        draft.change(turn=changed(draft.state.turn, drawn=None))
