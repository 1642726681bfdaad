"""Finds the writing surface: guess from long lines, follow each guess to its inner edges, keep what is a board."""

from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Picture, Points, as_points, is_quadrilateral, lengths
from calibration.errors import CalibrationError
from calibration.frame.edge_fit import fit_edges
from calibration.frame.edge_traits import LIP_SHARE, Edge
from calibration.frame.edges import MOST_OPEN, MOSTLY_SEEN, align_with_frame, find_inner_edges
from calibration.frame.interior import judge_interior, stands_out, without_writing
from calibration.frame.lines import find_lines
from calibration.frame.quads import Guess, clockwise, guess_boards
from calibration.mapping import ACROSS, LEVEL, Mapping, on_side
from calibration.pictures import SHORTEST_SIDE_PX, find_fault, full_size_px, halved_to, shrunk, size_px

SMALL_PX = 640  # the longer side of the copy in which boards are guessed
WORKING_PX = 2600  # edges are found in a copy no longer than this; more pixels add only time
MOST_GUESSES = 60
MOST_FOLLOWED = 6
# How far a side may be from its guess, as a share of the board's diagonal.
GUESS_SLACK = 0.012
CLICK_SLACK = 0.035
RIVAL_SCORE = 0.25  # of the best guess's: once a board is found, weaker guesses are not worth following
APART = 0.1  # two areas that share less than this of either are side by side
WELL_SEEN = 0.6  # of a side
BETTER_SEEN = 0.1
SMALL_AREA_SHARE = 0.15  # of the picture; drawn boxes are often this small, so more is asked of such a frame
MOST_NOISE_SHARE = 0.0006  # of the diagonal; edges that miss the best fit by more are not one flat rectangle's
WIDEST_RAMP_SHARE = 0.007  # of the diagonal; under more blur, a frame's inside cannot be told from its outside
SHADOW_RAMP = 2.5  # times the width of the middling side's; focus does not differ so much over one board
MOST_BEND = 0.6  # k1; stronger than any lens, so the sides themselves are curved
NO_BOARD = (
    "No whole board is in view. Put sticky notes, a sheet or a card on it, and take the picture again. "
    "Name the thing as in --with sticky-note, or point to the board with --corners."
)


@dataclass(frozen=True, eq=False)
class Surface:
    mapping: Mapping  # to the unit square
    edges_px: tuple[Points, ...]  # points on the top, right, bottom and left; none on a side that is out of view
    doubts_px: Floats  # top, right, bottom, left: how far the whole edge may be from where the surface really ends
    frames_px: Floats  # the frame's width at each side, or 0 where none shows
    tone: Floats | None = None  # the logarithm of the frame's colour over the surface's
    traced: bool = True  # its edges were seen, and not only pointed to

    @property
    def is_whole(self) -> bool:
        return all(len(edge) for edge in self.edges_px)

    def cm_per_px(self, sides_cm: Floats) -> Floats:
        """Across each side, at its middle, if the unit square has these sides."""
        middles_px = self.mapping.to_px(np.concatenate([on_side(side, np.array([0.5])) for side in range(4)]))
        return np.asarray(lengths(self.mapping.units_per_px(middles_px)[np.arange(4), ACROSS]) * sides_cm[ACROSS])

    def frame_cm(self, sides_cm: Floats) -> float | None:
        """The frame's width, if one shows. A tray or a shadow widens some sides, and blur hides others."""
        widths_cm = (self.frames_px * self.cm_per_px(sides_cm))[self.frames_px > 0]
        return float(np.median(widths_cm)) if len(widths_cm) > 1 else None

    def seen_sides_cm(self, sides_cm: Floats, shape: float) -> Floats:
        """Of the unit square, which has that shape and stops short where a side is out of view."""
        if not len(self.edges_px[0]) or not len(self.edges_px[2]):
            return np.array([sides_cm[0], sides_cm[0] / shape])
        return sides_cm if self.is_whole else np.array([sides_cm[1] * shape, sides_cm[1]])

    @property
    def corners_px(self) -> Points:
        """Clockwise from the top left."""
        return self.mapping.corners_px

    @property
    def outline_px(self) -> Points:
        return self.mapping.outline_px()


