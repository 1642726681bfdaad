"""Says when a zone has long been hidden. A card at the picture's edge passes for a hand that never leaves."""

import shapely

from inkref.games.creatures.record import Record
from vision.background.model import BackgroundModel

PATIENCE_S = 8.0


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
        self.trouble = next((_hidden(record, zone) for zone in zones if t - self._since[zone] > PATIENCE_S), None)


def _hidden(record: Record, zone: int) -> str:
    place = "the battle spot" if zone == record.spot_zone else f"{record.names[zone]}'s area"
    return f"Part of {place} cannot be seen. Take hands away, and move any card in from the edge of the picture."
