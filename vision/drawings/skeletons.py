"""Finds a range line within a mark that is more than one stroke, from the mark's skeleton.

The shaft is a straight or gently bent run of the skeleton. Short branches are its ticks and arrowheads. Longer ones
are a number or a drawing that it touches, and are cut free.
"""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.arrays import Floats, Layer
from vision.drawings.frames import as_points, painted
from vision.drawings.range_lines import FRAGMENT_CM, MOST_SAG, ORNAMENT_CM, SHAKE_CM, SHAKE_SHARE, SHORTEST_CM, Line
from vision.marks import Mark

PX_PER_CM = 14  # a thin stroke is still two pixels wide
LARGEST_CM = 35.0  # a larger mark is no label, even with its drawing attached
MOST_CORNERS = 80  # more is a scribble
SAGS = np.linspace(-MOST_SAG, MOST_SAG, 7)
STEPS = np.linspace(0, 1, 25)
SAME_END_CM = 0.45
STRAY_COST = 8  # in length, for each unit by which an arc is off the skeleton on average
FREE_END_CM = 0.8  # a range line that touches something still has an end this far in the clear
CUT_SMALLEST_CM = 3.0  # the shortest line with a digit on it
MOST_CUTS = 3
MOST_REST = 4


def lines_within(mark: Mark) -> list[Line]:
    """The ways to see `mark` as a line, whole or after cutting off what the line touches."""
    if not FRAGMENT_CM < mark.span_cm < LARGEST_CM:
        return []
    outer = shapely.get_exterior_ring(shapely.get_parts(mark.shape))
    outline = shapely.get_coordinates(shapely.segmentize(outer, SHAKE_CM)) @ (1, 1j)
    cuts = []
    for shaft in _shafts(mark):
        ornaments, touches_cm = _branches(mark, outline, shaft)
        if not len(touches_cm):
            return [Line((mark,), *_tips(mark, shaft), _sag(shaft), ornaments)]
        length_cm, first_cm, last_cm = abs(shaft[-1] - shaft[0]), touches_cm.min(), touches_cm.max()
        if length_cm - last_cm > first_cm:
            shaft, first_cm = shaft[::-1], length_cm - last_cm
        if mark.span_cm > CUT_SMALLEST_CM and first_cm > FREE_END_CM and length_cm > SHORTEST_CM:
            cuts.append((shaft, ornaments))
            # A shaft runs on into the bar of a 4 or a 7, so it may also end where it first meets other ink.
            if max(SHORTEST_CM, length_cm - CUT_SMALLEST_CM) < first_cm < length_cm - SAME_END_CM:
                cuts.append(
                    (np.interp(STEPS * (first_cm - _half_cm(mark, shaft)) / length_cm, STEPS, shaft), ornaments)
                )
    return [line for cut in cuts[:MOST_CUTS] if (line := _cut(mark, *cut))]


