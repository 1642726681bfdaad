"""New ink in the pen of the player whose turn it is: a modifier, a new object, more of it, or one that moves."""

from collections.abc import Sequence
from dataclasses import replace

from engine.draw import moves
from engine.draw.cards import Kind, Label
from engine.draw.options import Placement
from engine.draw.placement import CONNECTED_CM, SIZE_GRACE
from engine.draw.state import Drawing, State
from engine.draw.words import cm, owned, sentence, the
from engine.errors import Refusal
from engine.reach import Outline, size
from inkref.referee.calls import Choice
from inkref.referee.draw.cards import ask_between_rivals, guesses
from inkref.referee.draw.labels import Parted, part
from inkref.referee.draw.modifiers import ask_for_wearer, wearer
from inkref.referee.draw.notes import Call, CardShown, Labelled, SetAside
from inkref.referee.draw.record import Open
from inkref.referee.draw.repairs import INSIDE_SHARE, TRIM_CM
from inkref.referee.draw.scene import (
    SAME_DRAWING_CM,
    WIPED_SHARE,
    Patch,
    Scene,
    allowing,
    find_patches,
    objection,
    waived,
)
from inkref.referee.draw.sight import Sight, Stroke, Trace, ink_of, share_inside

SMALLEST_OBJECT_CM = 1.5
LARGEST_OBJECT_CM = 9.0  # for how far unfinished ink may yet reach, when its card is not known
CHANGED_SHARE = 0.01  # of a drawing's outline: a short stroke is more
REWORKED_SHARE = 0.08  # less than this lost from the object being drawn is a smudge
MOVED_SIZE_SHARE = 0.7  # a moved object is measured once it is this much of its old size
LINE_MARGIN_CM = 0.2  # of a range that is read from its line


def drawing(scene: Scene) -> Sequence[Call]:
    record = scene.record
    if record.state.fight:
        return []
    if record.open and (record.open.id in record.traces or record.open.id in record.wiped):
        return _more_ink(scene, record.open)
    patches = [patch for patch in scene.inked_by(record.seat) if patch.span_cm >= SMALLEST_OBJECT_CM]
    if record.state.turn.played or not patches:
        return []
    # Of several, the largest that is placed by the rules: the rest are doodles.
    patch = next((patch for patch in patches if within_reach(scene, record.seat, patch, size_cm=0)), None)
    patch = patch or next((patch for patch in patches if within_reach(scene, record.seat, patch)), patches[0])
    if cards := record.cards_held(record.seat, Kind.OBJECT):
        if not ask_between_rivals(scene, patch):
            return _new_object(scene, patch, cards[0])
        scene.take(patch)
        scene.unfinished = True
        return []
    if lifted := lifted_objects(scene, record.seat):
        return _moved(scene, patch, lifted)
    if within_reach(scene, record.seat, patch):
        _ask_for_card(scene, patch)
    return []


def within_reach(scene: Scene, seat: int, patch: Patch, size_cm: float = LARGEST_OBJECT_CM) -> bool:
    """Whether the ink could still grow into an object that is placed by the rules."""
    state = scene.record.state
    if state.setup.options.placement == Placement.ANYWHERE:
        return True
    reach_cm = CONNECTED_CM + size_cm
    return any(it.outline.shape.convex_hull.dwithin(patch.shape, reach_cm) for it in state.drawings if it.owner == seat)


def lifted_objects(scene: Scene, seat: int) -> list[Drawing]:
    """The player's own objects that have been wiped, where that is the first half of a move."""
    record = scene.record
    wiped = {*record.wiped, *(id for id, share in scene.gone.items() if share >= WIPED_SHARE)}
    movable = [each for each in record.state.objects(seat) if each.move_cm != 0 and each.id in wiped]
    return movable if record.plan.options.movement else []


