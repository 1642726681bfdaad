"""Set-up (D1): territories and pens are learned from the circles that people draw."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

import shapely

from engine.draw.cards import Kind
from engine.draw.options import Placement
from engine.draw.ring import FEWEST_PLAYERS, MOST_PLAYERS
from engine.errors import Refusal
from inkref.referee.calls import Choice
from inkref.referee.draw.enter import enter
from inkref.referee.draw.notes import Begun, Call, CardLeft, CardShown, Seat, Seated, SetAside, SpotEmptied, Tidied
from inkref.referee.draw.record import Record
from inkref.referee.draw.repairs import tidy
from inkref.referee.draw.scene import Patch, Scene, find_patches
from inkref.referee.draw.sight import SAME_INK_CM, Sight, Trace, differ, ink_of, outline_of
from inkref.referee.draw.spot import is_the_spots, marks_spot
from vision.rings import Ring, find_rings

NEAR_HOME_CM = 6.0  # a first object is drawn this near its territory, even in its first strokes
LEAST_FIRST_OBJECT_CM = 2.0
RIM_CM = 1.5  # a circle's own ink keeps within this of its outside
CHANGED_SHARE = 0.03  # of a territory's ink: a letter of a name is more, and the camera's noise is less
LEAST_SIZE_SHARE = 0.7  # players draw their circles alike; a much smaller one is a drawing


def set_up(scene: Scene) -> Sequence[Call]:
    record, card = scene.record, _new_card(scene)
    if (card or record.held) and _all_seated(record) and (drawn := first_objects(record, scene.sight)):
        first = drawn[0][0]
        return _begin(scene, record.seats[first:] + record.seats[:first])
    if scene.watched and (seats := _seats_seen(record, scene.sight)) != record.seats:
        return [Seated(seats)]
    if card and _all_seated(record):
        return [CardShown(card, in_spot=True)]
    if calls := tidy(scene) or _left_over(scene):
        return calls
    if not _all_seated(record):
        scene.hints.append("Each player draws a circle about a hand wide, with their name or sign in it.")
    elif record.held:
        scene.hints.append("Whoever draws it beside their territory goes first.")
    elif record.plan.seed is None:
        scene.hints.append("When everyone has a territory, play the first card or tap Begin.")
    else:
        scene.hints.append("Begin when everyone has a territory.")
    return []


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
    return len(record.seats) >= (record.plan.players or FEWEST_PLAYERS)


def _new_card(scene: Scene) -> str | None:
    record, sight = scene.record, scene.sight
    card = record.plan.cards.get(sight.card or "")
    if card is None or card.kind is not Kind.OBJECT or record.plan.seed is not None or sight.first:
        return None
    return card.name if record.spot_emptied or card.name != record.spot else None


def _left_over(scene: Scene) -> Sequence[Call]:
    """What the camera finds when it starts is no move. After a rematch, it is the whole of the last game."""
    record, sight = scene.record, scene.sight
    if sight.card is None and not record.spot_emptied and scene.watched:
        return [SpotEmptied()]
    if record.held:
        return []
    if sight.first and sight.card and sight.card != record.spot:
        return [CardLeft(sight.card)]
    if sight.first and (loose := [stroke for patch in loose_ink(record, sight) for stroke in patch.strokes]):
        return [SetAside(ink_of(loose))]
    if record.aside and (old := first_objects(replace(record, aside=()), sight)):
        patch = old[0][1]
        places = tuple(place for place, it in enumerate(record.aside) if it.shape.dwithin(patch.shape, SAME_INK_CM))
        if places:
            text = "That ink was there before this game. Wipe it, or it is left out."
            played = (Tidied(places), CardShown(sight.card or "", in_spot=True))
            playable = _all_seated(record) and sight.card in record.plan.cards and record.plan.seed is None
            scene.ask("old", text, [Choice("count", "It is the first move", played) if playable else None], patch=patch)
    return []


def _is_sign(patch: Patch, seat: Seat) -> bool:
    """The first ink inside a bare circle is its owner's name."""
    circle = seat.territory.shape
    return circle.convex_hull.contains(patch.shape) and not circle.intersects(circle.convex_hull.buffer(-RIM_CM))