def _shafts(mark: Mark) -> list[Layer]:
    """The longest arcs that follow the skeleton from a corner on the mark's rim, each as points from that end."""
    from skimage.morphology import skeletonize  # it loads SciPy, which plain labels do without

    left, top, right, bottom = mark.shape.bounds
    corner = complex(left, top) - (1 + 1j) * SAME_END_CM
    size_px = (complex(right, bottom) + (1 + 1j) * SAME_END_CM - corner) * PX_PER_CM
    skeleton = skeletonize(painted([mark], corner, 1, PX_PER_CM, size_px) > 0).view(np.uint8)
    walks = cv2.findContours(skeleton, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not walks:
        return []
    bends = [cv2.approxPolyDP(walk, SHAKE_CM * PX_PER_CM, True)[:, 0] for walk in walks]
    corners = np.unique(np.concatenate(bends) @ (1, 1j))
    if len(corners) > MOST_CORNERS:
        return []
    rim = mark.shape.convex_hull.boundary
    outer = shapely.dwithin(rim, shapely.points(as_points(corners / PX_PER_CM + corner)), mark.stroke_cm + SHAKE_CM)
    starts, ends = (it.ravel() for it in np.meshgrid(corners[outer], corners))
    off_px = cv2.distanceTransform(1 - skeleton, cv2.DIST_L2, 3)

    def misfits(arcs: Layer) -> Layer:
        rows, columns = np.rint(arcs.imag).astype(int), np.rint(arcs.real).astype(int)
        return np.asarray(off_px[rows.clip(0, len(off_px) - 1), columns.clip(0, off_px.shape[1] - 1)])

    lengths_px = np.abs(ends - starts)
    slack_px = SHAKE_CM * PX_PER_CM + SHAKE_SHARE * lengths_px
    likely = (lengths_px > FRAGMENT_CM * PX_PER_CM) & (misfits((starts + ends) / 2) < slack_px + MOST_SAG * lengths_px)
    for share in 0.15, 0.85:  # most pairs of corners are not joined at all, and are soon ruled out
        likely &= misfits(starts + share * (ends - starts)) < slack_px + MOST_SAG * lengths_px / 2
    starts, ends, slack_px = starts[likely], ends[likely], slack_px[likely]
    bows = STEPS + 4j * SAGS[:, None] * STEPS * (1 - STEPS)
    arcs = starts[:, None, None] + (ends - starts)[:, None, None] * bows
    off = misfits(arcs)
    best = off.mean(axis=2).argmin(axis=1)
    rows = np.arange(len(arcs))
    fitting = (off[rows, best].max(axis=1) <= slack_px + 1) & (off[rows, best].mean(axis=1) <= slack_px / 2)
    # The longest first, but a longer arc that strays into a tick or a barb is no better.
    worth = np.abs(ends - starts) - STRAY_COST * off[rows, best].mean(axis=1)
    left_over = (arcs[rows, best] / PX_PER_CM + corner)[fitting][np.argsort(-worth[fitting])]
    shafts = []
    while len(left_over):
        shafts.append(left_over[0])
        apart_cm = np.abs(left_over[:, [0, -1], None] - shafts[-1]).min(axis=2).max(axis=1)
        left_over = left_over[apart_cm > SAME_END_CM + STEPS[1] * abs(shafts[-1][-1] - shafts[-1][0]) / 2]
    return shafts


def _branches(mark: Mark, outline: Layer, shaft: Layer) -> tuple[int, Floats]:
    """Walks round the mark. Counts the short branches, and gives how far along the shaft the long ones leave it."""
    length_cm, half_cm = abs(shaft[-1] - shaft[0]), _half_cm(mark, shaft)
    seen, flat = ((it - shaft[0]) * length_cm / (shaft[-1] - shaft[0]) for it in (outline, shaft))
    aside = np.abs(seen.imag - np.interp(seen.real, flat.real, flat.imag))
    beyond = np.abs(seen.real - length_cm / 2) - length_cm / 2
    on = np.flatnonzero((aside < half_cm) & (beyond < half_cm))
    if not len(on):
        return 0, np.array([0, length_cm])
    far = (aside > ORNAMENT_CM + mark.stroke_cm / 2) | (beyond > half_cm + SAME_END_CM)
    long = np.logical_or.reduceat(np.roll(far, -on[0]), on - on[0])
    short = ~long & (np.diff(on, append=on[0] + len(seen)) > 3)
    return int(short.sum()), seen.real[np.append(on[long], np.roll(on, -1)[long])]


def _cut(mark: Mark, shaft: Layer, ornaments: int) -> Line | None:
    axis, half_cm = shapely.LineString(as_points(shaft[::4])), _half_cm(mark, shaft)
    band = axis.buffer(half_cm, quad_segs=1)
    branches = [it for it in shapely.get_parts(mark.shape.difference(band)) if it.area > 0]
    reach = axis.buffer(ORNAMENT_CM + mark.stroke_cm / 2, cap_style="flat").buffer(half_cm, quad_segs=1)
    rest = sorted((it for it in branches if not reach.contains(it)), key=lambda it: -it.area)
    if not 0 < len(rest) <= MOST_REST:
        return None
    bar = Mark(mark.pen, _without(mark.shape, rest))
    pieces = tuple(Mark(mark.pen, it) for it in rest)
    return Line((bar,), *_tips(bar, shaft), _sag(shaft), ornaments, cut_from=mark, rest=pieces)


def _half_cm(mark: Mark, shaft: Layer) -> float:
    """How far the shaft's own ink may lie from it."""
    return float(min(mark.stroke_cm / 2, SAME_END_CM) + SHAKE_CM + SHAKE_SHARE * abs(shaft[-1] - shaft[0]) / 2)


def _sag(shaft: Layer) -> float:
    return float(np.abs(((shaft - shaft[0]) / (shaft[-1] - shaft[0])).imag).max())


def _without(shape: BaseGeometry, pieces: list[BaseGeometry]) -> BaseGeometry:
    """Grown by a hair, the pieces leave no slivers along their edges."""
    grown = shapely.GeometryCollection(pieces).buffer(1e-3, quad_segs=1)
    left: list[BaseGeometry] = list(shapely.get_parts(shape.difference(grown)))
    return max(left, key=lambda it: it.area)


def _tips(mark: Mark, shaft: Layer) -> tuple[complex, complex]:
    """A skeleton stops short of the ink's ends, above all in an arrowhead."""
    way = (shaft[-1] - shaft[0]) / abs(shaft[-1] - shaft[0])
    seen = (mark.points @ (1, 1j) - shaft[0]) / way
    along = np.append(seen.real[np.abs(seen.imag) < mark.stroke_cm / 2 + SHAKE_CM], [0, abs(shaft[-1] - shaft[0])])
    return complex(shaft[0] + way * along.min()), complex(shaft[0] + way * along.max())
