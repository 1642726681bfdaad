"""Draws what was measured on the straightened board: names, outlines, reach and the nearest points."""

from collections.abc import Iterable

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.arrays import Picture
from engine.reach import Call
from inkref.disputes import Ruling, Shot, length_text
from inkref.measuring import Measurement
from inkref.palette import Colour, pen_colour
from vision.arrays import Layer
from vision.sightings import Sighting

BOARD_PX = 1400  # the longer side
TEXT_PX = 19
CAPTION_PX = 26
WEIGHT = 450
PAPER, DARK, GREY = (255, 255, 255), (40, 36, 34), (150, 150, 150)
CALL_COLOURS = {Call.IN_RANGE: (60, 130, 20), Call.OUT_OF_RANGE: (40, 40, 200), Call.TOO_CLOSE: (0, 120, 200)}
_SUBPIXEL_BITS = 3


def measurement_picture(measurement: Measurement) -> Picture:
    sheet = _Sheet(measurement)
    for sighting in measurement.objects:
        sheet.outline(sighting)
    for sighting in measurement.objects:
        sheet.name(sighting, sighting.power, sighting.range.cm if sighting.range else None)
    size = measurement.calibration.size
    caption = f"{len(measurement.objects)} drawings on a {size.width_cm:g} x {size.height_cm:g} cm board."
    if any(sighting.outline.in_doubt for sighting in measurement.objects):
        caption += " A dotted outline shows how far a drawing may go."
    return sheet.finished([caption, *measurement.warnings])


def ruling_picture(measurement: Measurement, ruling: Ruling) -> Picture:
    sheet = _Sheet(measurement)
    for shot in ruling.shots:
        sheet.reach(shot)
    involved: dict[str, tuple[int | None, float | None]]
    involved = {shot.attacker.id: (shot.power, shot.range.cm) for shot in ruling.shots}
    involved[ruling.target.id] = (ruling.target_power, None)
    for sighting in measurement.objects:
        if sighting.id in involved:
            sheet.outline(sighting)
    for shot in ruling.shots:
        sheet.distance(shot)
    for sighting in sorted(measurement.objects, key=lambda it: it.id not in involved):
        power, range_cm = involved.get(sighting.id, (None, None))
        sheet.name(sighting, power, range_cm, muted=sighting.id not in involved)
    return sheet.finished([*ruling.sentences, *measurement.warnings])


