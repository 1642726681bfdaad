"""Finds the ink of a drawing that may be its label, where a range line ran into it and could not be cut free."""

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

PX_PER_CM = 10
SHORTEST_LINE_CM = 3.2
WIDEST_STROKE_CM = (0.8, 1.5)  # sharp and blurred. A filled shape has straight runs in every direction, and is no line
BELOW_CM = 0.25  # allows for a line's wobble, and for the steps between the directions tried
NUMBER_CM = (5.0, 4.5)  # the most that a number takes up, across and above the line
LARGEST_DRAWING_CM = 40.0  # a larger scribble is no object, and would take long to search
FREE_END_CM = 0.5
STEP_DEG = 4
LEAN_DEG = 28  # between a line and the number beside it


def possible_labels(shape: BaseGeometry, reading: complex | None, with_number: bool) -> list[BaseGeometry]:
    """The areas above and along each straight stroke that has nothing beyond it, or only what may be a number.

    `reading` is the direction in which the label would be read, if that is known.
    """
    middle = complex(*shapely.minimum_bounding_circle(shape).centroid.coords[0])
    half_cm = float(shapely.minimum_bounding_radius(shape)) + 0.5
    if 2 * half_cm > LARGEST_DRAWING_CM:
        return []
    steps_cm = np.arange(-half_cm, half_cm, 1 / PX_PER_CM)
    x, y = np.meshgrid(steps_cm + middle.real, steps_cm + middle.imag)
    ink = shapely.contains_xy(shape, x, y).astype(np.uint8)
    stroke_cm = 2 * shape.area / shape.length
    widest_px = round(np.clip(1.6 * stroke_cm, *WIDEST_STROKE_CM) * PX_PER_CM)
    widest = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (widest_px | 1,) * 2)
    strokes = ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, widest)
    layers = np.dstack([ink, cv2.dilate(strokes, np.ones((2, 2), np.uint8))])
    run = np.ones((1, round(SHORTEST_LINE_CM * PX_PER_CM)), np.uint8)
    turns_deg = np.arange(0, 360, STEP_DEG) if reading is None else np.arange(-LEAN_DEG, LEAN_DEG + 1, STEP_DEG)
    slack_px = round(2 * BELOW_CM * PX_PER_CM)
    areas: list[BaseGeometry] = []
    for turn_deg in turns_deg + np.angle(reading or 1, deg=True):
        turn = cv2.getRotationMatrix2D((half_cm * PX_PER_CM,) * 2, turn_deg, 1)
        upright = cv2.warpAffine(layers, turn, ink.shape, flags=cv2.INTER_NEAREST)
        rows = np.flatnonzero(cv2.erode(upright[..., 1], run).any(axis=1))
        if not len(rows):
            continue
        last = rows[rows < rows[0] + 0.7 * widest_px][-1]
        above, band, below = np.split(upright[..., 0], [max(0, rows[0] - slack_px), last + slack_px])
        if _is_spare(above, with_number) and _stands_off(band, below):
            corners = np.array([-1 - 1j, 1 - 1j, 1, -1]) * 2 * half_cm + 1j * (steps_cm[last] + BELOW_CM)
            corners = middle + corners * np.exp(1j * np.radians(turn_deg))
            areas.append(shapely.Polygon(np.column_stack([corners.real, corners.imag])))
    return areas


def label_band(shape: BaseGeometry, reading: complex) -> BaseGeometry:
    """The top of a drawing, as deep as a label is. Under heavy blur, no line can be made out to narrow it."""
    upright = shapely.get_coordinates(shape.convex_hull) @ (1, 1j) / reading
    left, right, top = upright.real.min() - 1, upright.real.max() + 1, upright.imag.min()
    corners = (np.array([left, right, right, left]) + 1j * (top + np.array([-1, -1, 1, 1]) * NUMBER_CM[1])) * reading
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))


def _stands_off(band: np.ndarray, below: np.ndarray) -> bool:
    """Whether a stroke has a drawing beneath it and a free end, which the side of a box or a circle lacks."""
    along = np.flatnonzero(band.any(axis=0))
    if 2 * below.sum() < band.sum() or not len(along):
        return False
    joins = np.flatnonzero(below[:2].any(axis=0))
    return bool(not len(joins) or max(joins[0] - along[0], along[-1] - joins[-1]) > FREE_END_CM * PX_PER_CM)


def _is_spare(above: np.ndarray, with_number: bool) -> bool:
    rows, columns = np.nonzero(above)
    if not len(rows):
        return True
    extent_cm = np.array([np.ptp(columns), len(above) - rows.min()]) / PX_PER_CM
    return with_number and bool((extent_cm < NUMBER_CM).all())
