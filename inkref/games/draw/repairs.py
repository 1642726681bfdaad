"""Ink that changes nothing in the game (D13): a drawing put back, a late label, the dead wiped away."""

import shapely

from engine.draw.cards import Kind
from engine.draw.state import Drawing
from engine.reach import Outline
from inkref.games.draw.claims import NOTHING, Claim, making
from inkref.games.draw.labels import is_its_label, updates
from inkref.games.draw.notes import SetAside, Tidied, Traced
from inkref.games.draw.patches import Patch
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import SCRAP_CM, Stroke, ink_of, rounded
from vision.marks import joined, share_inside

TIDIED_SHARE = 0.25
REDRAWN_SLACK_CM = 1.5  # from memory, a drawing goes back about this near its place
INSIDE_SHARE = 0.7
REDRAWN_OVERLAP = 0.45  # of the area that the old and the new cover between them
MOVED_OVERLAP = 0.65  # where objects can move, less than this is a move
TRIM_CM = 1.2  # a hat or wings stick out of their object this far
CRUMB_CM = 1.4
LABEL_CM = 4.5  # a label lies this near its drawing


def tidy(scene: Scene) -> Claim:
    aside, sight = scene.record.aside, scene.sight
    gone = tuple(place for place, trace in enumerate(aside) if scene.watched and sight.gone_share(trace) > TIDIED_SHARE)
    if not gone:
        return NOTHING
    left = rounded(sight.along(aside[place] for place in gone))
    return making(Tidied(gone, None if left.is_empty else Outline(left)))


def redraws(scene: Scene) -> Claim:
    record, claim = scene.record, NOTHING
    for drawing in record.state.drawings if scene.patches else ():
        lacking = drawing.id in scene.gone or drawing.id not in record.traces
        if lacking and not record.is_bot(drawing.owner) and not claim.calls and not _still_being_drawn(scene, drawing):
            claim += _redrawn(scene.after(claim), drawing)
    return claim


def label_updates(scene: Scene) -> Claim:
    """A modifier calls for its object's label to be updated, before or after its own ink is drawn (D6)."""
    record = scene.record
    for drawing in record.state.drawings if scene.patches else ():
        owner = drawing.owner
        due = record.cards_held(owner, Kind.MODIFIER) or (drawing.id == record.touched and drawing.modifiers)
        may_draw = record.cards_held(owner, Kind.OBJECT) and not (owner == record.seat and record.state.turn.played)
        strokes = [stroke for patch in scene.inked_by(owner) for stroke in patch.strokes]
        if due and strokes and not may_draw and (found := updates(strokes, drawing, record)):
            return making(SetAside(ink_of(found)))
    return NOTHING


def trimmings(scene: Scene) -> Claim:
    """More of a modifier, or a label that is written late or written again."""
    record = scene.record
    for patch in scene.patches:
        for drawing in record.state.drawings:
            if patch.pen in record.pens(drawing.owner) and _trims(scene, patch, drawing):
                return making(SetAside(ink_of(patch.strokes)))
    crumbs = [] if record.held else [stroke for stroke in scene.new_ink if _is_crumb(scene, stroke)]
    return making(SetAside(ink_of(crumbs))) if crumbs else NOTHING


def _is_crumb(scene: Scene, stroke: Stroke) -> bool:
    """A scrap by a drawing whose owner's turn is over. Left unclaimed, it would join their next object."""
    record = scene.record
    if stroke.shape.area < SCRAP_CM**2 or stroke.span_cm > CRUMB_CM or stroke.pen in record.pens(record.seat):
        return False
    if any(stroke in patch.strokes and patch.span_cm > CRUMB_CM for patch in scene.patches):
        return False
    own = [it for it in record.state.drawings if stroke.pen in record.pens(it.owner)]
    return any(it.outline.shape.convex_hull.dwithin(stroke.shape, TRIM_CM) for it in own)


def _still_being_drawn(scene: Scene, drawing: Drawing) -> bool:
    open = scene.record.being_drawn
    return open is not None and open.id == drawing.id


def _redrawn(scene: Scene, drawing: Drawing) -> Claim:
    record = scene.record
    old = drawing.outline.shape.convex_hull
    zone = old.buffer(REDRAWN_SLACK_CM)
    patches = [patch for patch in scene.patches if any(_inside(stroke, zone) for stroke in patch.strokes)]
    # A player with a card to draw may be using the room that an attack has just cleared.
    has_card = any(record.cards_held(seat, Kind.OBJECT) for seat in (record.seat, record.next_seat))
    cleared = scene.gone.get(drawing.id) is not None and drawing.owner != record.seat
    if has_card:
        patches = [] if cleared else [patch for patch in patches if patch.pen in record.pens(drawing.owner)]
    if not patches:
        return NOTHING
    strokes = [stroke for stroke in scene.sight.besides(record.accounted(but=drawing.id)) if _inside(stroke, zone)]
    new = joined(strokes).convex_hull
    may_move = record.plan.options.movement and drawing.id in {*record.wiped, *scene.gone} and drawing.move_cm != 0
    if new.intersection(old).area > (MOVED_OVERLAP if may_move else REDRAWN_OVERLAP) * new.union(old).area:
        return making(Traced(drawing.id, ink_of(strokes)), otherwise=Patch(patches[0].pen, tuple(strokes)).ignore)
    if has_card or may_move:
        return NOTHING
    return Claim(taken=tuple(patch for patch in patches if share_inside(patch.strokes, zone) >= INSIDE_SHARE))


def _inside(stroke: Stroke, zone: shapely.Polygon) -> bool:
    return share_inside([stroke], zone) >= INSIDE_SHARE


def _trims(scene: Scene, patch: Patch, drawing: Drawing) -> bool:
    record, hull = scene.record, drawing.outline.shape.convex_hull
    if not hull.dwithin(patch.shape, LABEL_CM) or _still_being_drawn(scene, drawing):
        return False
    if drawing.territory:  # a name that was written late
        return record.state.turn.round == 1 and not record.held and share_inside(patch.strokes, hull) == 1
    if scene.sight.first and share_inside(patch.strokes, hull) >= INSIDE_SHARE:
        return True  # a stroke of its own that was never told apart from its neighbour's
    mine = patch.pen in record.pens(record.seat)
    drawing_now = mine and (
        record.unfinished or (not record.state.turn.played and record.cards_held(record.seat, Kind.OBJECT))
    )
    if drawing_now or (record.held and not mine and drawing.id != record.touched):
        return False
    if drawing.id != record.touched:
        # On an older drawing, only what reads as a label will do: anything less may be the start of something new.
        return is_its_label(patch.strokes, drawing, record, scene.sight)
    body, updating = hull.buffer(TRIM_CM), updates(patch.strokes, drawing, record)
    rest = [stroke for stroke in patch.strokes if not (stroke in updating or _inside(stroke, body))]
    return not rest or is_its_label(rest, drawing, record, scene.sight)
