"""A writing surface as its edges show it, and the way there from a rough guess."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Picture, Points, lengths
from calibration.frame.edge_fit import fit_edges
from calibration.frame.edge_traits import USUAL_FRAME_SHARE, WIDEST_STROKE_SHARE, Edge
from calibration.frame.edges import find_inner_edges
from calibration.frame.quads import squared_off
from calibration.mapping import ACROSS, Mapping, on_side
from calibration.pictures import full_size_px, halved_to, shrunk, size_px

SMALL_PX = 640  # the longer side of the copy in which boards are guessed
LONGEST_DIAGONAL_PX = 2100  # a larger board is traced in a halved copy, where noise is less and soft edges are sharp
MOST_NOISE_SHARE = 0.0006  # of the diagonal; edges that miss the best fit by more are not one flat rectangle's
MOST_DRAWN_NOISE_SHARE = 0.004
WIDEST_RAMP_SHARE = 0.007  # of the diagonal; under more blur, a frame's inside cannot be told from its outside
SAME_WIDTH = 0.17  # as a logarithm; a frame's depth makes it look wider on one side than on another
MOST_BEND = 0.6  # k1; stronger than any lens, so the sides themselves are curved


@dataclass(frozen=True, eq=False)
class Surface:
    mapping: Mapping  # to the unit square, which stops short where a side is out of view
    edges_px: tuple[Points, ...]  # points on the top, right, bottom and left; none on a side that is out of view
    doubts_px: Floats  # how far each whole edge may be from where the surface really ends
    beside_px: tuple[tuple[float, ...], ...] = ((),) * 4  # at each side, the widths that its frame could have
    tone: Floats | None = None  # the logarithm of the frame's colour over the surface's
    traced: bool = True  # its edges were seen, and not only pointed to
    in_use: bool = False  # it is surely a framed board, and has writing on it

    @property
    def corners_px(self) -> Points:
        """Clockwise from the top left."""
        return self.mapping.corners_px

    @property
    def outline_px(self) -> Points:
        return self.mapping.outline_px()

    @property
    def frames_px(self) -> Floats:
        """The most that the frame could measure at each side, or 0 where none shows."""
        return np.array([max(gaps_px, default=0.0) for gaps_px in self.beside_px])

    @property
    def missing(self) -> int | None:
        return next((side for side, edge in enumerate(self.edges_px) if not len(edge)), None)

    @property
    def is_whole(self) -> bool:
        """Whether some of every side shows."""
        return self.missing is None

    @property
    def spans(self) -> Floats:
        """The share of each side from its first point to its last."""
        units = (self.mapping.to_unit(edge)[:, 1 - axis] for edge, axis in zip(self.edges_px, ACROSS, strict=True))
        return np.array([np.ptp(along) if len(along) else 0.0 for along in units])

    def cm_per_px(self, sides_cm: Floats) -> Floats:
        """Across each side, at the middle of what shows of it, if the unit square has these sides."""
        middles_px = self.mapping.to_px(np.concatenate([on_side(side, np.array([0.5])) for side in range(4)]))
        middles_px = np.array(
            [it[len(it) // 2] if len(it) > 2 else mid for it, mid in zip(self.edges_px, middles_px, strict=True)]
        )
        return np.asarray(lengths(self.mapping.units_per_px(middles_px)[np.arange(4), ACROSS]) * sides_cm[ACROSS])

    def frame_cm(self, sides_cm: Floats) -> float | None:
        """The frame's width, if three sides agree on one. A tray, a shadow or its own depth widens only one or two."""
        scales = self.cm_per_px(sides_cm)
        logs = [
            np.log(np.array(gaps_px) * scale) for gaps_px, scale in zip(self.beside_px, scales, strict=True) if gaps_px
        ]
        for width in sorted((it for side in logs for it in side), reverse=True):
            nearest = np.array([side[np.abs(side - width).argmin()] for side in logs])
            if (agree := np.abs(nearest - width) < SAME_WIDTH).sum() > 2:
                return float(np.exp(nearest[agree].min()))
        return None

    def seen_sides_cm(self, sides_cm: Floats, shape: float) -> Floats:
        """Of the unit square, which has that shape, if the whole surface has these sides."""
        if self.missing is None:
            return sides_cm
        return np.asarray(np.array([shape, 1.0]) * (sides_cm[1] if self.missing % 2 else sides_cm[0] / shape))


class Copies:
    """A picture at the sizes at which it is searched."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._halves = [picture]
        self.small = shrunk(self.halved_to(4 * SMALL_PX), SMALL_PX)

    def halved_to(self, longest_px: float) -> Picture:
        while max(size_px(self._halves[-1])) > max(longest_px, SMALL_PX):
            self._halves.append(halved_to(self._halves[-1], max(size_px(self._halves[-1])) - 1))
        return next((it for it in self._halves if max(size_px(it)) <= longest_px), self._halves[-1])

    def for_board(self, mapping: Mapping) -> Picture:
        return self.halved_to(max(mapping.picture_size_px) * LONGEST_DIAGONAL_PX / mapping.diagonal_px)


def trace(
    copies: Copies, aligned: Mapping | None, missing: int | None = None, drawn: bool = False
) -> tuple[Surface, list[Edge]] | None:
    """From a mapping that lies along the frame. With `drawn`, a line of ink or tape will do for a side."""
    if aligned is None or not _is_lens(aligned):
        return None
    picture, working = copies.picture, copies.for_board(aligned)
    aligned = aligned.resized(size_px(working))
    edges = find_inner_edges(working, aligned, missing, drawn=drawn)
    if edges is None or np.median([it.ramp_px for it in edges.values()]) > WIDEST_RAMP_SHARE * aligned.diagonal_px + 2:
        return None
    edges_px = [np.zeros((0, 2))] * 4
    beside_px: list[tuple[float, ...]] = [()] * 4
    doubts_px, larger = np.zeros(4), picture.shape[1] / working.shape[1]
    for side, edge in edges.items():
        edges_px[side] = full_size_px(edge.points_px, working, picture)
        beside_px[side], doubts_px[side] = () if drawn else tuple(it * larger for it in edge.beside_px), edge.doubt_px
    fit = fit_edges(aligned.resized(size_px(picture)), edges_px)
    mapping = fit.mapping if missing is None else squared_off(fit.mapping, missing)
    most_noise = MOST_DRAWN_NOISE_SHARE if drawn else MOST_NOISE_SHARE
    if mapping is None or not _is_lens(mapping) or fit.noise_px > most_noise * mapping.diagonal_px + 0.2:
        return None
    frames = [edge for edge in edges.values() if 0 < edge.frame_px < 1.3 * USUAL_FRAME_SHARE * aligned.diagonal_px]
    pale_frame = len(frames) > 1 and any(edge.pale for edge in frames)
    for side, edge in edges.items():
        # Where one side shows a single line and the others a whole pale frame, that line may be the frame's outside.
        if pale_frame and edge.bare and not edge.cramped:
            doubts_px[side] += np.median([it.frame_px for it in frames])
        # Whoever measured up to a drawn line may have measured to either side of it.
        if drawn and edge.same_beyond:
            doubts_px[side] += max(edge.frame_px, WIDEST_STROKE_SHARE / 2 * aligned.diagonal_px)
    tone = np.median([edge.tone for edge in edges.values()], axis=0)
    return Surface(mapping, tuple(edges_px), doubts_px * larger, tuple(beside_px), tone), list(edges.values())


def _is_lens(mapping: Mapping) -> bool:
    return bool(np.abs(mapping.lens).max() < MOST_BEND and mapping.diagonal_px < 4 * mapping.half_diagonal_px)
