"""Follows a rough quadrilateral to the four edges of a sheet or a card, to a fraction of a pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, is_quadrilateral, lengths, ranked

STATIONS = 20  # along a side
SAMPLES_A_STATION = 4
CORNER_SHARE = 0.06  # of a side, left out at each end: cards have round corners, and paper lifts at them
STEP_PX = 0.5
BLUR_PX = 0.8
LONGEST_SIDE_PX = 500  # a larger thing is looked at in a reduced copy, where its edges are sharp
SLACK_PX = 3  # how far a side may be from its guess, plus this share of its length for a lens's bend:
SLACK_SHARE = 0.012
LEAST_SIDE_SEEN = 0.15  # fingers may hide the rest
MOSTLY_SEEN = 0.7
LEAST_OUTLINE_SEEN = 0.6
CLEAR_STEPS = 5  # from an edge, past its blur
SHADING = 0.2  # of the brightness: how much a thing's own shadow may darken the board beside it
UNEVEN_LIGHT = 1.3  # one side's over the others'
FAINTEST_SLOPE = 0.0025  # as a share of the brightness, for each pixel
NOISE_MULTIPLE = 3.5
STRONG_SLOPE = 0.08  # beside a fainter edge, the thing's own thin shadow counts for much
DOUBT_PX = 0.35
FAINT_DOUBT_PX = 0.8
STROKE_DEPTH = 0.2  # a line this much darker than both its sides is ink, not paper's shadow
MOST_WOBBLE_SHARE = 0.004  # of a side; no cut edge strays more
BORDER_SHARES = (0.03, 0.17)  # a card's plain border, over the shorter side of its print
DARKER_PRINT = 0.04  # than its border, as a share of the brightness
FAINTEST_STEP = 0.01
WITH_SHADOW = 1.08
# Brightness, then two colour differences, which count for less because cameras record them coarsely.
OPPONENTS = np.array([[0.114, 0.587, 0.299], [0.3, -0.15, -0.15], [0.0, -0.25, 0.25]], np.float32)
# Where a side is sampled, from 0 at one corner to 1 at the next.
_WITHIN = np.linspace(CORNER_SHARE, 1 - CORNER_SHARE, STATIONS * SAMPLES_A_STATION)
_BEYOND = np.linspace([-0.14, 1.03], [-0.03, 1.14], STATIONS * SAMPLES_A_STATION // 2).T.ravel()
_STATIONS = np.arange(STATIONS)
_ALONG = np.linspace(-1, 1, STATIONS)
_POWERS = np.vander(_ALONG, 3, increasing=True)


@dataclass(frozen=True, eq=False)
class Outline:
    corners_px: Points  # clockwise
    edges_px: tuple[Points, ...]
    doubts_px: Floats
    shades: Floats  # each side's brightness just inside over that just outside
    clarity: float  # from 0 to 1: how much of it is seen, and how plainly

    def covered_px(self, border: float = 0.0) -> Points:
        """With its plain border, if it is a print, and its shadow."""
        return _scaled(self.corners_px, WITH_SHADOW * (1 + 2.5 * border))


@dataclass(frozen=True, eq=False)
class _Side:
    points_px: Points
    slope: Floats  # outward, of each opponent colour
    doubt_px: float
    shade: float
    stroke: bool


@dataclass(frozen=True, eq=False)
class _Strip:
    """Colours across one side, from the inside out, in steps of STEP_PX of the copy that is looked at."""

    stations_px: Points
    step_px: Floats  # outward, in the picture's own pixels
    colours: np.ndarray  # (stations, steps, 3) opponent colours, as shares of the light there
    slopes: np.ndarray

    @property
    def middle(self) -> int:
        return int(self.colours.shape[1] // 2)


def trace_outline(picture: Picture, corners_px: Points) -> Outline | None:
    """None unless four straight edges run near these clockwise corners, and they are not drawn lines."""
    spans_px = lengths(np.roll(corners_px, -1, axis=0) - corners_px)
    zoom = max(1.0, float(spans_px.max()) / LONGEST_SIDE_PX)
    slack = round((SLACK_PX + SLACK_SHARE * spans_px.max() / zoom) / STEP_PX)
    strips = _strips(picture, corners_px, 2 * slack + 16, zoom)
    lines = [_strongest_line(strip, slack) for strip in strips]
    bare = _bare_beyond(strips, lines)
    sides = [_side(*each, 3 + slack // 3) for each in zip(strips, lines, bare, strict=True)]
    # A side that a hand mostly hides is looked for again, as an edge like the best seen.
    seen = [len(side.points_px) if side else 0 for side in sides]
    best = sides[int(np.argmax(seen))]
    if best is None or sorted(seen)[2] < MOSTLY_SEEN * STATIONS:
        return None
    for index in np.flatnonzero(np.array(seen) < MOSTLY_SEEN * STATIONS):
        line = _likest_line(strips[index], slack, best.slope, bare[index])
        sides[index] = _side(strips[index], line, bare[index], 3, best.slope) or sides[index]
    found = [side for side in sides if side]
    outline = None if len(found) < 4 or sum(side.stroke for side in found) > 2 else _outline(found, corners_px)
    return None if outline is None or _cut_short(picture, outline, found, zoom) else outline


def _cut_short(picture: Picture, outline: Outline, sides: list[_Side], zoom: float) -> bool:
    """Whether two edges both run on past the side between them, which then is only a line across something longer."""
    runs_on = []
    for strip, side in zip(_strips(picture, outline.corners_px, 8, zoom, _BEYOND), sides, strict=True):
        rises = strip.slopes[:, strip.middle - 3 : strip.middle + 4] @ side.slope / (side.slope @ side.slope)
        runs_on.append(ranked(rises.max(axis=1).reshape(2, -1), 0.3, axis=1) > 0.5)
    before, after = np.transpose(runs_on)
    return bool((before & np.roll(after, 2)).any())


def border_share(picture: Picture, printed: Outline) -> float | None:
    """The width of a plain border round a print, over the print's mean side, if a faint edge shows there.

    A white card on a white board ends in a thin line of its own shadow, or else in a slight step.
    """
    spans_px = lengths(np.roll(printed.corners_px, -1, axis=0) - printed.corners_px)
    zoom = max(1.0, 3 * float(spans_px.max()) / LONGEST_SIDE_PX)
    least, most = (round(share * spans_px.min() / zoom / STEP_PX) for share in BORDER_SHARES)
    least = max(least, 5)  # nearer than this, an edge is lost in the print's blur
    if most <= least:
        return None
    strips = _strips(picture, printed.corners_px, most + 8, zoom)
    levels = np.array([np.sort(it.colours[:, it.middle :, 0], axis=0)[5:-5].mean(axis=0) for it in strips])
    if (levels[:, 0] > levels[:, least] - DARKER_PRINT).any():
        return None
    near, at = np.arange(-4, 5), np.arange(least, most + 1)
    troughs = np.minimum(levels[:, at - 4], levels[:, at + 4]) - levels[:, at]
    troughs = np.where(at - 4 < least, np.minimum(troughs, 0), troughs)
    steps = np.abs(levels[:, at + 2] - levels[:, at - 1]) * (at - 1 > least)
    widths = []
    for level, trough, step in zip(levels, troughs, steps, strict=True):
        if step.max() < FAINTEST_STEP:
            continue
        edge = at[np.argmax(step)]
        lowest = edge - 6 + int(np.argmin(level[np.maximum(edge - 2 + near, least)]))
        shadowed = trough.take(lowest - least, mode="clip") > FAINTEST_STEP / 3
        widths.append(lowest if shadowed else edge)
    if len(widths) < 3 or np.sort(np.abs(widths - np.median(widths)))[2] > 2 + np.median(widths) / 4:
        return None
    return float(np.median(widths) * STEP_PX * zoom / spans_px.mean())


def still_there(picture: Picture, covered_px: Points) -> bool:
    """Whether a thing is just where it was when it covered this much."""
    for scale in (1, 1.08, 1.15, 1.22):  # what is traced may be its print
        outline = trace_outline(picture, _scaled(covered_px, 1 / (scale * WITH_SHADOW)))
        if outline is not None:
            return bool(lengths((outline.corners_px - covered_px).mean(axis=0)) < SLACK_PX)
    return False


def _scaled(corners_px: Points, scale: float) -> Points:
    return np.asarray(corners_px + (scale - 1) * (corners_px - corners_px.mean(axis=0)))


def _strips(picture: Picture, corners_px: Points, steps: int, zoom: float, along: Floats = _WITHIN) -> list[_Strip]:
    sides_px = np.roll(corners_px, -1, axis=0) - corners_px
    lines_px = corners_px[:, None] + along[:, None] * sides_px[:, None]
    spare_px = (steps * STEP_PX + 2) * zoom
    low = np.clip(lines_px.min(axis=(0, 1)) - spare_px, 0, np.array(picture.shape[1::-1]) - 8).astype(int)
    high = np.maximum(lines_px.max(axis=(0, 1)) + spare_px, low + 8).astype(int)
    crop = picture[low[1] : high[1], low[0] : high[0]]
    if zoom > 1.5:
        crop = np.asarray(cv2.blur(crop, (int(zoom) | 1,) * 2), np.uint8)
    taps = np.arange(-5, 6, dtype=np.float32) * STEP_PX
    kernel = taps * np.exp(-(taps**2) / (2 * BLUR_PX**2))
    steps_px = sides_px[:, ::-1] * [1, -1] / lengths(sides_px)[:, None] * STEP_PX * zoom
    at = lines_px[:, :, None] - low + np.arange(-steps, steps + 1)[:, None] * steps_px[:, None, None]
    at = at.reshape(-1, 2 * steps + 1, 2).astype(np.float32)
    samples = cv2.remap(crop, at[..., 0], at[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    colours = samples.reshape(4, STATIONS, SAMPLES_A_STATION, -1, 3).mean(axis=2, dtype=np.float32)
    # Scaled by each side's own light, but not bent by a logarithm, which would draw edges toward their dark side.
    lights = np.maximum(ranked(colours[:, ::2, ::3, 1].reshape(4, -1), 0.85, axis=1), 20)
    lights = np.clip(lights, ranked(lights) / UNEVEN_LIGHT, ranked(lights) * UNEVEN_LIGHT)
    colours = colours @ OPPONENTS.T / lights[:, None, None, None]
    return [
        _Strip(
            line_px.reshape(STATIONS, -1, 2).mean(axis=1),
            step_px,
            each,
            cv2.filter2D(each, -1, kernel[None] / (kernel @ taps), borderType=cv2.BORDER_REPLICATE),
        )
        for line_px, step_px, each in zip(lines_px, steps_px, colours, strict=True)
    ]


def _lines(strip: _Strip, slack: int) -> np.ndarray:
    """(lines, stations): the steps that each straight line near the guess passes through."""
    shifts = np.arange(-slack, slack + 1, max(1, slack // 6))
    lines = strip.middle + np.rint(shifts[:, None, None] + shifts[::2, None] / 2 * _ALONG).astype(int)
    return np.asarray(lines.reshape(-1, STATIONS))


def _strongest_line(strip: _Strip, slack: int) -> np.ndarray:
    """Slopes are added as vectors, so that noise and texture cancel and an edge does not."""
    lines, sizes = _lines(strip, slack), np.linalg.norm(strip.slopes, axis=2, keepdims=True)
    tamed = strip.slopes / np.sqrt(sizes + FAINTEST_SLOPE)  # or a finger's edge would outweigh a whole faint side
    return np.asarray(lines[np.argmax((tamed[_STATIONS, lines].sum(axis=1) ** 2).sum(axis=1))])


def _likest_line(strip: _Strip, slack: int, slope: Floats, bare: np.ndarray) -> np.ndarray:
    lines = _lines(strip, 4 * slack // 3)
    matches = bare * np.maximum(1 - np.linalg.norm(strip.slopes - slope, axis=2) / np.linalg.norm(slope), 0) ** 2
    return np.asarray(lines[np.argmax(matches[_STATIONS, lines].sum(axis=1))])


def _bare_beyond(strips: list[_Strip], lines: list[np.ndarray]) -> np.ndarray:
    """(sides, stations, steps): whether the board lies just beyond each step, and not a finger or more of the thing.

    It is true everywhere if the thing lies on nothing plain.
    """
    colours = np.array([strip.colours for strip in strips])
    sides, steps = np.arange(4)[:, None], np.array(lines)
    inside, outside = (colours[sides, _STATIONS, steps + way * CLEAR_STEPS].reshape(-1, 3) for way in (-1, 1))
    board = ranked(outside)
    within = max(SHADING, float(np.linalg.norm(board - ranked(inside))) / 3)
    if (np.linalg.norm(outside - board, axis=1) < within).mean() < LEAST_OUTLINE_SEEN:
        return np.ones(colours.shape[:3], bool)
    return np.asarray(np.roll(np.linalg.norm(colours - board, axis=3) < within, -CLEAR_STEPS, axis=2))


def _side(strip: _Strip, line: np.ndarray, bare: np.ndarray, within: int, like: Floats | None = None) -> _Side | None:
    """The edge within so many steps of the line. It has the slope `like`, or else the one that is usual there."""
    window = np.clip(line[:, None] + np.arange(-within - 1, within + 2), 0, 2 * strip.middle)
    usual = ranked(strip.slopes[_STATIONS, line]) if like is None else like
    slope = float(np.linalg.norm(usual))
    rises = strip.slopes[_STATIONS[:, None], window] @ usual / max(slope, 1e-9)
    noise = 1.48 * float(ranked(np.abs(strip.slopes[:, -8:, 0]).ravel())) / np.sqrt(STATIONS)
    if slope < max(FAINTEST_SLOPE, NOISE_MULTIPLE * noise):
        return None
    peaks = rises[:, 1:-1].argmax(axis=1)[:, None] + np.arange(3)
    before, top, after = np.take_along_axis(rises, peaks, axis=1).T
    seen = (top >= before) & (top >= after) & (top > (0.35 if like is None else 0.55) * slope) & (top < 3 * slope)
    seen &= bare[_STATIONS, window[_STATIONS, peaks[:, 1]]]
    steps = window[_STATIONS, peaks[:, 1]] + (after - before) / (2 * (2 * top - before - after) + 1e-9)
    for _ in range(2):
        if seen.sum() < LEAST_SIDE_SEEN * STATIONS:
            return None
        powers = _POWERS[:, : 2 + (seen.sum() > 12)]
        misses = np.abs(steps - powers @ np.linalg.lstsq(powers[seen], steps[seen])[0])
        seen &= misses < max(4 * ranked(misses[seen]), 0.6)
    points_px = (strip.stations_px + (steps - strip.middle)[:, None] * strip.step_px)[seen]
    length = lengths(strip.stations_px[0] - strip.stations_px[-1]) / lengths(strip.step_px)
    if seen.sum() < LEAST_SIDE_SEEN * STATIONS or ranked(misses[seen]) > 1 + MOST_WOBBLE_SHARE * length / 2:
        return None
    reach = int(min(line.min(), 2 * strip.middle - line.max()))
    across = ranked(strip.colours[_STATIONS[:, None], line[:, None] + np.arange(-reach, reach + 1), 0][seen])
    inside, at, outside = np.split(across, [reach - CLEAR_STEPS, reach + CLEAR_STEPS + 1])
    stroke = bool(min(inside.max(), outside.max()) - at.min() > STROKE_DEPTH)
    doubt_px = np.interp(slope, [STRONG_SLOPE / 3, STRONG_SLOPE], [FAINT_DOUBT_PX, DOUBT_PX])
    doubt_px *= max(1, STATIONS / 2 / seen.sum())  # a few points may be a round corner's, or a fingertip's
    shade = float(at[0] / max(at[-1], 1e-3))
    return _Side(points_px, usual, float(doubt_px * lengths(strip.step_px) / STEP_PX), shade, stroke)


def _outline(sides: list[_Side], guess_px: Points) -> Outline | None:
    lines = []
    for side, guessed in zip(sides, np.roll(guess_px, -1, axis=0) - guess_px, strict=True):
        dx, dy, x, y = cv2.fitLine(side.points_px.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
        if lengths(side.points_px[0] - side.points_px[-1]) < lengths(guessed) / 3:  # too short to aim by
            dx, dy = guessed / lengths(guessed)
        lines.append(np.cross([x, y, 1.0], [dx, dy, 0.0]))
    corners = np.cross(np.roll(lines, 1, axis=0), lines)
    seen = sum(len(side.points_px) for side in sides) / (4 * STATIONS)
    if seen < LEAST_OUTLINE_SEEN or np.abs(corners[:, 2]).min() < 0.1:
        return None
    corners_px = corners[:, :2] / corners[:, 2:]
    if not is_quadrilateral(corners_px):
        return None
    plain = np.mean([min(float(np.linalg.norm(side.slope)) / STRONG_SLOPE, 1) for side in sides])
    doubts_px, shades = np.transpose([(side.doubt_px, side.shade) for side in sides])
    edges_px = tuple(side.points_px for side in sides)
    return Outline(corners_px, edges_px, doubts_px, shades, seen * (0.75 + 0.25 * float(plain)))
