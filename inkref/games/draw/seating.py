"""Territories and pens are learned from the circles that people draw (D1)."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count, product

import numpy as np
import shapely

from engine.draw.ring import EDGE_ROOM_CM, MOST_PLAYERS, propose_ring
from engine.reach import Outline
from inkref.games.draw.notes import Seat
from inkref.games.draw.plan import Plan
from inkref.games.draw.record import Record
from inkref.games.draw.sight import SAME_INK_CM, Sight, Trace, differ, outline_of
from inkref.games.draw.spot import marks_spot
from vision.drawings.rings import Ring, find_rings
from vision.marks import share_inside

CHANGED_SHARE = 0.03  # of a territory's ink: a letter of a name is more, and the camera's noise is less
LEFT_OUT_SHARE = 0.5  # of a circle's ink: more than a new one shares with an old one that it crosses
BOT_STEP_CM = 2.0  # between the places that are tried for a bot's territory
BOT_GAP_GRACE = 0.1  # within what the rules allow people, so that a circle placed by eye moves no bot off the ring
LEAST_SIZE_SHARE = 0.7  # players draw their circles alike; a much smaller one is a drawing


def seats_seen(record: Record, sight: Sight) -> tuple[Seat, ...]:
    """Clockwise from the first that was drawn. A seat whose ink has not changed is kept as it is."""
    rings = _rings(record, sight)[: record.plan.people or MOST_PLAYERS]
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


def on_the_ring(plan: Plan, names: Sequence[str]) -> tuple[Seat, ...]:
    """People whose circles were not seen take the proposed places, and leave the bots' free."""
    ring = propose_ring(plan.board_cm, len(names) + len(plan.bots), plan.options)
    free = [outline for seat, outline in enumerate(ring.outlines) if seat not in plan.bots]
    return tuple(Seat(name, outline) for name, outline in zip(names, free, strict=False))


def with_bots(plan: Plan, people: tuple[Seat, ...]) -> tuple[Seat, ...]:
    """Everyone, in the order of play."""
    if not plan.bots:
        return people
    taken = {seat.name.casefold() for seat in people}
    names = (f"Bot {nth}" if len(plan.bots) * nth > 1 else "Bot" for nth in count(1))
    # From the first person, play goes round to the bots that come after them, and then to those that come before.
    early = next(seat for seat in count() if seat not in plan.bots)
    homes = deque(_clockwise([people[0], *_bots_homes(plan, people)])[1:])
    homes.rotate(early)
    seats = list(people)
    for seat, home in zip(sorted(plan.bots), homes, strict=True):
        seats.insert(seat, replace(home, name=next(name for name in names if name.casefold() not in taken)))
    return tuple(seats)


def _bots_homes(plan: Plan, people: tuple[Seat, ...]) -> list[Seat]:
    """Each takes a free place on the proposed ring, or the nearest to it that is clear of everyone."""
    ring = propose_ring(plan.board_cm, len(people) + len(plan.bots), plan.options)
    radius_cm = ring.across_cm / 2
    sides = [np.arange(radius_cm + EDGE_ROOM_CM, side_cm - radius_cm, BOT_STEP_CM) for side_cm in plan.board_cm]
    places = shapely.points([*ring.centres_cm, *product(*sides)])
    bots: list[Seat] = []
    for _ in plan.bots:
        homes = shapely.union_all([seat.territory.shape.convex_hull for seat in (*people, *bots)])
        gaps_cm = shapely.distance(places, homes) - radius_cm
        short_cm = np.maximum(ring.gap_cm * (1 - BOT_GAP_GRACE) - gaps_cm, 0)
        proposed = places[np.argmax(gaps_cm[: len(ring.centres_cm)])]
        best = places[np.lexsort((shapely.distance(places, proposed), short_cm))[0]]
        bots.append(Seat("", Outline(best.buffer(radius_cm, 8)), bot=True))
    return bots


def has_spare_circle(record: Record, sight: Sight) -> bool:
    return len(_rings(record, sight)) > (record.plan.people or MOST_PLAYERS)


def _rings(record: Record, sight: Sight) -> list[Ring]:
    """The largest first."""
    pens = sorted({stroke.pen for stroke in sight.strokes})
    rings = [ring for pen in pens for ring in find_rings([it for it in sight.strokes if it.pen == pen])]
    rings = [ring for ring in rings if not marks_spot(record.plan, ring.disc) and not _left_out(record, ring)]
    kept: list[Ring] = []
    for ring in sorted(rings, key=lambda ring: -ring.across_cm):
        twin = any(other.marks[0].pen == ring.marks[0].pen for other in kept)
        alike = not twin or ring.across_cm > LEAST_SIZE_SHARE * kept[0].across_cm
        if alike and not any(other.disc.contains(ring.disc.centroid) for other in kept):
            kept.append(ring)
    return kept


def _left_out(record: Record, ring: Ring) -> bool:
    """Until it is wiped, when it is no longer set aside."""
    old = [trace.shape for trace in record.unseated if trace in record.aside]
    return bool(old) and share_inside(ring.marks, shapely.union_all(old).buffer(SAME_INK_CM)) > LEFT_OUT_SHARE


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