def _new_object(scene: Scene, patch: Patch, name: str) -> Sequence[Call]:
    state = scene.record.state
    card = state.setup.cards[name]
    parted = part(patch.strokes, card)
    move = moves.PlayObject(state.turn.seat, name, parted.outline)
    refusal = objection(state, move)
    if refusal is None:
        scene.otherwise = (patch.ignore,)
        return [move, Labelled(parted.label)]
    scene.take(patch)
    scene.unfinished = True
    if _may_yet_connect(scene, move, refusal, card.size_cm) and not _others_wait(scene):
        scene.hints.append(refusal.message)
    else:
        scene.ask("rule", refusal.message, [allowing(state, move, Labelled(parted.label)), patch.ignore], patch=patch)
    return []


def _may_yet_connect(scene: Scene, move: moves.PlayObject, refusal: Refusal, size_cm: float) -> bool:
    """Whether all that is wrong with a drawing is that the strokes toward home are still to come."""
    state = scene.record.state
    anywhere = replace(
        state.setup, options=replace(state.setup.options, placement=Placement.ANYWHERE, territory_gap_cm=None)
    )
    if refusal.rule != "D5" or move.outline is None or objection(replace(state, setup=anywhere), move):
        return False
    ink = move.outline.shape
    gap_cm = min(ink.distance(it.outline.shape) for it in state.drawings if it.owner == move.seat)
    return (
        gap_cm - CONNECTED_CM < size_cm * (1 + SIZE_GRACE) - ink.minimum_rotated_rectangle.area / size(move.outline).cm
    )


def _others_wait(scene: Scene) -> bool:
    """Whether play has gone on, so that this turn's ink is all that there will be."""
    record = scene.record
    next_card = len(record.held) > (not record.state.turn.played)
    return bool(scene.gone or record.wiped or next_card or scene.inked_by(record.next_seat))


def _more_ink(scene: Scene, open: Open) -> Sequence[Call]:
    record, sight = scene.record, scene.sight
    state, seat = record.state, record.seat
    current, trace = state.drawing(open.id), record.traces.get(open.id)
    hull = current.outline.shape.convex_hull
    lost = sight.gone_share(trace) if trace else 1.0
    shared = record.pen_is_shared
    reach_cm = LARGEST_OBJECT_CM if lost >= WIPED_SHARE else SAME_DRAWING_CM + TRIM_CM
    added = [patch for patch in scene.inked_by(seat) if hull.dwithin(patch.shape, reach_cm)]
    if not scene.watched or (shared and record.held) or (not added and lost < REWORKED_SHARE):
        return []
    if not added and (lost >= WIPED_SHARE or _others_wait_on_smudge(scene, open)):
        return []
    whole = [
        stroke
        for patch in find_patches(sight.besides(record.accounted(but=open.id)))
        if patch.pen in record.pens(seat) or share_inside(patch.strokes, hull.buffer(TRIM_CM)) >= INSIDE_SHARE
        if hull.dwithin(patch.shape, reach_cm)
        for stroke in patch.strokes
    ]
    if not whole:
        return []
    parted = part(whole, current)
    label = Labelled(parted.label)
    if trace and _same_ink(trace, parted.outline, current.outline):
        return [label, *(SetAside(ink_of(patch.strokes)) for patch in added if parted.label is None)] if added else []
    move: moves.Move = moves.AddInk(seat, parted.outline, allow=tuple(sorted(set(open.allowed))))
    before = state
    if open.moved_from:
        before, move = open.moved_from, moves.MoveObject(seat, open.id, parted.outline, allow=move.allow)
    refusal, allowed = objection(before, move), waived(before, move)
    if open.moved_from:  # the engine knows a move as one step, so its later strokes are put on the record
        move = moves.Correct(open.id, outline=parted.outline)
        allowed = allowed and replace(move, allow=allowed.allow)
    ignore = Patch(added[0].pen, tuple(it for patch in added for it in patch.strokes)).ignore if added else None
    if refusal is None:
        scene.otherwise = (ignore,) if ignore else ()
        return [move, label]
    if not added:  # too little is left to stand by the rules: it is dealt with as a half-wiped drawing
        return []
    scene.take(*added)
    scene.unfinished = True
    theirs = Choice[Call]("next", f"It is {record.name(record.next_seat)}'s turn", (moves.EndTurn(seat),))
    allow = Choice[Call]("allow", "Allow it", (allowed, label)) if allowed else None
    scene.ask("rule", refusal.message, [allow, theirs if shared else None, ignore], (open.id,), added[0])
    return []


