"""A modifier's card has been shown (D6): which object has its ink?"""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from engine.draw import moves
from engine.draw.cards import Kind
from engine.draw.state import Drawing, State
from engine.draw.words import sentence, the, thing
from inkref.games.draw.claims import NOTHING, Claim, asking, awaiting, making
from inkref.games.draw.notes import Call, CardDropped, SetAside
from inkref.games.draw.repairs import INSIDE_SHARE, LABEL_CM, TRIM_CM
from inkref.games.draw.scene import Scene, allowing, objection, waived
from inkref.games.draw.sight import Stroke, ink_of
from inkref.referee.calls import Choice
from vision.marks import share_inside

CLEAR_LEAD = 2.0  # a modifier's object holds this many times more of its ink than any other
BESIDE_WEIGHT = 0.1  # ink beside an outline counts for this much of ink within it
LEAST_INK_CM2 = 0.15  # about 6 mm of stroke


def modifier(scene: Scene) -> Claim:
    record = scene.record
    state, seat = record.state, record.seat
    cards, patches = record.cards_held(seat, Kind.MODIFIER), scene.inked_by(seat)
    if not cards or not may_modify(state):
        return NOTHING
    also_drawing = not state.turn.played and bool(record.cards_held(seat, Kind.OBJECT))
    target = seen_wearer(scene, seat, 0.0 if also_drawing else TRIM_CM)
    waited = any(held.card == cards[0] and held in record.held for held in record.held_at_drawing)
    if target and waited and target.id == state.turn.drawn:
        target = None  # the card came before that object, whose own last strokes can pass for the modifier
    # If the first card's ink was too slight to see, this is the second's.
    rivals = {held.card for held in record.held if held.rival} & set(cards[1:]) - {cards[0]}
    contested = bool(target and rivals and len(state.objects(seat)) > 1)
    if target is None or contested:
        overtaken = len(cards) > 1 and is_next_players(scene)  # the later card is the next player's, so this is not
        stuck = contested or overtaken or (patches and state.turn.played and not _shared_pen(scene))
        return asked + awaiting(*patches) if stuck and (asked := ask_for_wearer(scene)) else NOTHING
    hull = target.outline.shape.convex_hull
    strokes = [stroke for patch in patches if hull.dwithin(patch.shape, LABEL_CM) for stroke in patch.strokes]
    strokes += scene.fine_ink(target)
    if also_drawing:
        strokes = [stroke for stroke in strokes if share_inside([stroke], hull) >= INSIDE_SHARE]
    move, aside = moves.PlayModifier(seat, cards[0], target.id), SetAside(ink_of(strokes))
    dropped = Choice[Call]("drop", "That card was not played", (CardDropped(cards[0]), aside))
    if refusal := objection(state, move):
        choices = [allowing(state, move, aside), dropped]
        return awaiting(*patches) + asking("rule", refusal.message, choices, (target.id,))
    return making(move, aside, otherwise=dropped)


def may_modify(state: State) -> bool:
    return not state.turn.played or state.turn.modifiers < state.setup.options.modifiers_per_turn


def seen_wearer(scene: Scene, seat: int, trim_cm: float = TRIM_CM) -> Drawing | None:
    """Among a busy drawing's own strokes a modifier shows only in scraps, which count if nothing else tells."""
    objects = scene.record.state.objects(seat)
    plain = [stroke for patch in scene.inked_by(seat) for stroke in patch.strokes]
    return wearer(objects, plain, trim_cm) or wearer(
        objects, [stroke for each in objects for stroke in scene.fine_ink(each)], trim_cm
    )


def wearer(objects: Sequence[Drawing], strokes: Sequence[Stroke], trim_cm: float = TRIM_CM) -> Drawing | None:
    """The object that clearly holds the most of this ink."""
    scores, areas_cm2 = [], []
    for drawing in objects if strokes else ():
        hull = drawing.outline.shape.convex_hull
        zone = hull.buffer(trim_cm)
        on = [it for it in strokes if zone.intersects(it.shape) and share_inside([it], zone) >= INSIDE_SHARE]
        scores.append(sum(stroke.shape.area * (BESIDE_WEIGHT + share_inside([stroke], hull)) for stroke in on))
        areas_cm2.append(float(shapely.area([stroke.shape for stroke in on]).sum()) if on else 0.0)
    best, second = [*sorted(scores, reverse=True), 0.0, 0.0][:2]
    clear = best > CLEAR_LEAD * second and areas_cm2[scores.index(best)] >= LEAST_INK_CM2
    return objects[scores.index(best)] if clear else None


def is_next_players(scene: Scene) -> bool:
    after = scene.record.next_seat
    return bool(scene.record.cards_held(after, Kind.MODIFIER) and seen_wearer(scene, after))


def came_first(scene: Scene) -> bool:
    """Whether a modifier that is still unplaced was shown before the player's object card."""
    record = scene.record
    kinds = [record.state.setup.cards[held.card].kind for held in record.held if held.seat in (None, record.seat)]
    return Kind.OBJECT in kinds and Kind.MODIFIER in kinds[: kinds.index(Kind.OBJECT)]


def ask_for_wearer(scene: Scene, new: Choice[Call] | None = None) -> Claim:
    """Asks where a modifier went whose ink does not tell, if there is one.

    `new` gives it to an object that is on the board and not yet in the game.
    """
    record = scene.record
    state, seat, after = record.state, record.seat, record.next_seat
    cards = record.cards_held(seat, Kind.MODIFIER)
    if not cards or not may_modify(state) or not state.objects(seat):
        return NOTHING
    strokes = [stroke for patch in scene.inked_by(seat) for stroke in patch.strokes]
    aside = [SetAside(ink_of(strokes))] if strokes else []
    choices = [
        Choice[Call](each.id, sentence(the(state, each)).removesuffix("."), (move, *aside))
        for each in reversed(state.objects(seat))
        if (move := waived(state, moves.PlayModifier(seat, cards[0], each.id)))
    ]
    drop, held = CardDropped(cards[0]), next(each for each in record.held if each.card == cards[0])
    if state.objects(after) and state.real_cards and (state.turn.played or state.turn.modifiers):
        choices.append(
            Choice("next", f"It is {record.name(after)}'s card", (drop, replace(held, seat=after, in_spot=False)))
        )
    choices.append(Choice("drop", "It was not played", (drop,)))
    text = f"Which of {record.name(seat)}'s objects got the {thing(cards[0])}?"
    return asking("modifier", text, [new, *choices], seat=seat)


def _shared_pen(scene: Scene) -> bool:
    return scene.record.pen_is_shared and is_next_players(scene)
