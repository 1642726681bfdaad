"""How big a drawing may be (D3) and where it may go (D5). What lies within the margin goes to whoever drew it."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from engine.draw.abilities import Ability, Trait, amount
from engine.draw.events import DrawDraft
from engine.draw.options import Options, Placement
from engine.draw.state import Drawing
from engine.draw.words import cm, owned, sentence, the
from engine.errors import Refusal
from engine.reach import Outline, gap, size

SIZE_GRACE = 0.15  # people draw by eye
CONNECTED_CM = 2.0
# A pen that stops at a line overshoots it by about its own width. Ink that goes farther has crossed.
TOUCH_DEPTH_CM = 0.4
ROUNDING_CM = 1e-9  # keeps a drawing exactly at a limit on the right side of it


def check_ink(outline: Outline | None) -> Outline:
    if outline is None or outline.shape.is_empty or outline.surely.is_empty or outline.possibly.is_empty:
        raise Refusal("D3", "There is no drawing yet. Draw it on the board first.")
    return outline


def check_size(draft: DrawDraft, drawing: Drawing) -> None:
    if drawing.size_cm is None:
        return
    across = size(drawing.outline)
    if across.cm - across.margin_cm > drawing.size_cm * (1 + SIZE_GRACE) + ROUNDING_CM:
        facts = f"{the(draft.state, drawing)} is {cm(across.cm)} across and its card allows {cm(drawing.size_cm)}"
        draft.protest("D3", sentence(f"{facts}. Draw it smaller"), drawing.id)


def check_clear(draft: DrawDraft, drawing: Drawing) -> None:
    """On the board, out of other territories, and across no drawing."""
    state, outline = draft.state, drawing.outline
    name = the(state, drawing)
    if not on_board(outline, state.setup.board_cm):
        draft.protest("D5", sentence(f"{name} runs off the board. Keep it inside the edges"), drawing.id)
    for other in state.drawings:
        if other.id == drawing.id or drawing.surely_beyond(other, TOUCH_DEPTH_CM):
            continue
        if other.owner == drawing.owner:
            fault = "crosses" if not other.territory and _crosses(outline.surely, other.outline.surely) else None
        elif other.territory:
            fault = "is in" if outline.surely.intersects(other.outline.surely.convex_hull) else None
        else:
            fault = "runs into" if outline.surely.intersects(other.outline.surely) else None
        if fault:
            message = sentence(f"{name} {fault} {owned(state, other)}. Draw it in a clear space")
            draft.protest("D5", message, drawing.id, other.id)


def link_cm(options: Options, abilities: tuple[Ability, ...] = ()) -> float:
    """How near a new object must come to its owner's other drawings (D5, D22)."""
    return max(round(CONNECTED_CM * options.scale, 1), amount(abilities, Trait.LEAP) or 0.0)


def check_connected(draft: DrawDraft, drawing: Drawing) -> None:
    state = draft.state
    own = [other for other in state.drawings if other.owner == drawing.owner and other.id != drawing.id]
    if state.setup.options.placement == Placement.ANYWHERE:
        return
    within_cm = link_cm(state.setup.options, drawing.abilities)
    for other in own:
        if not drawing.surely_beyond(other, within_cm + ROUNDING_CM):
            apart = gap(drawing.outline, ground(other.outline) if other.territory else other.outline)
            if apart.cm - apart.margin_cm <= within_cm + ROUNDING_CM:
                return
    nearest_cm, nearest = min((gap(drawing.outline, other.outline).cm, index) for index, other in enumerate(own))
    facts = f"{the(state, drawing)} is {cm(nearest_cm, within_cm)} from {the(state, own[nearest])}"
    rule = f"A new object must come within {cm(within_cm)} of your territory or one of your objects"
    draft.protest("D5", sentence(f"{facts}. {rule}"), drawing.id, own[nearest].id)


def check_move(draft: DrawDraft, before: Drawing, after: Drawing) -> None:
    """A move is measured from middle to middle, since the object is drawn afresh and its edges differ."""
    if before.move_cm is None:
        return
    old, new = (
        Outline(outline.shape.convex_hull.centroid, outline.edge_error_cm, outline.scale_error)
        for outline in (before.outline, after.outline)
    )
    moved = gap(old, new)
    if moved.cm - moved.margin_cm > before.move_cm + ROUNDING_CM:
        facts = f"{the(draft.state, before)} moves {cm(before.move_cm)} and this is {cm(moved.cm, before.move_cm)} away"
        draft.protest("movement", sentence(facts), before.id)


def on_board(outline: Outline, board_cm: tuple[float, float]) -> bool:
    left, top, right, bottom = outline.surely.bounds
    over_cm = max(-left, -top, right - board_cm[0], bottom - board_cm[1])
    return over_cm <= outline.edge_error_cm + outline.scale_error * max(board_cm) + ROUNDING_CM


def ground(territory: Outline) -> Outline:
    """All that a territory's circle encloses, even if the circle is not quite closed."""
    return Outline(territory.possibly.convex_hull, territory.edge_error_cm, territory.scale_error)


def _crosses(new: BaseGeometry, old: BaseGeometry) -> bool:
    """Whether two drawings do more than touch: one pokes into the other, or their strokes cut each other in two."""
    if not new.dwithin(old, TOUCH_DEPTH_CM / 2):
        return False
    pairs = ((new, old), (old, new))
    if any(_filled(b).buffer(-TOUCH_DEPTH_CM).intersects(a) and not _filled(b).covers(a) for a, b in pairs):
        return True
    # The camera cannot see new ink on top of old, so a stroke that crosses arrives in two halves: mend it first.
    mended = ((a.buffer(TOUCH_DEPTH_CM), b.buffer(1.5 * TOUCH_DEPTH_CM)) for a, b in pairs)
    return all(_pieces(a.difference(b)) > _pieces(a) for a, b in mended)


def _filled(ink: BaseGeometry) -> BaseGeometry:
    parts = shapely.get_parts(ink.buffer(TOUCH_DEPTH_CM / 100))
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(parts)))


def _pieces(ink: BaseGeometry) -> int:
    """How many parts are more than the rounded end of a stroke."""
    return int((shapely.area(shapely.get_parts(ink)) > math.pi * TOUCH_DEPTH_CM**2).sum())
