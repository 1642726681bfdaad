"""Set-up (D1): the game begins with the first card and drawing, and not with what was there before."""

import math
from dataclasses import replace

from engine.draw.cards import Kind
from engine.draw.options import Placement
from engine.draw.ring import FEWEST_PLAYERS
from engine.errors import Refusal
from inkref.games.draw.cards import misplaced, not_played
from inkref.games.draw.claims import NOTHING, Claim, asking, hinting, making
from inkref.games.draw.enter import among, enter
from inkref.games.draw.notes import Begun, Call, CardLeft, CardShown, Seat, Seated, SetAside, SpotEmptied, Tidied
from inkref.games.draw.patches import Patch, find_patches
from inkref.games.draw.record import Record
from inkref.games.draw.repairs import tidy
from inkref.games.draw.scene import Scene
from inkref.games.draw.seating import has_spare_circle, seats_seen
from inkref.games.draw.sight import SAME_INK_CM, Sight, Trace, ink_of
from inkref.games.draw.spot import is_the_spots
from inkref.referee.calls import Choice

NEAR_HOME_CM = 6.0  # a first object is drawn this near its territory, even in its first strokes
LEAST_FIRST_OBJECT_CM = 2.0
RIM_CM = 1.5  # a circle's own ink keeps within this of its outside


def set_up(scene: Scene) -> Claim:
    record, card = scene.record, _new_card(scene)
    if (card or record.held) and _all_seated(record) and (drawn := first_objects(record, scene.sight)):
        first = drawn[0][0]
        return _begin(scene, record.seats[first:] + record.seats[:first])
    if scene.watched and (seats := seats_seen(record, scene.sight)) != record.seats:
        left_out = tuple(SetAside(seat.territory, doodle=True) for seat in seats if not among(seat, record.seats))
        return making(Seated(seats), otherwise=Choice("ignore", "Leave it out", left_out) if left_out else None)
    if card and _all_seated(record):
        return making(CardShown(card, in_spot=True), otherwise=not_played(card))
    return (tidy(scene) or _left_over(scene)) + misplaced(scene.sight) + hinting(_awaited(record, scene.sight))


def _awaited(record: Record, sight: Sight) -> str:
    if not _all_seated(record):
        return "Each player draws a circle about a hand wide, with their name or sign in it."
    if has_spare_circle(record, sight):
        return f"This game seats {len(record.seats)}. Wipe the other circle, or set up a game for more."
    if record.held:
        return "Whoever draws it beside their territory goes first."
    if record.plan.seed is None:
        return "When everyone has a territory, play the first card or tap Begin."
    return "Begin when everyone has a territory."


def loose_ink(record: Record, sight: Sight) -> list[Patch]:
    return find_patches(sight.besides([*record.aside, *(Trace(seat.territory.shape) for seat in record.seats)]))


def first_objects(record: Record, sight: Sight) -> list[tuple[int, Patch]]:
    """New ink beside a territory and in its pen, with its seat. The nearest comes first."""
    reach_cm = math.inf if record.plan.options.placement == Placement.ANYWHERE else NEAR_HOME_CM
    near = [
        (away_cm, place, patch)
        for patch in loose_ink(record, sight)
        if not is_the_spots(record, patch)
        for place, seat in enumerate(record.seats)
        if patch.pen in seat.pens and patch.span_cm >= LEAST_FIRST_OBJECT_CM and not _is_sign(patch, seat)
        if (away_cm := patch.shape.distance(seat.territory.shape)) < reach_cm
    ]
    return [(place, patch) for _, place, patch in sorted(near, key=lambda each: each[:2])]


def _all_seated(record: Record) -> bool:
    return len(record.seats) >= (record.plan.people or FEWEST_PLAYERS)


def _new_card(scene: Scene) -> str | None:
    record, sight = scene.record, scene.sight
    card = record.plan.cards.get(sight.card or "")
    if card is None or card.kind is not Kind.OBJECT or record.plan.seed is not None or sight.first:
        return None
    return card.name if record.spot_emptied or card.name != record.spot else None


def _left_over(scene: Scene) -> Claim:
    """What the camera finds when it starts is no move. After a rematch, it is the whole of the last game."""
    record, sight = scene.record, scene.sight
    if sight.card is None and not record.spot_emptied and scene.watched:
        return making(SpotEmptied())
    if record.held:
        return NOTHING
    if sight.first and sight.card and sight.card != record.spot:
        return making(CardLeft(sight.card))
    if sight.first and (loose := [stroke for patch in loose_ink(record, sight) for stroke in patch.strokes]):
        return making(SetAside(ink_of(loose)))
    return _ask_about_old_ink(scene)


def _ask_about_old_ink(scene: Scene) -> Claim:
    """Only where it could be taken for a first object, as it is if play began before the camera did."""
    record, card = scene.record, scene.sight.card or ""
    for _, patch in first_objects(replace(record, aside=()), scene.sight) if record.aside else ():
        if old := tuple(place for place, it in enumerate(record.aside) if it.shape.dwithin(patch.shape, SAME_INK_CM)):
            count = Choice[Call]("count", "It is the first move", (Tidied(old), CardShown(card, in_spot=True)))
            choices = [count if _all_seated(record) and card in record.plan.cards else None]
            text = "That ink was there before this game. Wipe it, or it is left out."
            return asking("old", text, choices, patch=patch)
    return NOTHING


def _is_sign(patch: Patch, seat: Seat) -> bool:
    """The first ink inside a bare circle is its owner's name."""
    circle = seat.territory.shape
    return circle.convex_hull.contains(patch.shape) and not circle.intersects(circle.convex_hull.buffer(-RIM_CM))


def _begin(scene: Scene, seats: tuple[Seat, ...]) -> Claim:
    try:
        enter(enter(scene.record, Seated(seats))[0], Begun())
    except Refusal as refusal:
        anyway = Choice[Call]("allow", "Play as they are", (Seated(seats), Begun(any_gap=True)))
        if (seen := seats_seen(scene.record, scene.sight)) != scene.record.seats:
            return making(Seated(seen))
        return asking("territories", refusal.message, [anyway if refusal.rule == "territory_gap_cm" else None])
    return making(Seated(seats), Begun())
