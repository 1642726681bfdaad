"""Says when a zone is left out of a photo, or has long been hidden.

A card at the picture's edge passes for a hand that never leaves.
"""

import shapely
from shapely.geometry.base import BaseGeometry

from inkref.games.creatures.record import Record
from vision.background.model import BackgroundModel

PATIENCE_S = 8.0
SHOWN_SHARE = 0.8  # of a zone: with less of it in a photo, a card may be left out
HIDDEN = "Part of {} cannot be seen. Take hands away, and move any card in from the edge of the picture."
LEFT_OUT = "Part of {} is not in the photo. Step back, and take another."


class Blockage:
    def __init__(self) -> None:
        self.trouble: str | None = None
        self._since: dict[int, float] = {}  # by zone

    def see(self, steady: BackgroundModel, t: float, record: Record) -> None:
        zones = []
        if steady.picture is not None and steady.blocked_px and record.watched:
            blocked = [shapely.MultiPoint(it / steady.picture.shape[1::-1]).convex_hull for it in steady.blocked_px]
            zones = [zone for zone, area in enumerate(record.zones) if shapely.intersects(area.shape, blocked).any()]
        self._since = {zone: self._since.get(zone, t) for zone in zones}
        long_hidden = (zone for zone in zones if t - self._since[zone] > PATIENCE_S)
        self.trouble = next((HIDDEN.format(_place(record, zone)) for zone in long_hidden), None)

    def see_photo(self, shown: BaseGeometry, record: Record) -> None:
        shapes = enumerate(area.shape for area in record.zones)
        left_out = (zone for zone, it in shapes if (it & shown).area < SHOWN_SHARE * it.area and record.watched)
        self.trouble = next((LEFT_OUT.format(_place(record, zone)) for zone in left_out), None)


def _place(record: Record, zone: int) -> str:
    return "the battle spot" if zone == record.spot_zone else f"{record.names[zone]}'s area"
