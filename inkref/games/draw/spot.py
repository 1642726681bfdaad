"""The card spot: where to propose it, and the ink in and round it, which is no part of the game."""

import shapely
from shapely.geometry.base import BaseGeometry

from engine.draw.cards import Kind
from engine.draw.ring import Ring
from inkref.games.draw.claims import NOTHING, Claim, hinting, making
from inkref.games.draw.notes import SetAside
from inkref.games.draw.patches import SPECK_CM, Patch
from inkref.games.draw.plan import Plan
from inkref.games.draw.record import Record
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import ink_of
from inkref.referee.calls import BoxCm
from vision.marks import share_inside

SPOT_CM = (14.0, 11.0)  # a poker-size card either way up, with room for a careless hand
FROM_EDGE_CM = 1.5  # room to draw the box
BOX_SLACK_CM = 6.0  # it is drawn by eye, from a screen
MIDDLE_CM = 3.0  # two sides of a box, in the board's corner, pass this near the spot's middle
INSIDE_SHARE = 0.8


def propose_spot(board_cm: tuple[float, float], ring: Ring | None) -> BoxCm:
    """The corner that is farthest from the territories. Of equals, the bottom right."""
    width_cm, height_cm = (min(side, board / 2) for side, board in zip(SPOT_CM, board_cm, strict=True))
    spots = [
        (left, top, left + width_cm, top + height_cm)
        for top in (board_cm[1] - height_cm - FROM_EDGE_CM, FROM_EDGE_CM)
        for left in (board_cm[0] - width_cm - FROM_EDGE_CM, FROM_EDGE_CM)
    ]
    homes = shapely.MultiPoint(ring.centres_cm if ring else [(0, 0)])
    return max(spots, key=lambda spot: round(shapely.box(*spot).distance(homes)))


def marks_spot(plan: Plan, ink: BaseGeometry) -> bool:
    """Whether that ink goes round the spot's middle, or is written across it."""
    if plan.spot_cm is None:
        return False
    spot, hull = shapely.box(*plan.spot_cm), ink.convex_hull
    near = spot.buffer(BOX_SLACK_CM, join_style="mitre").contains(hull)
    return bool(near and hull.dwithin(spot.centroid, MIDDLE_CM) and spot.contains(hull.centroid))


def is_the_spots(record: Record, patch: Patch) -> bool:
    """The box, or what lies in it: the edges of a pile, or a card whose tag was not read."""
    if record.plan.spot_cm is None:
        return False
    boxes = [it.shape.convex_hull for it in record.aside if marks_spot(record.plan, it.shape)]
    area = shapely.union_all([shapely.box(*record.plan.spot_cm), *boxes]).buffer(SPECK_CM)
    return marks_spot(record.plan, patch.shape) or share_inside(patch.strokes, area) >= INSIDE_SHARE


def marking(scene: Scene) -> Claim:
    record = scene.record
    if record.plan.spot_cm is None:
        return NOTHING
    for patch in scene.patches:
        if is_the_spots(record, patch):
            return making(SetAside(ink_of(patch.strokes)))
        # A box may lie so near a drawing in the same pen that the two are one patch.
        if box := [stroke for stroke in patch.strokes if marks_spot(record.plan, stroke.shape)]:
            return making(SetAside(ink_of(box)))
    if not record.state.turn.played and record.cards_held(record.seat, Kind.OBJECT):
        middle = shapely.box(*record.plan.spot_cm).buffer(-FROM_EDGE_CM)
        if any(it.pen in record.pens(record.seat) and middle.contains(it.shape) for it in scene.sight.strokes):
            return hinting("Ink in the card spot does not count. Draw outside it.")
    return NOTHING
