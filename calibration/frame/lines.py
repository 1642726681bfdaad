"""The long straight lines in a small picture, with the lens's bend taken out."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Picture, Points, cross, lengths
from calibration.mapping import LENS_TERMS, TERMS, Mapping

# Lengths here are in half diagonals of the picture, as in `Mapping.undistort`.
SHORTEST_PIECE = 0.03
ON_LINE = 0.005  # how far a piece's ends may be from the line that it is part of
SAME_EDGE = 0.012  # lines this close are one frame, and any of them will do for a first guess
SHORTEST_LINE = 0.12
PARALLEL_SINE = 0.1
MOST_PIECES = 300
MOST_SEEDS = 100
MOST_LINES = 36
BENDS = (0.0, -0.04, 0.04, -0.08, 0.08, -0.13, -0.18, -0.24, -0.3, -0.37, -0.45)  # k1, from a phone to an action camera
BEND_COST = 0.2  # between lenses that do equally well, the milder is likelier
REACH = 2.0  # a line is followed this far each way from the picture's middle
STEPS = 800
_MIDDLES = np.array([[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]])


@dataclass(frozen=True, eq=False)
class Lines:
    lens: Mapping  # only its lens means anything
    origins: Points  # each line's nearest point to the picture's middle
    directions: Points
    seen_so_far: Floats  # (lines, STEPS + 1): the length that shows as an edge, summed along each line
    in_view_so_far: Floats  # the same for the length that is in the picture
    border: np.ndarray  # which of them are the picture's own four sides, which stand in for a side that is out of view

    def seen(self, line: np.ndarray, start: Floats, end: Floats) -> Floats:
        """The length of each line that shows between two places along it."""
        return _between(self.seen_so_far, line, start, end)

    def in_view(self, line: np.ndarray, start: Floats, end: Floats) -> Floats:
        return _between(self.in_view_so_far, line, start, end)


def _between(so_far: Floats, line: np.ndarray, start: Floats, end: Floats) -> Floats:
    first, last = (np.clip((at + REACH) * (STEPS / (2 * REACH)), 0, STEPS).astype(int) for at in (start, end))
    return np.asarray(np.abs(so_far[line, last] - so_far[line, first]))


def likeliest_lens(small: Picture, pieces_px: Floats) -> Mapping:
    """The one under which the pieces join into the longest lines."""
    return max((lens_of(small, bend) for bend in BENDS), key=lambda lens: _straightness(lens, pieces_px))


def join_lines(pieces_px: Floats, lens: Mapping) -> Lines:
    pieces = lens.undistort(pieces_px)
    origins, directions = _join(pieces, MOST_SEEDS)
    members = _near(pieces, origins, directions, ON_LINE)
    nearby = _near(pieces, origins, directions, SAME_EDGE)
    piece_lengths, free = lengths(pieces[:, 1] - pieces[:, 0]), np.ones(len(pieces), bool)
    totals = members @ piece_lengths
    kept: list[int] = []
    for line in np.argsort(-totals)[: (totals > SHORTEST_LINE).sum()]:
        if piece_lengths[members[line] & free].sum() > max(SHORTEST_LINE, totals[line] / 2) and len(kept) < MOST_LINES:
            kept.append(line)
            free &= ~nearby[line]
    steps = np.linspace(-REACH, REACH, STEPS + 1)
    seen = np.zeros((len(kept) + 4, STEPS + 1))
    for row, line in enumerate(kept):
        spans = np.sort(pieces[nearby[line]] @ directions[line], axis=1)
        seen[row] = ((steps >= spans[:, :1]) & (steps <= spans[:, 1:])).any(axis=0)
    picture_px = np.array(lens.picture_size_px)
    origins = np.vstack([origins[kept], lens.undistort(_MIDDLES * picture_px)])
    directions = np.vstack([directions[kept], np.eye(2), np.eye(2)])
    origins = origins - directions * (origins * directions).sum(axis=1, keepdims=True)
    along_px = lens.distort(origins[:, None] + steps[::4, None] * directions[:, None])
    in_view = np.repeat((np.abs(along_px / picture_px - 0.5) < 0.5).all(axis=2), 4, axis=1)[:, : STEPS + 1]
    border = np.arange(len(origins)) >= len(kept)
    in_view[border] = False
    step = 2 * REACH / STEPS
    return Lines(lens, origins, directions, seen.cumsum(axis=1) * step, in_view.cumsum(axis=1) * step, border)


def find_pieces_px(small: Picture) -> Floats:
    """(N, 2 ends, 2), longest first."""
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
    # In the logarithm, an edge in shadow is as strong as one in the light.
    white = max(float(np.percentile(grey[::4, ::4], 90)), 1.0)
    levels = np.log(np.minimum(np.arange(256) / white, 1.3) + 0.15)
    levels = (levels - levels[0]) / (levels[-1] - levels[0] + 1e-9) * 255
    detector = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, scale=0.8, sigma_scale=0.6, quant=0.7)
    found = detector.detect(cv2.LUT(grey, levels.round().astype(np.uint8)))[0]
    pieces = np.zeros((0, 2, 2)) if found is None else np.asarray(found, np.float64).reshape(-1, 2, 2)
    spans_px = lengths(pieces[:, 1] - pieces[:, 0])
    order = np.argsort(-spans_px)[:MOST_PIECES]
    return np.asarray(pieces[order[spans_px[order] > SHORTEST_PIECE * np.hypot(*grey.shape) / 2]])


def lens_of(small: Picture, bend: float) -> Mapping:
    terms = np.zeros(TERMS)
    terms[LENS_TERMS.start] = bend
    return Mapping((small.shape[1], small.shape[0]), terms)


def _straightness(lens: Mapping, pieces_px: Floats) -> float:
    pieces = lens.undistort(pieces_px)
    members = _near(pieces, *_join(pieces, MOST_SEEDS // 3), ON_LINE / 2)
    # A piece that was straight in the picture speaks against a lens that would bend it.
    bent = np.abs(cross(lens.undistort(pieces_px.mean(axis=1)) - pieces[:, 0], pieces[:, 1] - pieces[:, 0]))
    straight = bent < ON_LINE * lengths(pieces[:, 1] - pieces[:, 0])
    # Lengths count as the camera saw them, or a stronger lens would win merely by stretching the picture.
    totals_px = members @ (lengths(pieces_px[:, 1] - pieces_px[:, 0]) * straight)
    return float((totals_px**2).sum() * (1 - BEND_COST * abs(lens.lens[0])))


def _join(pieces: Floats, seeds: int) -> tuple[Points, Points]:
    """Grows a line from each of the longest pieces, and gives a point on it and its direction."""
    spans, middles = pieces[:, 1] - pieces[:, 0], pieces.mean(axis=1)
    piece_lengths = lengths(spans)
    origins, directions = middles[:seeds], (spans / piece_lengths[:, None])[:seeds]
    z, span = middles @ [1, 1j], spans @ [1, 1j]
    for tolerance in (2 * ON_LINE, ON_LINE):
        weights = _near(pieces, origins, directions, tolerance) * piece_lengths + 1e-9 * np.eye(len(origins), len(z))
        weights /= weights.sum(axis=1, keepdims=True)
        # As complex numbers, the mean square about the centre points along twice the best line's angle.
        centres = weights @ z
        angles = np.angle(weights @ (z**2 + span**2 / 12) - centres**2) / 2
        origins = np.column_stack([centres.real, centres.imag])
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return origins, directions


def _near(pieces: Floats, origins: Points, directions: Points, tolerance: float) -> np.ndarray:
    """(lines, pieces): whether the piece lies along the line."""
    normals = directions @ np.array([[0.0, 1.0], [-1.0, 0.0]])
    first, last = (normals @ pieces[:, end].T - cross(directions, origins)[:, None] for end in (0, 1))
    parallel = np.abs(first - last) < PARALLEL_SINE * lengths(pieces[:, 1] - pieces[:, 0])
    return np.asarray((np.abs(first) < tolerance) & (np.abs(last) < tolerance) & parallel)
