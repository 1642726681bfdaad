"""Finds the cards in each zone of the steady picture. What it gives is private: it includes the faces of peeks."""

from dataclasses import dataclass

import numpy as np
import shapely

from cards.playing.crops import Floats, card_height_px, window_around
from cards.playing.evidence import Evidence
from cards.playing.following.finding import Found, find
from cards.playing.following.learning import KnownBacks
from cards.playing.reader import CardReader
from inkref.games.creatures.areas import Area
from inkref.games.creatures.record import Record
from vision.arrays import Picture
from vision.background.model import Settled

OVERHANG = 0.13  # of the picture's shorter side: half of a large card whose centre is on an area's edge
LONGEST_STRANGER = 0.5  # of an area's length: anything longer is a mat or a sheet of paper


@dataclass(frozen=True, eq=False)
class Scanned:
    corners_px: Floats
    picture: Picture  # the whole one in which it was found
    face: Evidence | None = None
    strange: bool = False


class Scanner:
    """A zone is scanned again only when something has changed in it, or another back has been learnt."""

    def __init__(self) -> None:
        self._backs = KnownBacks()
        self._picture: Picture | None = None
        self._found: dict[Area, Found] = {}
        self._current: set[Area] = set()

    def see(self, settled: Settled, still: bool) -> None:
        """A face in doubt is read again from every new picture, since it may be the light that has changed."""
        last, self._picture = self._picture, settled.picture
        if last is not None and last.shape != settled.picture.shape:
            self._backs, self._found = KnownBacks(), {}
        if settled.first or settled.moved:
            self._current = set()
            # Later photos are shown as from the first one's spot, so each can be compared with the one before.
            if not (still and self._backs.by_photos):
                self._backs.start, self._backs.by_photos, self._found = settled.picture, still, {}
        changed = [shapely.MultiPoint(it).convex_hull for it in settled.changed_px]
        for area, found in self._found.items():
            cards = _cards(found, area)
            reach_px = np.concatenate([_corners_px(area, settled.picture), *(card.corners_px for card in cards)])
            doubt = any(card.face and not card.face.sure for card in cards)
            if doubt or shapely.intersects(shapely.MultiPoint(reach_px).convex_hull, changed).any():
                self._current.discard(area)

    def cards(self, reader: CardReader, record: Record) -> list[Scanned]:
        if (picture := self._picture) is None:
            return []
        self._found = {area: found for area, found in self._found.items() if area in record.zones}
        self._current &= set(record.zones)
        for zone, area in 2 * list(enumerate(record.zones)):
            if area not in self._current:
                learnt, parts = self._backs.learnt, 0 if zone == record.spot_zone else len(record.parts(zone))
                window = window_around(_corners_px(area, picture), OVERHANG * min(picture.shape[:2]))
                self._found[area] = find(reader, self._backs, picture, window, self._found.get(area), parts)
                self._current = {area} | (self._current if learnt == self._backs.learnt else set())
        return [card for area in record.zones for card in _cards(self._found[area], area)]


def _cards(found: Found, area: Area) -> list[Scanned]:
    cards = [Scanned(card.corners_px, found.picture, card.evidence) for card in found.faces]
    cards += [Scanned(corners, found.picture) for corners in found.backs]
    area_px = _corners_px(area, found.picture)
    longest_px = LONGEST_STRANGER * np.ptp(area_px, axis=0).max()
    cards += [Scanned(it, found.picture, strange=True) for it in found.strangers if card_height_px(it) < longest_px]
    shape = shapely.Polygon(area_px)
    return [card for card in cards if shapely.contains_xy(shape, *card.corners_px.mean(axis=0))]


def _corners_px(area: Area, picture: Picture) -> Floats:
    return np.asarray(np.array(area.corners) * picture.shape[1::-1], np.float32)
