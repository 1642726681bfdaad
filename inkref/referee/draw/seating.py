"""Set-up (D1): territories and pens are learned from the circles that people draw."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import shapely

from engine.draw.ring import FEWEST_PLAYERS, MOST_PLAYERS
from engine.errors import Refusal
from inkref.referee.calls import Choice
from inkref.referee.draw.enter import enter
from inkref.referee.draw.notes import Begun, Call, Seat, Seated
from inkref.referee.draw.record import Record
from inkref.referee.draw.scene import Patch, Scene, find_patches
from inkref.referee.draw.sight import Sight, Trace, differ, outline_of
from vision.rings import Ring, find_rings

NEAR_HOME_CM = 6.0  # a first object is drawn this near its territory, even in its first strokes
LEAST_FIRST_OBJECT_CM = 2.0
RIM_CM = 1.5  # a circle's own ink keeps within this of its outside
CHANGED_SHARE = 0.03  # of a territory's ink: a letter of a name is more, and the camera's noise is less
LEAST_SIZE_SHARE = 0.7  # players draw their circles alike; a much smaller one is a drawing


def set_up(scene: Scene) -> Sequence[Call]:
    record, sight = scene.record, scene.sight
    playing = sight.card is not None and record.plan.seed is None and _all_seated(record)
    if playing and (first := _first_player(scene)) is not None:
        return _begin(scene, record.seats[first:] + record.seats[:first])
    if scene.watched and (seats := _seats_seen(record, sight)) != record.seats:
        return [Seated(seats)]
    if playing:
        scene.hints.append("Whoever draws first goes first.")
    elif _all_seated(record):
        scene.hints.append("Begin when everyone has a territory." if record.plan.seed is not None else _HOW_TO_BEGIN)
    else:
        scene.hints.append("Each player draws a circle about a hand wide, with their name or sign in it.")
    return []


_HOW_TO_BEGIN = "When everyone has a territory, play the first card or tap Begin."


def loose_ink(record: Record, sight: Sight) -> list[Patch]:
    return find_patches(sight.besides([Trace(seat.territory.shape) for seat in record.seats]))


def _all_seated(record: Record) -> bool:
    return len(record.seats) >= (record.plan.players or FEWEST_PLAYERS)


def _first_player(scene: Scene) -> int | None:
    near = [
        (away_cm, place)
        for patch in loose_ink(scene.record, scene.sight)
        for place, seat in enumerate(scene.record.seats)
        if patch.pen in seat.pens and patch.span_cm >= LEAST_FIRST_OBJECT_CM and not _is_sign(patch, seat)
        if (away_cm := patch.shape.distance(seat.territory.shape)) < NEAR_HOME_CM
    ]
    return min(near)[1] if near else None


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
    rings = _rings(sight)[: record.plan.players or MOST_PLAYERS]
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
        seats.append(replace(seat, name=_unused_name(seat.pens[0], seats)))
    return tuple(seats) if tuple(seats) == record.seats else _clockwise(seats)


def _rings(sight: Sight) -> list[Ring]:
    """The largest first."""
    pens = sorted({stroke.pen for stroke in sight.strokes})
    rings = [ring for pen in pens for ring in find_rings([it for it in sight.strokes if it.pen == pen])]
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


def _unused_name(pen: str, seats: list[Seat]) -> str:
    colour = pen.replace("_", " ").capitalize()[:20]
    names = (f"{colour} {nth}" if nth > 1 else colour for nth in count(1))
    return next(name for name in names if all(name.casefold() != seat.name.casefold() for seat in seats))


def _clockwise(seats: list[Seat]) -> tuple[Seat, ...]:
    if not seats:
        return ()
    centres = shapely.get_coordinates([seat.territory.shape.convex_hull.centroid for seat in seats])
    angles = [math.atan2(y, x) for x, y in centres - centres.mean(axis=0)]
    order = sorted(range(len(seats)), key=lambda place: (angles[place] - angles[0]) % math.tau)
    return tuple(seats[place] for place in order)