def _others_wait_on_smudge(scene: Scene, open: Open) -> bool:
    """Ink lost while the eraser or the next player is at work was lost by accident, and is not a redrawing."""
    return bool(set(scene.gone) - {open.id} or scene.patches or scene.record.held)


def _same_ink(trace: Trace, new: Outline, old: Outline) -> bool:
    pairs = (trace.shape, new.shape), (new.shape, trace.shape)
    changed = max(Sight((Stroke("", a),)).gone_share(Trace(b)) for a, b in pairs) > CHANGED_SHARE
    return not changed and not (old.in_doubt and not new.in_doubt)


def _moved(scene: Scene, patch: Patch, lifted: list[Drawing]) -> Sequence[Call]:
    state = scene.record.state
    mover = min(lifted, key=lambda each: each.outline.shape.centroid.distance(patch.shape.centroid))
    parted = part(patch.strokes, mover)
    move = moves.MoveObject(mover.owner, mover.id, parted.outline)
    refusal = objection(state, move)
    begun = size(parted.outline).cm < MOVED_SIZE_SHARE * size(mover.outline).cm and not _next_is_waiting(scene)
    if refusal is None and not begun:
        scene.otherwise = (patch.ignore,)
        return [move, Labelled(parted.label)]
    scene.take(patch)
    scene.unfinished = True
    if refusal is None or begun:
        scene.hints.append(sentence(f"finish drawing {the(state, mover)}"))
    else:
        choices = [allowing(state, move, Labelled(parted.label)), patch.ignore]
        scene.ask("rule", refusal.message, choices, (mover.id,), patch)
    return []


def _next_is_waiting(scene: Scene) -> bool:
    record = scene.record
    return len(scene.gone) + len(record.wiped) > 1 or any(
        it.pen not in record.pens(record.seat) for it in scene.patches
    )


def _ask_for_card(scene: Scene, patch: Patch) -> None:
    record = scene.record
    state, seat = record.state, record.seat
    scene.take(patch)
    scene.unfinished = True
    aside = SetAside(ink_of(patch.strokes))
    if ask_for_wearer(scene):
        return
    if target := wearer_of(scene, seat, patch):
        text = f"There is new ink on {owned(state, target)}. If it is a modifier, which card?"
        scene.ask("card", text, [Choice("ignore", "It is only touched up", (aside,))], (target.id,), patch, seat)
    else:
        parted = part(patch.strokes, None)
        named = [Choice[Call](f"card:{it.name}", it.name, (CardShown(it.name, seat),)) for it in guesses(state, parted)]
        choices = [_by_label(state, parted), *named, patch.ignore]
        scene.ask("card", f"Which card did {record.name(seat)} draw?", choices, patch=patch, seat=seat)


def wearer_of(scene: Scene, seat: int, patch: Patch) -> Drawing | None:
    """The player's object that most of this ink lies on."""
    target = wearer(scene.record.state.objects(seat), patch.strokes)
    on_it = target and share_inside(patch.strokes, target.outline.shape.convex_hull.buffer(TRIM_CM)) > 0.5
    return target if on_it else None


def _by_label(state: State, parted: Parted) -> Choice[Call] | None:
    if parted.power is None or parted.range_cm is None or not state.real_cards:
        return None
    label = Label(parted.power, round(parted.range_cm, 1), LINE_MARGIN_CM)
    move = moves.PlayObject(state.turn.seat, label, parted.outline)
    text, allowed = f"As labelled: power {label.power}, range {cm(label.range_cm)}", waived(state, move)
    if allowed and allowed.allow:
        text += ", and allow its place"
    return Choice("label", text, (allowed, Labelled(parted.label))) if allowed else None
