"""The object that is being drawn this turn gains ink, loses some, or is drawn again."""

from dataclasses import replace

from shapely.geometry.base import BaseGeometry

from engine.draw import moves
from engine.draw.state import Drawing
from engine.reach import Outline
from inkref.games.draw.claims import NOTHING, Claim, asking, awaiting, making
from inkref.games.draw.inking import LARGEST_OBJECT_CM
from inkref.games.draw.labels import part
from inkref.games.draw.notes import Call, Labelled, SetAside
from inkref.games.draw.patches import SAME_DRAWING_CM, Patch, find_patches
from inkref.games.draw.record import Open
from inkref.games.draw.repairs import CRUMB_CM, INSIDE_SHARE, TRIM_CM
from inkref.games.draw.scene import WIPED_SHARE, Scene, objection, waived
from inkref.games.draw.sight import SAME_INK_CM, Stroke, Trace, differ, ink_of
from inkref.referee.calls import Choice
from vision.marks import joined, share_inside

CHANGED_SHARE = 0.01  # of a drawing's outline: a short stroke is more
DOT_CM2 = 0.12  # less than this, standing apart, is dirt
REWORKED_SHARE = 0.08  # less than this lost from the object being drawn is a smudge


def more_ink(scene: Scene) -> Claim:
    record = scene.record
    open = record.being_drawn
    if open is None or record.state.fight or not scene.watched or (record.pen_is_shared and record.held):
        return NOTHING
    current, trace = record.state.drawing(open.id), record.traces.get(open.id)
    hull = current.outline.shape.convex_hull
    lost = scene.sight.gone_share(trace) if trace else 1.0
    reach_cm = LARGEST_OBJECT_CM * record.plan.options.scale if lost >= WIPED_SHARE else SAME_DRAWING_CM + TRIM_CM
    added = [patch for patch in scene.inked_by(record.seat) if hull.dwithin(patch.shape, reach_cm)]
    added = [patch for patch in added if not all(_on_another(scene, stroke, current) for stroke in patch.strokes)]
    if not added:
        # Ink lost while the eraser or the next player is at work was lost by accident.
        play_goes_on = set(scene.gone) - {open.id} or scene.patches or record.held
        unchanged = lost < REWORKED_SHARE and not _finishing_touches(scene, current.outline.shape, record.accounted())
        if lost >= WIPED_SHARE or play_goes_on or unchanged:
            return NOTHING
    others = record.accounted(but=open.id)
    strokes = [
        stroke
        for patch in find_patches(scene.sight.besides(others))
        if patch.pen in record.pens(record.seat) or share_inside(patch.strokes, hull.buffer(TRIM_CM)) >= INSIDE_SHARE
        if hull.dwithin(patch.shape, reach_cm)
        for stroke in patch.strokes
        if not _on_another(scene, stroke, current)
    ]
    if not strokes:
        return NOTHING
    parted = part(strokes, current)
    if touches := _finishing_touches(scene, parted.outline.shape, [*others, Trace(joined(strokes))]):
        parted = part(strokes + touches, current)
    clearer = added and current.outline.in_doubt and not parted.outline.in_doubt
    if trace and not clearer and not differ(trace.shape, parted.outline.shape, CHANGED_SHARE):
        within = [SetAside(ink_of(patch.strokes)) for patch in added if parted.label is None]
        return making(Labelled(parted.label), *within) if added else NOTHING
    return _grown(scene, open, parted.outline, Labelled(parted.label), added)


def _on_another(scene: Scene, stroke: Stroke, current: Drawing) -> bool:
    """Ink within an older drawing, or a crumb beside one, is that one's, unless it is close to the one being drawn."""
    shape = current.outline.shape
    for hull in (it.outline.shape.convex_hull for it in scene.record.state.drawings if it.id != current.id):
        if hull.dwithin(stroke.shape, TRIM_CM):
            within = share_inside([stroke], hull) >= INSIDE_SHARE and not shape.dwithin(stroke.shape, SAME_INK_CM)
            if within or (stroke.span_cm < CRUMB_CM and not shape.dwithin(stroke.shape, 2 * TRIM_CM)):
                return True
    return False


def _finishing_touches(scene: Scene, ink: BaseGeometry, known: list[Trace]) -> list[Stroke]:
    """A flag or a fuse, added on its own, is too small to be noticed as a change, and yet it moves the border."""
    if scene.record.held:
        return []
    zone = ink.convex_hull.buffer(TRIM_CM).difference(ink.convex_hull.buffer(SAME_INK_CM))
    pens = scene.record.pens(scene.record.seat)
    scraps = [it for it in scene.sight.scraps(zone, known) if it.pen in pens]
    return [it for it in scraps if it.shape.area > DOT_CM2 or it.shape.dwithin(ink, 2 * SAME_INK_CM)]


def _grown(scene: Scene, open: Open, outline: Outline, label: Labelled, added: list[Patch]) -> Claim:
    record = scene.record
    seat, allow = record.seat, tuple(sorted(set(open.allowed)))
    move: moves.Move = moves.AddInk(seat, outline, allow=allow)
    checked = moves.MoveObject(seat, open.id, outline, allow=allow) if open.moved_from else move
    before = open.moved_from or record.state
    if open.moved_from:  # the engine knows a move as one step, so its later strokes are put on the record
        move = moves.Correct(open.id, outline=outline)
    ignore = Patch(added[0].pen, tuple(it for patch in added for it in patch.strokes)).ignore if added else None
    refusal = objection(before, checked)
    if refusal is None:
        return making(move, label, otherwise=ignore)
    if not added:  # too little is left to stand by the rules, and it is dealt with as half wiped
        return NOTHING
    allowed = waived(before, checked)
    let = Choice[Call]("allow", "Allow it", (replace(move, allow=allowed.allow), label)) if allowed else None
    theirs = Choice[Call]("next", f"It is {record.name(record.next_seat)}'s turn", (moves.EndTurn(seat),))
    choices = [let, theirs if record.pen_is_shared else None, ignore]
    return awaiting(*added) + asking("rule", refusal.message, choices, (open.id,), added[0])
