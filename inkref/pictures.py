"""Draws what was measured on the straightened board: names, outlines, reach and the nearest points."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.arrays import Picture
from engine.reach import Call
from inkref.disputes import Ruling, Shot
from inkref.measuring import Measurement
from inkref.palette import Colour, pen_colour
from inkref.tag_places import Box, TagPlaces
from vision.arrays import Layer
from vision.drawings.proposals import DRAWING_FROM_LABEL_CM
from vision.sightings import Sighting

BOARD_PX = 1400  # the longer side
TEXT_PX = 19
CAPTION_PX = 26
WEIGHT = 450
HALO_CM = 0.35  # between a drawing and its outline
CLOSE_UP_PX = (430, 230)
MOST_CLOSE_UPS = 9
PAPER, DARK, GREY = (255, 255, 255), (40, 36, 34), (150, 150, 150)
CALL_COLOURS = {Call.IN_RANGE: (60, 130, 20), Call.OUT_OF_RANGE: (40, 40, 200), Call.TOO_CLOSE: (0, 120, 200)}
_SUBPIXEL_BITS = 3


def measurement_picture(measurement: Measurement) -> Picture:
    sheet = _Sheet(measurement)
    for sighting in measurement.objects:
        sheet.outline(sighting)
    for sighting in measurement.objects:
        sheet.name(sighting, sighting.power, sighting.range.cm if sighting.range else None)
        if sighting.label:
            sheet.magnify(sighting, sighting.power is None, sighting.range is None)
    size = measurement.calibration.size
    caption = f"{len(measurement.objects)} drawings on a {size.width_cm:g} x {size.height_cm:g} cm board."
    if any(sighting.outline.in_doubt for sighting in measurement.objects):
        caption += " A dotted outline shows how far a drawing may go."
    return sheet.finished([caption, *measurement.warnings])


def ruling_picture(measurement: Measurement, ruling: Ruling) -> Picture:
    sheet = _Sheet(measurement, [_gap_line(shot) for shot in ruling.shots])
    for shot in ruling.shots:
        sheet.reach(shot)
    involved: dict[str, tuple[int | None, float | None]]
    involved = {shot.attacker.id: (shot.power, shot.range.cm) for shot in ruling.shots}
    involved[ruling.target.id] = (ruling.target_power, None)
    for sighting in (it for it in measurement.objects if it.id in involved):
        sheet.outline(sighting)
        sheet.magnify(sighting, sighting.kind == "object" and involved[sighting.id][0] is None, False)
    for shot in ruling.shots:
        sheet.distance(shot)
    for sighting in sorted(measurement.objects, key=lambda it: it.id not in involved):
        power, range_cm = involved.get(sighting.id, (None, None))
        sheet.name(sighting, power, range_cm, muted=sighting.id not in involved)
    return sheet.finished([*ruling.sentences, *measurement.warnings])


def _gap_line(shot: Shot) -> BaseGeometry:
    return shapely.LineString([shot.distance.from_cm, shot.distance.to_cm])


class _Sheet:
    def __init__(self, measurement: Measurement, gaps: Iterable[BaseGeometry] = ()) -> None:
        self.measurement = measurement
        size = measurement.calibration.size
        self.px_per_cm = BOARD_PX / max(size.width_cm, size.height_cm)
        flat = measurement.calibration.straighten(measurement.picture, self.px_per_cm)
        # One gain for each channel takes out the room's cast, and leaves glare and shadow as they were.
        self.gain = np.diag(235 / np.maximum(np.quantile(flat[::16, ::16], 0.7, axis=(0, 1)), 1))
        self.picture = np.asarray(cv2.transform(flat, self.gain), np.uint8)
        self.font = cv2.FontFace("sans")
        inked = [shape for it in measurement.objects for shape in (it.outline.shape, it.label) if shape]
        keep_clear = (self._in_px(shape.convex_hull.buffer(HALO_CM, quad_segs=2)) for shape in [*inked, *gaps])
        self.places = TagPlaces((flat.shape[1], flat.shape[0]), keep_clear)
        self.tags: list[tuple[str, Box, Colour]] = []
        self.untagged = 0
        self.unread: list[tuple[Sighting, list[str]]] = []

    def outline(self, sighting: Sighting) -> None:
        colour = pen_colour(sighting.colour)
        self._stroke(sighting.outline.shape.convex_hull.buffer(HALO_CM), colour, 1)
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
        line, colour = _gap_line(shot), CALL_COLOURS[shot.call]
        self._stroke(line, PAPER, 6)
        self._stroke(line, colour, 2)
        for end in shot.distance.from_cm, shot.distance.to_cm:
            self._dot(end, 6, PAPER)
            self._dot(end, 4, colour)
        self._tag(shot.figures[0], line.centroid, colour)

    def name(self, sighting: Sighting, power: int | None, range_cm: float | None, muted: bool = False) -> None:
        words = [sighting.id]
        if sighting.kind == "territory":
            words.append("territory")
        if power is not None:
            words.append(f"power {power}")
        if range_cm is not None:
            words.append(f"range {round(range_cm, 1):g}")
        text = sighting.id if muted else " · ".join(words)
        self._tag(
            text, sighting.outline.shape.convex_hull.buffer(HALO_CM), GREY if muted else pen_colour(sighting.colour)
        )

    def magnify(self, sighting: Sighting, power_unread: bool, range_unread: bool) -> None:
        options = [f"--power {sighting.id}=N"] * power_unread + [f"--range {sighting.id}=CM"] * range_unread
        if options:
            self.unread.append((sighting, options))

    def finished(self, sentences: Iterable[str]) -> Picture:
        for text, (left, top, right, bottom), colour in self.tags:  # last, so that no pointer crosses one
            cv2.rectangle(self.picture, (left, top), (right, bottom), colour, -1)
            cv2.putText(self.picture, text, (left + 7, bottom - 7), PAPER, self.font, TEXT_PX, WEIGHT)
        notes = [f"There was no room for {self.untagged} of the names."] * bool(self.untagged)
        if self.unread:
            more = f" The first {MOST_CLOSE_UPS} are shown." * (len(self.unread) > MOST_CLOSE_UPS)
            notes.append(f"These labels could not be read. To supply what one says, add its option to `dispute`.{more}")
        width = self.picture.shape[1]
        lines = [line for it in (*sentences, *notes) for line in self._wrapped(it, width - 2 * CAPTION_PX)]
        step = round(1.45 * CAPTION_PX)
        caption = np.full((step * len(lines) + CAPTION_PX, width, 3), DARK, np.uint8)
        for row, line in enumerate(lines):
            cv2.putText(caption, line, (CAPTION_PX, step * (row + 1) + 2), PAPER, self.font, CAPTION_PX, WEIGHT)
        return np.vstack([self.picture, caption, *self._close_ups(width)])

    def _close_ups(self, width_px: int) -> Iterator[Picture]:
        """Rows of unread labels, each over the options that supply it."""
        (width, height), step = CLOSE_UP_PX, round(1.45 * TEXT_PX)
        shown, in_a_row = self.unread[:MOST_CLOSE_UPS], (width_px - CAPTION_PX) // (width + CAPTION_PX)
        for first in range(0, len(shown) if in_a_row else 0, max(in_a_row, 1)):
            row = np.full((height + 2 * step + CAPTION_PX, width_px, 3), DARK, np.uint8)
            for column, (sighting, options) in enumerate(shown[first : first + in_a_row]):
                left = CAPTION_PX + column * (width + CAPTION_PX)
                row[:height, left : left + width] = self._close_up(sighting)
                for line, option in enumerate(options, 1):
                    cv2.putText(row, option, (left, height + line * step), PAPER, self.font, TEXT_PX, WEIGHT)
            yield row

    def _close_up(self, sighting: Sighting) -> Picture:
        """From the photo's own pixels. Where no label was found, it shows all round the drawing."""
        shown, around_cm = (sighting.label, 1) if sighting.label else (sighting.outline.shape, DRAWING_FROM_LABEL_CM)
        low, high = np.reshape(shown.bounds, (2, 2)) + np.array([[-around_cm], [around_cm]])
        columns, rows = np.meshgrid(*(np.arange(side) - side / 2 for side in CLOSE_UP_PX))
        points_cm = (low + high) / 2 + np.dstack([columns, rows]) * ((high - low) / CLOSE_UP_PX).max()
        points_px = self.measurement.calibration.to_px(points_cm.reshape(-1, 2)).reshape(points_cm.shape)
        x, y = points_px.astype(np.float32).transpose(2, 0, 1)
        return np.asarray(
            cv2.transform(cv2.remap(self.measurement.picture, x, y, cv2.INTER_CUBIC), self.gain), np.uint8
        )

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
        box = self.places.place(self._width_px(text, TEXT_PX) + 14, TEXT_PX + 8, self._in_px(beside.envelope))
        if box is None:
            self.untagged += 1
            return
        self.tags.append((text, box, colour))
        plate = shapely.box(*np.divide(box, self.px_per_cm))
        self._stroke(shapely.shortest_line(plate, beside), colour, 1)

    def _in_px(self, shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda cm: cm * self.px_per_cm)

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
