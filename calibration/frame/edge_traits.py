"""What a line along one side looks like: a frame's edge, a pen stroke, a shadow or a reflection."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, ranked
from calibration.frame.strips import STATIONS, Strip, blur_for

# Shares of the board's diagonal.
WIDEST_STROKE_SHARE = 0.007  # most frames are wider than this, and pen strokes narrower
NARROWEST_FRAME_SHARE = 0.0045  # seen at an angle
USUAL_FRAME_SHARE = 0.016
WIDEST_FRAME_SHARE = 0.03
LIP_SHARE = 0.004  # a frame's inner wall, its shadow and its reflection all lie about this near the true edge
WOBBLE_SHARE = 0.0002  # no hand draws straighter than this

LEAST_SUPPORT = 0.28  # of a side's stations, for a line to count at all
END_STATIONS = 6
SAME_COLOUR = 0.035  # as a share, in every channel
PALE_FRAME = 0.35  # as the logarithm of a ratio of colours
FAINT_SHARE = 0.4  # of a neighbouring edge's strength
LEAST_DOUBT_PX = 0.6  # blur and the camera's tone curve shift any edge toward its darker side by up to this
RAMP_DOUBT = 0.15  # in a soft picture, that shift grows to this share of an edge's width


@dataclass(frozen=True, eq=False)
class Edge:
    points_px: Points
    doubt_px: float  # how far the whole edge may be from where the surface really ends
    frame_px: float  # the width of the frame beyond it, or 0 where none shows
    ramp_px: float  # the width that blur gives to the sharpest step in the frame
    tone: Floats  # the logarithm of the frame's colour over the surface's
    open_share: float  # of the side, where plain surface runs across the line with nothing to hide an edge
    pale: bool  # the frame is nearly as light as the surface
    faint: bool  # just beyond it, the colour is still the surface's
    bare: bool  # the wall seems to begin right at it
    wobbly: bool
    stroke: bool  # a line on the surface, not its end
    same_beyond: bool  # past any frame, the colour is the surface's again

    @property
    def seen_share(self) -> float:
        return len(self.points_px) / STATIONS


def describe_edge(strip: Strip, edges: np.ndarray, curve_px: Floats, board_px: float) -> Edge:
    stations = strip.station[edges]
    wobbly = bool(np.median(np.abs(strip.offset_px[edges] - curve_px[stations])) > max(WOBBLE_SHARE * board_px, 0.12))
    widest_stroke, past_stroke, past_frame = (
        round(share * board_px) + 2 for share in (WIDEST_STROKE_SHARE, USUAL_FRAME_SHARE, WIDEST_FRAME_SHARE)
    )
    logs, middle = strip.logs_along(curve_px), strip.reach_px
    # Colours are taken against the surface just inside the line, so that shading along the side drops out.
    inside = ranked(logs[:, middle - past_stroke : middle - widest_stroke // 2 : 2], axis=1)
    beyond = logs[:, middle:] - inside[:, None]
    colours = ranked(beyond[stations], axis=0)
    profile = np.abs(ranked(beyond, axis=0) if wobbly else colours).max(axis=1)
    band = ranked(colours[widest_stroke // 2 : widest_stroke + 1], axis=0) - ranked(colours[past_frame:], axis=0)
    same = profile < SAME_COLOUR
    surface = np.column_stack([np.interp(np.arange(STATIONS), stations, channel) for channel in inside[stations].T])
    outside = ranked(logs[:, middle + 2 : middle + past_stroke : 2], axis=1)
    uncovered = np.abs(inside - surface).max(axis=1) < 2 * SAME_COLOUR
    still_surface = uncovered & (np.abs(outside - surface).max(axis=1) < 2 * SAME_COLOUR)
    still_surface[stations] = False
    doubt_px, frame_px = _look_outward(strip, edges, curve_px, board_px)
    greens = np.exp(
        ranked((logs[:, middle - widest_stroke : middle + past_stroke, 1] - inside[:, 1:2])[stations], axis=0)
    )
    ramp_px = float(np.ptp(greens) / (np.abs(np.diff(greens)).max() + 1e-6))
    return Edge(
        strip.points_px(edges),
        max(doubt_px, RAMP_DOUBT * ramp_px, _overhang_px(strip, curve_px, board_px, uncovered)),
        frame_px,
        ramp_px,
        tone=ranked(colours[widest_stroke // 2 : widest_stroke + 1]).astype(np.float64),
        open_share=float(still_surface.mean()),
        pale=bool(profile[:widest_stroke].max() < PALE_FRAME),
        faint=bool(np.median(profile[2 : widest_stroke // 2 + 2]) < SAME_COLOUR),
        bare=not frame_px and bool(np.abs(band).max() < 2 * SAME_COLOUR),
        wobbly=wobbly,
        # Past a stroke the surface goes on. A white frame looks the same for a while, but it is dead straight.
        stroke=bool(same[widest_stroke : past_stroke if wobbly else past_frame].mean() > 0.9),
        same_beyond=bool(same[past_frame:].mean() > 0.5),
    )


def _overhang_px(strip: Strip, curve_px: Floats, board_px: float, uncovered: np.ndarray) -> float:
    """How far the surface runs on past the line at an end. A tray seen from below hides the edge between the ends."""
    beyond_px = strip.offset_px - curve_px[strip.station]
    outward = (beyond_px > -LIP_SHARE * board_px) & uncovered[strip.station]
    first_px = np.full(STATIONS, np.inf)
    np.minimum.at(first_px, strip.station[outward], beyond_px[outward])
    ends_px = np.sort([first_px[:END_STATIONS], first_px[-END_STATIONS:]])[:, END_STATIONS // 3]
    return float(ends_px[ends_px < USUAL_FRAME_SHARE * board_px].max(initial=0))


def _look_outward(strip: Strip, edges: np.ndarray, curve_px: Floats, board_px: float) -> tuple[float, float]:
    """How far the edge may be misplaced, and how wide the frame is, from the lines that run beside it."""
    beyond_px = np.round(strip.offset_px - curve_px[strip.station]).astype(int)
    near = (beyond_px > 1) & (beyond_px <= WIDEST_FRAME_SHARE * board_px)
    counts, strengths = (
        np.convolve(np.bincount(beyond_px[near], weights, minlength=3), np.ones(3), "same")
        for weights in (None, strip.strength[near])
    )
    lines_px = np.flatnonzero(counts > max(len(edges) / 2, LEAST_SUPPORT * STATIONS))
    # A faint edge just inside a strong one may be the frame's shadow or reflection, and the strong one the true edge.
    stronger = FAINT_SHARE * strengths[lines_px] > strip.strength[edges].sum()
    rivals_px = lines_px[stronger & (lines_px <= LIP_SHARE * board_px + 1)]
    doubt_px = max(LEAST_DOUBT_PX * blur_for(board_px), float(rivals_px[0] + 1) if len(rivals_px) else 0.0)
    return doubt_px, float(lines_px[lines_px > NARROWEST_FRAME_SHARE * board_px].max(initial=0))