@dataclass(frozen=True, eq=False)
class _Found:
    surface: Surface
    written_on: bool
    edges: list[Edge]
    guess: Guess

    @property
    def wobbly_sides(self) -> int:
        return sum(edge.wobbly for edge in self.edges)

    @property
    def shadows(self) -> list[bool]:
        """Which sides are the soft edge of a shadow that lies across the board."""
        usual_px = np.median([edge.ramp_px for edge in self.edges])
        return [edge.wobbly and bool(edge.ramp_px > SHADOW_RAMP * usual_px) for edge in self.edges]

    @property
    def supports(self) -> Floats:
        """How much of each side is seen. Among framed sides, one with no frame may be only a shadow's edge."""
        framed = any(edge.frame_px for edge in self.edges)
        doubtful = np.array([framed and not edge.frame_px for edge in self.edges]) | self.shadows
        return np.where(doubtful, 0.5, 1.0) * np.array([edge.seen_share for edge in self.edges], np.float64)


def find_surface(picture: Picture, rough_corners_px: ArrayLike | None = None) -> Surface:
    """The writing surface inside the frame. With rough corners, it is the one that they point to."""
    if rough_corners_px is None:
        surfaces = find_surfaces(picture)
        if not surfaces:
            raise CalibrationError(find_fault(picture) or NO_BOARD)
        return surfaces[0]
    surface = refine_corners(picture, check_corners(rough_corners_px, picture))
    if surface is None:
        raise CalibrationError(
            find_fault(picture)
            or "There are not four straight edges near those corners. Check them against the picture."
        )
    return surface


def find_surfaces(picture: Picture) -> list[Surface]:
    """Everything in view that passes for a whiteboard, the likeliest first."""
    if min(size_px(picture)) < SHORTEST_SIDE_PX:
        return []
    working = halved_to(picture, WORKING_PX)
    small = shrunk(working, SMALL_PX)
    wiped = without_writing(small)
    found: list[_Found] = []
    guesses = islice(guess_boards(find_lines(small)), MOST_GUESSES)
    promising = (guess for guess in guesses if all(_worth_following(guess, other, wiped) for other in found))
    judged = ((guess, judge_interior(small, wiped, guess.mapping)) for guess in promising)
    for count, (guess, interior) in enumerate(pair for pair in judged if pair[1].board_like):
        if count >= MOST_FOLLOWED * (2 if found else 1):
            break
        new = _found(picture, working, small, guess, interior.written_on)
        if new is None:
            continue
        around = [other for other in found if _shared_area(new.surface.corners_px, other.surface.corners_px) > APART]
        if all(_hangs_on(new, other) or _completes(new, other) for other in around):
            found = [other for other in found if other not in around] + [new]
    # Part of a board still guides the search for the rest, but to measure by it would make every distance wrong.
    whole = [one for one in found if not any(one.shadows)]
    # A projector's screen is a pale rectangle too, but nobody has written on it.
    return [one.surface for one in sorted(whole, key=lambda one: not one.written_on)]


def refine_corners(picture: Picture, corners_px: Points) -> Surface | None:
    """The surface whose edges run near these clockwise corners, or None if they are not all there."""
    working = halved_to(picture, WORKING_PX)
    small = shrunk(working, SMALL_PX)
    guess = Mapping.through(size_px(picture), corners_px).resized(size_px(small))
    followed = _follow(picture, working, align_with_frame(small, guess, CLICK_SLACK), strokes_too=True)
    if followed is None:
        return None
    surface, edges = followed
    strayed = lengths(surface.corners_px - corners_px).max() > 2.5 * CLICK_SLACK * surface.mapping.diagonal_px
    writing = any(edge.seen_share < MOSTLY_SEEN and edge.same_beyond and (edge.wobbly or edge.stroke) for edge in edges)
    return None if strayed or writing else surface


