"""The cards that the camera sees, and which of them anyone may know.

A card's face is public only while it is part of a battle on show. `public` blanks every other, and nothing that has
not been through it leaves the eye.
"""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import shapely

from engine.creatures.cards import PARTS
from engine.creatures.layout import Layout, part_at_angle
from inkref.games.creatures.areas import Area, Place
from inkref.games.creatures.record import UNREAD, Record

# Lengths are in card heights.
SAME_PLACE = 0.3  # two cards that lie side by side are 0.7 apart
COLUMN_BREADTH = 0.65  # from centre to centre across a column; any more and they lie side by side
LEAST_STEP = 0.5  # along a column, whose cards may overlap
MOST_CARDS_SORTED = 9  # a creature and two victories spread out


@dataclass(frozen=True)
class Card:
    at: Place  # its centre
    degrees: float  # its long side, clockwise from the top of the picture
    height_px: float
    face_up: bool = False
    likeliest: tuple[str, ...] = ()  # codes, best first
    sure: bool = False
    strange: bool = False  # a back that is like none that was seen to be laid


@dataclass(frozen=True)
class Sight:
    size_px: tuple[int, int]
    cards: tuple[Card, ...]
    readable_px: float = 0.0  # the height of card from which faces are read well

    def offset_px(self, place: Place, area: Area) -> tuple[float, float]:
        """From the middle of the area: to its owner's right, and away from its owner."""
        middle, facing = area.shape.centroid, math.radians(area.facing)
        x, y = (place[0] - middle.x) * self.size_px[0], (place[1] - middle.y) * self.size_px[1]
        return x * math.cos(facing) + y * math.sin(facing), x * math.sin(facing) - y * math.cos(facing)

    def lies_at(self, card: Card, place: Place) -> bool:
        (width, height), (x, y) = self.size_px, card.at
        return math.hypot((x - place[0]) * width, (y - place[1]) * height) < SAME_PLACE * card.height_px

    def in_column(self, cards: tuple[Card, ...], area: Area) -> bool:
        for first, second in combinations(cards, 2):
            (x, y), (other_x, other_y) = self.offset_px(first.at, area), self.offset_px(second.at, area)
            height_px = (first.height_px + second.height_px) / 2
            # A column may lean, by perspective or by carelessness.
            breadth_px = max(COLUMN_BREADTH * height_px, abs(y - other_y) / 2)
            if abs(x - other_x) > breadth_px or abs(y - other_y) < LEAST_STEP * height_px:
                return False
        return True


def cards_in(record: Record, sight: Sight, zone: int) -> tuple[Card, ...]:
    shape = record.zones[zone].shape
    inside = (card for card in sight.cards if shapely.contains_xy(shape, *card.at))
    return tuple(card for card in inside if not any(sight.lies_at(card, pile) for pile in record.piles))


def creature_in(record: Record, sight: Sight, seat: int, cards: tuple[Card, ...]) -> tuple[Card, ...] | None:
    """Among more than three cards, the only three that lie as a creature does. None if that is not plain."""
    if len(cards) <= len(PARTS):
        return cards
    area = record.areas[seat]

    def laid_out(three: tuple[Card, ...]) -> bool:
        if record.state.setup.options.layout is Layout.COLUMN:
            return sight.in_column(three, area)
        return {part_at_angle(card.degrees - area.facing) for card in three} == set(PARTS)

    found = list(filter(laid_out, combinations(cards, len(PARTS)))) if len(cards) <= MOST_CARDS_SORTED else []
    return found[0] if len(found) == 1 else None


def on_show(record: Record, sight: Sight) -> dict[int, tuple[Card, ...]]:
    """The zones of the battle that is laid out, with its cards, or nothing. One of the six may have been missed."""
    if not record.watched:
        return {}
    if record.spot:
        faces = tuple(card for card in cards_in(record, sight, record.spot_zone) if card.likeliest)
        if len(faces) in (5, 6) and not _spent(record, record.spot_zone, faces):
            return {record.spot_zone: faces}
    turned = turned_over(record, sight)
    read = sum(bool(card.likeliest) for cards in turned.values() for card in cards)
    return turned if len(turned) == 2 and read >= 5 else {}


def turned_over(record: Record, sight: Sight) -> dict[int, tuple[Card, ...]]:
    """The seats whose whole creature is face up."""
    turned = {}
    for seat in range(len(record.areas)):
        cards = creature_in(record, sight, seat, cards_in(record, sight, seat)) or ()
        whole = len(cards) == len(PARTS) or (len(cards) == len(PARTS) - 1 and record.state.complete(seat))
        if whole and all(card.face_up for card in cards) and not _spent(record, seat, cards):
            turned[seat] = cards
    return turned


def public(record: Record, sight: Sight) -> Sight:
    shown = [card for cards in on_show(record, sight).values() for card in cards]
    cards = (card if card in shown else replace(card, likeliest=(), sure=False) for card in sight.cards)
    return replace(sight, cards=tuple(cards))


def _spent(record: Record, zone: int, faces: tuple[Card, ...]) -> bool:
    """Someone who sends only a photo of each battle never shows a cleared area, so plainly other cards will do."""
    fresh = sum(card.sure and card.likeliest[0] not in record.spent[zone] for card in faces)
    return bool(record.spent[zone]) and (UNREAD in record.spent[zone] or 2 * fresh <= len(faces))
