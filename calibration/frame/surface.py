"""Finds the writing surface: guess from long lines, trace each guess to its inner edges, keep the best board."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, Picture, Points, apart, as_points, cross, is_quadrilateral, lengths, shared_area
from calibration.errors import CalibrationError
from calibration.frame.corners import runs_on, stops_short
from calibration.frame.edge_traits import Edge
from calibration.frame.edges import MOST_OPEN, MOSTLY_SEEN, align_with_frame
from calibration.frame.interior import judge_interior, stands_out, without_writing
from calibration.frame.lines import find_pieces_px, join_lines, lens_of, likeliest_lens
from calibration.frame.quads import Guess, clockwise, guess_boards
from calibration.frame.traced import Copies, trace
from calibration.frame.traced import Surface as Surface
from calibration.mapping import Mapping
from calibration.pictures import SHORTEST_SIDE_PX, find_fault, size_px

WORKING_PX = 2600  # markers and edges are looked for in a copy no longer than this; more pixels add only time
MOST_GUESSES = 40
MOST_TRACED = 6
# How far a side may be from its guess, as a share of the board's diagonal.
GUESS_SLACK = 0.012
CLICK_SLACK = 0.035
OTHER_LENS = 0.08  # in k1; lines are joined again if a traced board shows the lens to be this far from its guess
RIVAL_SCORE = 0.25  # of a sure board's guess: weaker ones are not worth tracing
APART = 0.1  # two areas that share less than this of either are side by side
WELL_SEEN = 0.6  # of a side
SMALL_AREA_SHARE = 0.15  # of the picture; drawn boxes are often this small, so more is asked of such a frame
SHADOW_RAMP = 2.5  # times the width of the middling side's; focus does not differ so much over one board
# Worth is counted in sides that are wholly seen.
MISSING_WORTH = 0.4
CLOSE_WORTH = 0.3
WRITING_WORTH = 0.5  # a projector's screen is a pale rectangle too, but nobody has written on it
HOLDER_COST = 1.5  # a framed board hangs on a door or under a screen, whereas paper or a drawing lies on a board
NO_BOARD = (
    "No whole board is in view. Put sticky notes, a sheet or a card on it, and take the picture again. "
    "Name the thing as in --with sticky-note, or point to the board with --corners."
)


@dataclass(frozen=True, eq=False)
class _Found:
    surface: Surface
    edges: list[Edge]
    guess: Guess
    written_on: bool

    @property
    def supports(self) -> Floats:
        """How far each side can be believed. Among framed sides, one with no frame may be a shirt or a shadow."""
        framed = sum(edge.frame_px > 0 for edge in self.edges) > 1
        plain = [framed and not (edge.frame_px or edge.cramped) for edge in self.edges]
        return np.array(
            [
                it.seen_share * (1 - 0.4 * bare) * (1 - 0.15 * it.wobbly)
                for it, bare in zip(self.edges, plain, strict=True)
            ]
        )

    @property
    def sure(self) -> bool:
        return self.surface.is_whole and bool(self.surface.frames_px.all()) and self.supports.min() > WELL_SEEN

    @property
    def worth(self) -> float:
        return float(self.supports.sum()) + MISSING_WORTH * (4 - len(self.edges)) + WRITING_WORTH * self.written_on

    def crosses(self, outer: "_Found") -> bool:
        """Whether its frame runs right across the other, which is then this board and a stretch of wall."""
        if not self.surface.is_whole:
            return False
        corners = outer.surface.mapping.to_unit(self.surface.corners_px)
        inside = np.abs((corners + np.roll(corners, -1, axis=0)) / 2 - 0.5).max(axis=1) < 0.5 - CLICK_SLACK
        framed = np.array([edge.frame_px > 0 and not edge.same_beyond for edge in self.edges])
        return bool(inside.any() and (framed & (self.supports > WELL_SEEN))[inside].all())

    def holds(self, inner: "_Found") -> bool:
        mine, theirs = self.surface.corners_px, inner.surface.corners_px
        within = shared_area(theirs, mine) > 0.97 and shared_area(mine, theirs) < 0.95
        return (
            within
            and (inner.sure or (not self.sure and inner.crosses(self)))
            and inner.written_on >= self.written_on
            and not any(it.wobbly and it.same_beyond for it in inner.edges)
        )


def find_surface(picture: Picture, rough_corners_px: ArrayLike | None = None) -> Surface:
    """The writing surface inside a frame that shows on all four sides. With rough corners, the one they point to."""
    if rough_corners_px is None:
        surfaces = [surface for surface in find_surfaces(picture) if surface.is_whole]
        if not surfaces:
            raise CalibrationError(find_fault(picture) or NO_BOARD, "thing")
        return surfaces[0]
    surface = refine_corners(picture, check_corners(rough_corners_px, picture))
    if surface is None:
        raise CalibrationError(
            find_fault(picture)
            or "There are not four straight edges near those corners. Check them against the picture.",
            "corners",
        )
    return surface


def find_surfaces(picture: Picture) -> list[Surface]:
    """Everything in view that passes for a whiteboard, the likeliest first. One side of it may be out of view."""
    if min(size_px(picture)) < SHORTEST_SIDE_PX:
        return []
    search = _Search(Copies(picture))
    pieces_px = find_pieces_px(search.copies.small)
    lens = likeliest_lens(search.copies.small, pieces_px)
    search.through(guess_boards(join_lines(pieces_px, lens)))
    # Under the wrong lens a long side falls into several lines, and only parts of the board are guessed.
    if search.bends and not any(one.sure for one in search.found):
        bend = float(np.median(search.bends))
        if abs(bend - lens.lens[0]) > OTHER_LENS:
            search.through(guess_boards(join_lines(pieces_px, lens_of(search.copies.small, bend))))
    found = search.found
    best: list[Surface] = []
    for one in sorted(found, key=lambda one: HOLDER_COST * any(map(one.holds, found)) - one.worth):
        if all(apart(one.surface.corners_px, other.corners_px, APART) for other in best):
            best.append(_doubted(one, found))
    return best


def _doubted(one: _Found, found: list[_Found]) -> Surface:
    """Where another tracing of the same board is nearly as good, either may be the right one."""
    surface = replace(one.surface, in_use=one.sure and one.written_on)
    sides_px = np.roll(surface.corners_px, -1, axis=0) - surface.corners_px
    for rival in (it.surface for it in found if abs(it.worth - one.worth) < CLOSE_WORTH):
        off_px = rival.corners_px - surface.corners_px
        if rival.missing == surface.missing and lengths(off_px).max() < CLICK_SLACK * surface.mapping.diagonal_px:
            across_px = np.abs(cross(sides_px, off_px + np.roll(off_px, -1, axis=0))) / 2 / lengths(sides_px)
            surface = replace(surface, doubts_px=np.maximum(surface.doubts_px, across_px))
    return surface


def find_boxes(picture: Picture) -> list[Surface]:
    """The largest box that is drawn or taped on the board, if there is one."""
    copies = Copies(picture)
    pieces_px = find_pieces_px(copies.small)
    guesses = islice(guess_boards(join_lines(pieces_px, likeliest_lens(copies.small, pieces_px))), MOST_GUESSES)
    boxes: list[tuple[int, float, Surface]] = []
    for guess in islice((it for it in guesses if it.missing is None), 2 * MOST_TRACED):
        traced = trace(copies, align_with_frame(copies.small, guess.mapping, GUESS_SLACK), drawn=True)
        if traced and all(edge.seen_share > WELL_SEEN for edge in traced[1]):
            # The light may fall off beyond one side, but so may a wall begin, so four are better than three.
            on_board = sum(edge.same_beyond for edge in traced[1])
            boxes += [(on_board, cv2.contourArea(traced[0].corners_px.astype(np.float32)), traced[0])] * (on_board > 2)
    return [max(boxes, key=lambda it: it[:2])[2]] if boxes else []


def refine_corners(picture: Picture, corners_px: Points) -> Surface | None:
    """The surface whose edges run near these clockwise corners, or None if they are not all there."""
    copies = Copies(picture)
    guess = Mapping.through(size_px(picture), corners_px).resized(size_px(copies.small))
    aligned = align_with_frame(copies.small, guess, CLICK_SLACK)
    traced = trace(copies, aligned) or trace(copies, aligned, drawn=True)
    if traced is None:
        return None
    surface, edges = traced
    strayed = lengths(surface.corners_px - corners_px).max() > CLICK_SLACK * surface.mapping.diagonal_px
    writing = any(edge.seen_share < MOSTLY_SEEN and edge.same_beyond and (edge.wobbly or edge.stroke) for edge in edges)
    return None if strayed or writing else surface


def check_corners(corners_px: ArrayLike, picture: Picture) -> Points:
    """The corners clockwise from the top left, if they can be a board's in this picture."""
    corners, picture_px = as_points(corners_px), np.array(size_px(picture))
    if len(corners) != 4 or not (np.abs(corners / picture_px - 0.5) < 0.6).all():
        raise CalibrationError(
            "The corners must be four points in the picture, which is {} x {} pixels. Check them.".format(*picture_px),
            "corners",
        )
    corners = clockwise(corners)
    shortest_px = lengths(np.roll(corners, -1, axis=0) - corners).min()
    if shortest_px < 0.05 * picture_px.max() or not is_quadrilateral(corners, least_sine=0.3):
        raise CalibrationError(
            "Those corners do not go round a board. Give the four corners of its surface, in pixels.", "corners"
        )
    return corners