def check_corners(corners_px: ArrayLike, picture: Picture) -> Points:
    """The corners clockwise from the top left, if they can be a board's in this picture."""
    corners, picture_px = as_points(corners_px), np.array(size_px(picture))
    if len(corners) != 4 or not (np.abs(corners / picture_px - 0.5) < 0.6).all():
        raise CalibrationError(
            "The corners must be four points in the picture, which is {} x {} pixels. Check them.".format(*picture_px)
        )
    corners = clockwise(corners)
    shortest_px = lengths(np.roll(corners, -1, axis=0) - corners).min()
    if shortest_px < 0.05 * picture_px.max() or not is_quadrilateral(corners, least_sine=0.3):
        raise CalibrationError(
            "Those corners do not go round a board. Give the four corners of its surface, in pixels."
        )
    return corners


def _found(picture: Picture, working: Picture, small: Picture, guess: Guess, written_on: bool) -> _Found | None:
    def follow(aligned: Mapping | None) -> _Found | None:
        followed = _follow(picture, working, aligned)
        return _Found(followed[0], written_on, followed[1], guess) if followed else None

    found = follow(align_with_frame(small, guess.mapping, GUESS_SLACK))
    # Someone who stands at a side can draw the alignment onto their own outline.
    if found and (found.supports < WELL_SEEN).sum() == 1:
        unaligned = follow(guess.mapping)
        found = unaligned if unaligned and _completes(unaligned, found) else found
    # From a crooked guess, a side can cross from one ridge of the frame to the next. Its own fit is a straighter start.
    if found and found.wobbly_sides in (1, 2) and not any(found.shadows):
        again = follow(found.surface.mapping.resized(size_px(small)))
        found = again if again and again.wobbly_sides < found.wobbly_sides else found
    return found if found and _is_frame(found.edges, guess) else None


def _follow(
    picture: Picture, working: Picture, aligned: Mapping | None, strokes_too: bool = False
) -> tuple[Surface, list[Edge]] | None:
    if aligned is None or not _is_lens(aligned):
        return None
    edges = find_inner_edges(working, aligned.resized(size_px(working)), strokes_too=strokes_too)
    if edges is None:
        return None
    if min(edge.ramp_px for edge in edges) > WIDEST_RAMP_SHARE * aligned.resized(size_px(working)).diagonal_px + 2:
        return None
    edges_px = tuple(full_size_px(edge.points_px, working, picture) for edge in edges)
    fit = fit_edges(aligned.resized(size_px(picture)), edges_px)
    if not _is_lens(fit.mapping) or fit.noise_px > MOST_NOISE_SHARE * fit.mapping.diagonal_px + 0.2:
        return None
    frames_px = np.array([edge.frame_px for edge in edges])
    doubts_px = np.array([edge.doubt_px for edge in edges])
    # Where one side shows a single line and the others a whole pale frame, that line may be the frame's outside.
    if (frames_px > 0).sum() >= 2 and any(edge.pale for edge in edges if edge.frame_px):
        doubts_px[[edge.bare for edge in edges]] += np.median(frames_px[frames_px > 0])
    # Whoever measured up to a drawn line may have measured to either side of it.
    doubts_px[[edge.stroke for edge in edges]] += LIP_SHARE * aligned.resized(size_px(working)).diagonal_px
    larger = picture.shape[1] / working.shape[1]
    tone = np.median([edge.tone for edge in edges], axis=0)
    return Surface(fit.mapping, edges_px, doubts_px * larger, frames_px * larger, tone), edges


def _is_lens(mapping: Mapping) -> bool:
    return bool(np.abs(mapping.lens).max() < MOST_BEND and mapping.diagonal_px < 4 * mapping.half_diagonal_px)