class _Sheet:
    def __init__(self, measurement: Measurement) -> None:
        size = measurement.calibration.size
        self.px_per_cm = BOARD_PX / max(size.width_cm, size.height_cm)
        flat = measurement.calibration.straighten(measurement.picture, self.px_per_cm)
        # One gain for each channel takes out the room's cast, and leaves glare and shadow as they were.
        gain = 235 / np.maximum(np.quantile(flat[::16, ::16], 0.7, axis=(0, 1)), 1)
        self.picture = np.asarray(cv2.transform(flat, np.diag(gain)), np.uint8)
        self.font = cv2.FontFace("sans")
        inked = [shape for it in measurement.objects for shape in (it.outline.shape, it.label) if shape]
        self.taken = [shapely.transform(shape.convex_hull, lambda cm: cm * self.px_per_cm) for shape in inked]

    def outline(self, sighting: Sighting) -> None:
        colour = pen_colour(sighting.colour)
        self._stroke(sighting.outline.shape.convex_hull.buffer(0.35), colour, 1)
        if sighting.label:
            self._stroke(sighting.label.convex_hull.buffer(0.25), GREY, 1)
        for bound in sighting.outline.at_least, sighting.outline.at_most:
            if bound:
                ring = bound.convex_hull.buffer(0.6).exterior
                for dot in shapely.line_interpolate_point(ring, np.arange(0, ring.length, 0.6)):
                    self._dot((dot.x, dot.y), 1.5, colour)

    def reach(self, shot: Shot) -> None:
        colour = pen_colour(shot.attacker.colour)
        parts = shapely.get_parts(shot.attacker.outline.shape.simplify(0.03))
        area = shapely.union_all(shapely.buffer(parts, max(shot.range.cm, 0.01), quad_segs=24))
        tinted = cv2.fillPoly(self.picture.copy(), self._paths(area), colour, cv2.LINE_AA, _SUBPIXEL_BITS)
        cv2.addWeighted(tinted, 0.09, self.picture, 0.91, 0, self.picture)
        self._stroke(area, colour, 2)

    def distance(self, shot: Shot) -> None:
        ends, colour = (shot.distance.from_cm, shot.distance.to_cm), CALL_COLOURS[shot.call]
        line = shapely.LineString(ends)
        self._stroke(line, PAPER, 6)
        self._stroke(line, colour, 2)
        for end in ends:
            self._dot(end, 6, PAPER)
            self._dot(end, 4, colour)
        self.taken.append(shapely.transform(line, lambda cm: cm * self.px_per_cm).buffer(6))
        self._tag(length_text(shot.distance), line.centroid.buffer(0.8), colour)

    def name(self, sighting: Sighting, power: int | None, range_cm: float | None, muted: bool = False) -> None:
        words = [sighting.id]
        if sighting.kind == "territory":
            words.append("territory")
        if power is not None:
            words.append(f"power {power}")
        if range_cm is not None:
            words.append(f"range {round(range_cm, 1):g}")
        text = sighting.id if muted else " · ".join(words)
        self._tag(text, sighting.outline.shape, GREY if muted else pen_colour(sighting.colour))

    def finished(self, sentences: Iterable[str]) -> Picture:
        width = self.picture.shape[1]
        lines = [line for sentence in sentences for line in self._wrapped(sentence, width - 2 * CAPTION_PX)]
        step = round(1.45 * CAPTION_PX)
        caption = np.full((step * len(lines) + CAPTION_PX, width, 3), DARK, np.uint8)
        for row, line in enumerate(lines):
            cv2.putText(caption, line, (CAPTION_PX, step * (row + 1) + 2), PAPER, self.font, CAPTION_PX, WEIGHT)
        return np.vstack([self.picture, caption])

    def _wrapped(self, sentence: str, width_px: int) -> list[str]:
        lines = [""]
        for word in sentence.split():
            if lines[-1] and self._width_px(f"{lines[-1]} {word}", CAPTION_PX) > width_px:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        return lines

    def _width_px(self, text: str, size_px: int) -> int:
        return cv2.getTextSize((0, 0), text, (0, 0), self.font, size_px, WEIGHT)[2]

    def _tag(self, text: str, beside: BaseGeometry, colour: Colour) -> None:
        """Writes `text` on whichever side of `beside` it covers least."""
        width, height = self._width_px(text, TEXT_PX) + 14, TEXT_PX + 8
        left, top, right, bottom = np.array(beside.bounds) * self.px_per_cm + (-8, -8, 8, 8)
        x, y = (left + right - width) / 2, (top + bottom - height) / 2
        spots = [(x, bottom), (right, y), (left - width, y), (left, bottom), (right - width, bottom), (x, top - height)]
        room = np.array(self.picture.shape[1::-1]) - (width, height)
        boxes = [shapely.box(*at, *(at + np.array([width, height]))) for at in np.clip(spots, 0, room)]
        near = np.array(self.taken)[shapely.intersects(shapely.multipolygons(boxes).envelope, self.taken)]
        box = min(boxes, key=lambda box: shapely.area(shapely.intersection(box, near)).sum())
        self.taken.append(box)
        x0, y0, x1, y1 = map(round, box.bounds)
        cv2.rectangle(self.picture, (x0, y0), (x1, y1), colour, -1)
        cv2.putText(self.picture, text, (x0 + 7, y1 - 7), PAPER, self.font, TEXT_PX, WEIGHT)

    def _paths(self, shape: BaseGeometry) -> list[Layer]:
        lines = shapely.get_parts(shape.boundary if shape.area else shape)
        return [self._fixed_px(shapely.get_coordinates(line)) for line in lines]

    def _fixed_px(self, points_cm: object) -> Layer:
        return np.asarray(np.rint((np.asarray(points_cm) * self.px_per_cm - 0.5) * 2**_SUBPIXEL_BITS), np.int32)

    def _stroke(self, shape: BaseGeometry, colour: Colour, width_px: int) -> None:
        cv2.polylines(self.picture, self._paths(shape), False, colour, width_px, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _dot(self, at_cm: tuple[float, float], radius_px: float, colour: Colour) -> None:
        radius = round(radius_px * 2**_SUBPIXEL_BITS)
        cv2.circle(self.picture, self._fixed_px(at_cm).tolist(), radius, colour, -1, cv2.LINE_AA, _SUBPIXEL_BITS)