class _Search:
    def __init__(self, copies: Copies) -> None:
        self.copies, self.wiped = copies, without_writing(copies.small)
        self.found: list[_Found] = []
        self.bends: list[float] = []  # k1, of whatever was traced

    def through(self, guesses: Iterator[Guess]) -> None:
        traced = 0
        for guess in islice(guesses, MOST_GUESSES):
            if traced == MOST_TRACED:
                break
            if all(self._may_rival(guess, one) for one in self.found):
                interior = judge_interior(self.copies.small, self.wiped, guess.mapping)
                if interior.board_like:
                    traced += 1
                    self._trace(guess, interior.written_on)

    def _trace(self, guess: Guess, written_on: bool) -> None:
        small = self.copies.small
        start = align_with_frame(small, guess.mapping, GUESS_SLACK, guess.missing)
        # Someone who stands at a side can draw the alignment onto their own outline, so the guess itself is tried too.
        for mapping in (start, guess.mapping):
            traced = trace(self.copies, mapping, guess.missing)
            if traced is None:
                return
            one = _Found(*traced, guess, written_on)
            self.bends.append(float(one.surface.mapping.lens[0]))
            if _is_frame(one) and not (runs_on(self.copies, one.surface) or stops_short(one.surface)):
                self.found.append(one)
            if (one.supports < WELL_SEEN).sum() != 1:
                return

    def _may_rival(self, guess: Guess, one: _Found) -> bool:
        """Whether tracing the guess could change the answer."""
        mine, theirs = guess.mapping.corners_px, one.surface.mapping.resized(guess.mapping.picture_size_px).corners_px
        if apart(mine, theirs, APART):
            return not guess.cut_short and guess.missing is None
        inside, covers = shared_area(mine, theirs), shared_area(theirs, mine)
        if one.supports.min() <= WELL_SEEN or (guess.missing is None and not one.sure):
            return covers > 0.5
        # Only a board that hangs within it is left to look for: all round, or on one side that cuts right across.
        if guess.missing is not None or guess.score < RIVAL_SCORE * one.guess.score or inside < 0.85 or covers > 0.92:
            return False
        return guess.least_seen > 0.85 or (not guess.cut_short and stands_out(self.wiped, guess.mapping))


def _is_frame(one: _Found) -> bool:
    """Tells a frame from thick pen lines, rows of writing and shadows, which can close round an area too."""
    edges, guess = one.edges, one.guess
    usual_ramp_px = np.median([edge.ramp_px for edge in edges])
    if any(not edge.frame_px and edge.ramp_px > SHADOW_RAMP * usual_ramp_px for edge in edges):
        return False
    framed = sum(edge.frame_px > 0 for edge in edges)
    same_beyond = sum(edge.same_beyond for edge in edges)
    area_px = cv2.contourArea(guess.mapping.corners_px.astype(np.float32))
    if guess.missing is not None or area_px < SMALL_AREA_SHARE * np.prod(guess.mapping.picture_size_px):
        all_round = framed > 1 and all(edge.frame_px or edge.cramped for edge in edges)
        return all_round and one.supports.min() > WELL_SEEN and same_beyond < 3
    if any(it.seen_share < WELL_SEEN and (not it.frame_px or it.wobbly or it.open_share > MOST_OPEN) for it in edges):
        return False
    return same_beyond < 3 or not any(edge.wobbly for edge in edges)