def _begin(scene: Scene, seats: tuple[Seat, ...]) -> Sequence[Call]:
    try:
        enter(enter(scene.record, Seated(seats))[0], Begun())
    except Refusal as refusal:
        anyway = Choice[Call]("allow", "Play as they are", (Seated(seats), Begun(any_gap=True)))
        scene.ask("territories", refusal.message, [anyway if refusal.rule == "territory_gap_cm" else None])
        seen = _seats_seen(scene.record, scene.sight)
        return [Seated(seen)] if seen != scene.record.seats else []
    return [Seated(seats), Begun()]


def _seats_seen(record: Record, sight: Sight) -> tuple[Seat, ...]:
    """Clockwise from the first that was drawn. A seat whose ink has not changed is kept as it is."""
    rings = _rings(record, sight)[: record.plan.players or MOST_PLAYERS]
    seats: list[Seat] = []
    for seat in record.seats:
        ring = next((ring for ring in rings if ring.disc.contains(seat.territory.shape.convex_hull.centroid)), None)
        if ring:
            rings.remove(ring)
            now = _seat(seat.name, ring, sight)
            changed = seat.pens != now.pens or differ(seat.territory.shape, now.territory.shape, CHANGED_SHARE)
            seats.append(now if changed else seat)
        elif not seat.pens or sight.gone_share(Trace(seat.territory.shape)) < 0.5:
            seats.append(seat)
    for ring in rings[: MOST_PLAYERS - len(seats)]:
        seat = _seat("", ring, sight)
        seats.append(replace(seat, name=_unused_name(record, seat.pens[0], seats)))
    return tuple(seats) if tuple(seats) == record.seats else _clockwise(seats)


def _rings(record: Record, sight: Sight) -> list[Ring]:
    """The largest first."""
    pens = sorted({stroke.pen for stroke in sight.strokes})
    rings = [ring for pen in pens for ring in find_rings([it for it in sight.strokes if it.pen == pen])]
    rings = [ring for ring in rings if not marks_spot(record.plan, ring.disc)]
    kept: list[Ring] = []
    for ring in sorted(rings, key=lambda ring: -ring.across_cm):
        twin = any(other.marks[0].pen == ring.marks[0].pen for other in kept)
        alike = not twin or ring.across_cm > LEAST_SIZE_SHARE * kept[0].across_cm
        if alike and not any(other.disc.contains(ring.disc.centroid) for other in kept):
            kept.append(ring)
    return kept


def _seat(name: str, ring: Ring, sight: Sight) -> Seat:
    sign = [mark for mark in (*sight.strokes, *ring.touching) if mark not in ring.cut_from and ring.holds(mark)]
    return Seat(name, outline_of([*ring.marks, *sign], sight.strokes), (ring.marks[0].pen,))


def _unused_name(record: Record, pen: str, seats: list[Seat]) -> str:
    colour = pen.replace("_", " ").capitalize()[:20]
    known = (name for other, name in record.plan.pen_names if other == pen)
    names = chain(known, (f"{colour} {nth}" if nth > 1 else colour for nth in count(1)))
    return next(name for name in names if all(name.casefold() != seat.name.casefold() for seat in seats))


def _clockwise(seats: list[Seat]) -> tuple[Seat, ...]:
    if not seats:
        return ()
    centres = shapely.get_coordinates([seat.territory.shape.convex_hull.centroid for seat in seats])
    angles = [math.atan2(y, x) for x, y in centres - centres.mean(axis=0)]
    order = sorted(range(len(seats)), key=lambda place: (angles[place] - angles[0]) % math.tau)
    return tuple(seats[place] for place in order)
