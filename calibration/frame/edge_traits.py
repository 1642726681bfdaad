"""What a line along one side looks like: a frame's edge, a pen stroke, a shadow or a reflection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Points, ranked
from calibration.frame.strips import STATIONS, Strip, blur_for

# Shares of the board's diagonal.
WIDEST_STROKE_SHARE = 0.007  # most frames are wider than this, and pen strokes narrower
NARROWEST_FRAME_SHARE = 0.0045  # seen at an angle
USUAL_FRAME_SHARE = 0.016
WIDEST_FRAME_SHARE = 0.038

END_STATIONS = 6
SAME_COLOUR = 0.035  # as a share, in every channel
INK_DEPTH = 0.15  # a straight line that is fainter may be the edge of a glass board
FAINT_INK_DEPTH = 0.05
SHADE = 0.45  # as a logarithm: how much a shadow may darken the surface
PALE_FRAME = 0.35  # as the logarithm of a ratio of colours
LEAST_DOUBT_PX = 0.6  # blur and the camera's tone curve shift any edge toward its darker side by up to this
RAMP_DOUBT = 0.15  # in a soft picture, that shift grows to this share of an edge's width
OVERHANG_SHARE = 0.004
SHADOW_WIDTH = 1.5  # times that of the surface's own edge; a frame's shadow on the wall is softer


@dataclass(frozen=True, eq=False)
class Line:
    """Edges that follow one gentle curve along a strip."""

    edges: np.ndarray
    curve_px: Floats  # its offset at each station
    strength: float
    width_px: float
    wobbly: bool

    @property
    def offset_px(self) -> float:
        return float(self.curve_px.mean())

    @property
    def seen_share(self) -> float:
        return len(self.edges) / STATIONS


@dataclass(frozen=True, eq=False)
class Edge:
    points_px: Points
    doubt_px: float  # how far the whole edge may be from where the surface really ends
    beside_px: tuple[float, ...]  # how far beyond it each line lies that could be the frame's outside
    ramp_px: float  # the width that blur gives to the sharpest step in the frame
    tone: Floats  # the logarithm of the frame's colour over the surface's
    open_share: float  # of the side, where plain surface runs across the line with nothing to hide an edge
    pale: bool  # the frame is nearly as light as the surface
    bare: bool  # the wall seems to begin right at it
    cramped: bool  # the picture ends before a frame would
    wobbly: bool
    stroke: bool  # a line on the surface, not its end
    same_beyond: bool  # past any frame, the colour is the surface's again

    @property
    def seen_share(self) -> float:
        return len(self.points_px) / STATIONS

    @property
    def frame_px(self) -> float:
        """The most that its frame could measure, or 0 where none shows."""
        return max(self.beside_px, default=0.0)


def describe_edge(strip: Strip, line: Line, outer_lines: Sequence[Line], board_px: float) -> Edge:
    stations = strip.station[line.edges]
    widest_stroke, past_stroke, past_frame = (
        round(share * board_px) + 2 for share in (WIDEST_STROKE_SHARE, USUAL_FRAME_SHARE, 2 * USUAL_FRAME_SHARE)
    )
    logs, middle = strip.logs_along(line.curve_px, past_stroke, past_frame + widest_stroke), past_stroke
    # Colours are taken against the surface just inside the line, so that shading along the side drops out.
    inside = ranked(logs[:, : middle - widest_stroke // 2 : 2], axis=1)
    across = ranked((logs - inside[:, None])[stations], axis=0)
    colours = across[middle:]
    profile = np.abs(colours).max(axis=1)
    same = profile < SAME_COLOUR
    tone = ranked(colours[widest_stroke // 2 : widest_stroke + 1]).astype(np.float64)
    surface = np.column_stack([np.interp(np.arange(STATIONS), stations, channel) for channel in inside[stations].T])
    outside = ranked(logs[:, middle + 2 : middle + past_stroke : 2], axis=1)
    uncovered = np.abs(inside - surface).max(axis=1) < 2 * SAME_COLOUR
    shaded = (np.ptp(inside - surface, axis=1) < 2 * SAME_COLOUR) & (np.abs(inside - surface).max(axis=1) < SHADE)
    still_surface = shaded & (np.abs(outside - inside).max(axis=1) < SAME_COLOUR)
    still_surface[stations] = False
    greens = np.exp(across[middle - widest_stroke : middle + past_stroke, 1])
    ramp_px = float(np.ptp(greens) / (np.abs(np.diff(greens)).max() + 1e-6))
    beside_px = _beside_px(line, outer_lines, board_px)
    darkest = int(profile[:widest_stroke].argmax())
    own_width_px = darkest + int(np.argmax(profile[darkest:] < profile[darkest] / 2)) + ramp_px / 2
    reach = np.clip(strip.reach_px + round(line.offset_px) + past_stroke, 0, 2 * strip.reach_px)
    return Edge(
        strip.points_px(line.edges),
        max(
            LEAST_DOUBT_PX * blur_for(board_px),
            RAMP_DOUBT * ramp_px,
            _overhang_px(strip, line.curve_px, board_px, uncovered),
        ),
        beside_px,
        ramp_px,
        tone,
        open_share=float(still_surface.mean()),
        pale=bool(profile[:widest_stroke].max() < PALE_FRAME),
        bare=not beside_px and bool(np.abs(tone - ranked(colours[past_frame:])).max() < 2 * SAME_COLOUR),
        cramped=bool(strip.in_view[:, reach].mean() < 0.6),
        wobbly=line.wobbly,
        # A white frame begins with a thin dark line too, but it ends in another.
        stroke=_is_thin_line(across[middle - widest_stroke :], widest_stroke, line.wobbly)
        and not any(own_width_px < it < 1.3 * past_stroke for it in beside_px),
        same_beyond=bool(same[past_frame:].mean() > 0.5),
    )


def _is_thin_line(across: np.ndarray, widest_px: int, wobbly: bool) -> bool:
    """`across` runs outward from one stroke's width inside the edge."""
    depth = -float(across[widest_px // 2 : 2 * widest_px].min())
    change = np.abs(ranked(across[2 * widest_px : 3 * widest_px]) - ranked(across[: widest_px // 2 + 1])).max()
    return bool(
        depth > (FAINT_INK_DEPTH if wobbly else INK_DEPTH)
        and change < min(max(SAME_COLOUR, depth / 4), 2 * SAME_COLOUR)
    )


def _overhang_px(strip: Strip, curve_px: Floats, board_px: float, uncovered: np.ndarray) -> float:
    """How far the surface runs on past the line at an end. A tray seen from below hides the edge between the ends."""
    beyond_px = strip.offset_px - curve_px[strip.station]
    outward = (beyond_px > -OVERHANG_SHARE * board_px) & uncovered[strip.station]
    first_px = np.full(STATIONS, np.inf)
    np.minimum.at(first_px, strip.station[outward], beyond_px[outward])
    ends_px = np.sort([first_px[:END_STATIONS], first_px[-END_STATIONS:]])[:, END_STATIONS // 3]
    return float(ends_px[ends_px < USUAL_FRAME_SHARE * board_px].max(initial=0))


def _beside_px(line: Line, outer_lines: Sequence[Line], board_px: float) -> tuple[float, ...]:
    """To each sharp line that runs as far. If all are soft, to the nearest."""
    beside = [
        (other.offset_px - line.offset_px, other.width_px < SHADOW_WIDTH * line.width_px)
        for other in outer_lines
        if NARROWEST_FRAME_SHARE < (other.offset_px - line.offset_px) / board_px < WIDEST_FRAME_SHARE
        and other.seen_share > line.seen_share / 2
    ]
    return tuple(gap_px for gap_px, sharp in beside if sharp) or tuple(gap_px for gap_px, _ in beside[:1])
