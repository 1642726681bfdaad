"""A turn's second step: playing an object or a modifier, moving instead, or discarding (D2-D6, D12, D14, D15)."""

from dataclasses import replace
from itertools import count

from engine.draw.cards import Card, Kind, Label, Wild
from engine.draw.events import Changed, DrawDraft, Drawn, Modified
from engine.draw.hands import discard, look_up, playable, spend
from engine.draw.modifiers import can_pay, modified
from engine.draw.moves import AddInk, Discard, MoveObject, PlayModifier, PlayObject
from engine.draw.placement import check_clear, check_connected, check_ink, check_move, check_size
from engine.draw.state import Drawing, State
from engine.draw.turns import update
from engine.draw.wild import chosen
from engine.draw.words import cm, owned, sentence, the
from engine.errors import Refusal
from engine.reach import Outline
from engine.step import changed


def play_object(draft: DrawDraft, move: PlayObject) -> None:
    drawing = new_object(draft.state, move.seat, move.card, check_ink(move.outline), move.id, move.wild)
    _check_unplayed(draft)
    spend(draft, move.seat, move.card)
    _check_new_ink(draft, drawing)
    turn = changed(draft.state.turn, played=True, eventful=True, drawn=drawing.id)
    draft.change(drawings=(*draft.state.drawings, drawing), turn=turn)
    draft.tell(Drawn(drawing))


def add_ink(draft: DrawDraft, move: AddInk) -> None:
    if draft.state.turn.drawn is None:
        raise Refusal("D13", "Only the object drawn this turn can grow. An older one keeps the shape that it had.")
    drawing = replace(draft.state.drawing(draft.state.turn.drawn), outline=check_ink(move.outline))
    _check_new_ink(draft, drawing)
    update(draft, drawing)
    draft.tell(Changed(drawing, "ink_added"))


def play_modifier(draft: DrawDraft, move: PlayModifier) -> None:
    state = draft.state
    card = look_up(state, move.card, Kind.MODIFIER) if isinstance(move.card, str) else _check_label(move.card)
    before = _own_object(state, move.seat, move.target, "D6", "A modifier goes on")
    if not can_pay(before, card):
        facts = f"{the(state, before)} has power {before.power} and range {cm(before.range_cm)}"
        draft.protest("D15", sentence(f"{facts}, too little to pay for that card. Choose another object"), before.id)
    drawing = modified(before, card)
    if state.turn.modifiers < state.setup.options.modifiers_per_turn:
        turn = changed(state.turn, modifiers=state.turn.modifiers + 1, eventful=True)
    else:
        _check_unplayed(draft)
        turn = changed(state.turn, played=True, eventful=True)
    spend(draft, move.seat, move.card)
    draft.change(turn=turn)
    update(draft, drawing)
    draft.tell(Modified(drawing, drawing.modifiers[-1]))


def move_object(draft: DrawDraft, move: MoveObject) -> None:
    if not draft.state.setup.options.movement:
        raise Refusal("movement", "Objects cannot move in this game. Redraw it where it was.", about=(move.target,))
    before = _own_object(draft.state, move.seat, move.target, "movement", "You can move only")
    after = replace(before, outline=check_ink(move.outline))
    _check_unplayed(draft)
    if before.move_cm == 0:
        draft.protest("movement", sentence(f"{owned(draft.state, before)} cannot move"), before.id)
    else:
        check_move(draft, before, after)
    check_size(draft, after)
    check_clear(draft, after)
    draft.change(turn=changed(draft.state.turn, played=True))
    update(draft, after)
    draft.tell(Changed(after, "moved"))


def discard_card(draft: DrawDraft, move: Discard) -> None:
    state = draft.state
    if state.turn.played or state.turn.modifiers:
        raise Refusal("D12", "You have had your play this turn, so there is nothing to discard.")
    if playable(state, move.seat):
        draft.protest("D2", "You play if you can. Discard only when no card can be played.")
    discard(draft, move.seat, move.card)


def new_object(
    state: State, owner: int, card: str | Label, outline: Outline, id: str | None, wild: Wild | None = None
) -> Drawing:
    taken = {drawing.id for drawing in state.drawings}.union(state.erased)
    if id is None:
        id = next(
            free for number in count(len(taken) - len(state.hands) + 1) if (free := f"object-{number}") not in taken
        )
    elif id in taken:
        raise Refusal("D3", f"There has already been a drawing called {id!r}. Give this one another id.")
    if isinstance(card, str):
        numbers = chosen(look_up(state, card, Kind.OBJECT), wild, state.setup.options.scale)
        return from_card(id, owner, outline, numbers, wild)
    label = _check_label(card)
    hit_points = label.hit_points or max(label.power, 1)
    return Drawing(id, owner, outline, label.power, hit_points, label.range_cm, label.range_margin_cm)


def from_card(id: str, owner: int, outline: Outline, card: Card, wild: Wild | None = None) -> Drawing:
    """For a wild card, `card` is what `wild.chosen` made of it."""
    numbers = card.power, card.hit_points, card.range_cm, 0.0, card.size_cm, card.move_cm
    return Drawing(id, owner, outline, *numbers, card.name, abilities=card.abilities, wild=wild)


def _check_new_ink(draft: DrawDraft, drawing: Drawing) -> None:
    check_size(draft, drawing)
    check_clear(draft, drawing)
    check_connected(draft, drawing)


def _check_unplayed(draft: DrawDraft) -> None:
    if draft.state.turn.attacks:
        draft.protest("D2", "Cards are played before attacks. Attack again, or end your turn.")
    elif draft.state.turn.played:
        extra = draft.state.setup.options.modifiers_per_turn
        besides = f" and {extra} modifier{'s' if extra > 1 else ''}" if extra else ""
        draft.protest("D2", f"You play one card{besides} a turn. Attack, or end your turn.")


def _check_label(label: Label) -> Label:
    if not all(number >= 0 for number in (label.power, label.range_cm, label.range_margin_cm, label.hit_points or 0)):
        raise Refusal("D4", "A label's power, range and hit points cannot be less than zero.")
    return label


def _own_object(state: State, seat: int, id: str, rule: str, lead: str) -> Drawing:
    drawing = state.drawing(id)
    if drawing.owner != seat or drawing.territory:
        raise Refusal(
            rule, sentence(f"{lead} one of your own objects, and that is {owned(state, drawing)}"), about=(id,)
        )
    return drawing