def _is_frame(edges: list[Edge], guess: Guess) -> bool:
    """Tells a frame from thick pen lines, rows of writing and shadows, which can close round an area too."""
    same_beyond = sum(edge.same_beyond for edge in edges)
    area_px = cv2.contourArea(guess.mapping.corners_px.astype(np.float32))
    if area_px < SMALL_AREA_SHARE * np.prod(guess.mapping.picture_size_px):
        return (
            all(edge.seen_share > WELL_SEEN and edge.frame_px and not edge.wobbly for edge in edges) and same_beyond < 3
        )
    if guess.cut_short and any(edge.same_beyond or not edge.frame_px for edge in edges):
        return False
    for edge in edges:
        weak = not edge.frame_px or (edge.wobbly and edge.same_beyond) or edge.open_share > MOST_OPEN
        if weak and edge.seen_share < WELL_SEEN:
            return False
    if sum(edge.wobbly and edge.seen_share < WELL_SEEN for edge in edges) > 1:
        return False
    return same_beyond < 3 or not any(edge.wobbly for edge in edges)


def _worth_following(guess: Guess, found: _Found, wiped: Picture) -> bool:
    """Once a board is found, only one beside it, one well within it or a better side for it can change the answer."""
    mine, theirs = guess.mapping.corners_px, found.guess.mapping.corners_px
    if not guess.cut_short and _mends_a_side(guess.mapping, found, 4 * GUESS_SLACK):
        return True
    if _shared_area(mine, theirs) < APART:
        return _shared_area(theirs, mine) < APART and not guess.cut_short
    if guess.score < RIVAL_SCORE * found.guess.score or _shared_area(mine, theirs) < 0.9:
        return False
    frameless = [side for side, edge in enumerate(found.edges) if not edge.frame_px]
    if not frameless:
        return _shared_area(theirs, mine) < 0.95 and not guess.cut_short and stands_out(wiped, guess.mapping)
    # A guess that keeps one of the frameless sides can do no better.
    on_sides = np.abs(found.guess.mapping.to_unit(mine)[:, ACROSS] - LEVEL) < 2 * GUESS_SLACK
    return bool((on_sides.sum(axis=0)[frameless] < 2).all())


def _mends_a_side(mapping: Mapping, found: _Found, slack: float) -> bool:
    """Whether `mapping` keeps the well seen sides of `found`, and takes in its poorly seen ones."""
    good = found.supports >= WELL_SEEN
    middles = np.concatenate([on_side(side, np.array([0.5])) for side in range(4)])
    units = mapping.to_unit(found.surface.mapping.resized(mapping.picture_size_px).to_px(middles))
    outside = (units[np.arange(4), ACROSS] - LEVEL) * (2 * LEVEL - 1)
    return bool(2 <= good.sum() < 4 and (outside < slack).all() and (outside[good] > -slack).all())


def _completes(new: _Found, old: _Found) -> bool:
    better = new.supports.sum() > old.supports.sum() + BETTER_SEEN
    return bool(better and _mends_a_side(new.surface.mapping, old, GUESS_SLACK))


def _hangs_on(inner: _Found, outer: _Found) -> bool:
    """A framed board hangs on a door or a wall panel, whereas paper or a drawing lies on a board."""
    framed = all(edge.frame_px and edge.seen_share > WELL_SEEN and not edge.same_beyond for edge in inner.edges)
    if all(edge.frame_px for edge in outer.edges) and any(edge.wobbly for edge in inner.edges):
        return False
    within = _shared_area(inner.surface.corners_px, outer.surface.corners_px) > 0.98
    smaller = _shared_area(outer.surface.corners_px, inner.surface.corners_px) < 0.98
    return framed and within and smaller and inner.written_on >= outer.written_on


def _shared_area(corners_px: Points, other_px: Points) -> float:
    """The share of the first quadrilateral that lies in the second."""
    first, second = corners_px.astype(np.float32), other_px.astype(np.float32)
    return float(cv2.intersectConvexConvex(first, second)[0] / cv2.contourArea(first))
