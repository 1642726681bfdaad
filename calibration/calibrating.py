"""From pictures and references to a calibration: gather what is in view, and fit all of it at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration import area
from calibration.arrays import Floats, Picture
from calibration.constraints import Extent, Rectangle
from calibration.errors import CalibrationError
from calibration.frame.choosing import candidate_surfaces, no_frame
from calibration.frame.rectangle import focal_for, frame_rectangle, frame_seen, shape_doubt, view_warnings
from calibration.frame.surface import WORKING_PX, Surface
from calibration.frame.typed_size import FRAME_DOUBT, Reading, by_shape, check_room, check_unit, readings, upright
from calibration.joint_fit import ANY_FOCAL, Focal, PlaneFit, fit_plane
from calibration.landmarks import find_landmarks
from calibration.margin import scale_errors
from calibration.model import Calibration, IfOuter
from calibration.references.evidence import Evidence, from_markers, from_things
from calibration.references.finder import find_things, same_spot
from calibration.references.given import References
from calibration.references.loose import LENS_SHARE, MOST_STRAIN, laid
from calibration.references.markers import FEWEST_MARKERS, Marker, find_markers
from calibration.references.things import Place
from calibration.size import BoardSize
from calibration.viewpoint import Viewpoints, find_viewpoints

GLANCE_PX = 1300  # markers are looked for at this size when the edges do the measuring
# Two sides that are each off by their whole tolerance add this much, in squared standard deviations.
SIZE_AGREES_COST = 20.0
TWO_BOARDS = "Two boards with writing are in view, and either could have that size. Point to yours with --corners."
WIDE_SHARE = 0.03  # margins wider than this are worth a word on how to narrow them
USELESS_SHARE = 0.25
MORE_PLACES = "Show more of them, spread round the drawings, or one at several places from a camera that stays put."
MORE_BOARD = "Move the camera back, or put a sheet or a card on the board. Name it as in --with a4."


def calibrate(pictures: Sequence[Picture], references: References) -> Calibration:
    """The pictures come from a camera that stays put, and may show one thing at several places."""
    if not pictures or len({picture.shape for picture in pictures}) > 1:
        raise CalibrationError("Give one or more pictures of one size, from a camera that stays put.")
    return calibrate_from(pictures[-1], [find_things(picture, references.things) for picture in pictures], references)


def calibrate_from(picture: Picture, places: Sequence[Sequence[Place]], references: References) -> Calibration:
    """`places` holds the things that were seen in each picture, and `picture` is the last of those pictures."""
    surfaces = candidate_surfaces(picture, references)
    whole = any(surface.is_whole for surface in surfaces)
    wanted = references.marker_bar_cm or references.marker_distance_cm or not (whole or references.things)
    markers = find_markers(picture, WORKING_PX if wanted else GLANCE_PX)
    if references.things:
        evidence = from_things(
            picture, _without_frames(places, surfaces), references, needed=not _sized(surfaces, references)
        )
    elif wanted and not markers and not surfaces:
        raise no_frame(picture, references)
    elif wanted and len(markers) >= (FEWEST_MARKERS if surfaces else 1):
        evidence = from_markers(picture, markers, references)
    else:
        evidence = Evidence()
    calibration = _by_frame(surfaces, evidence, references) or frameless(evidence, references)
    calibration = replace(calibration, mirrored=references.mirror, covered_px=evidence.covered_px)
    if calibration.frame is None:
        calibration = replace(calibration, landmarks=find_landmarks(picture, calibration.mapping))
    if references.play_area_px is not None:
        calibration = calibration.within(references.play_area_px)
    if calibration.method == "markers" or not evidence.printed:
        calibration = replace(calibration, warnings=(*calibration.warnings, *evidence.warnings))
    return with_markers(_judged(calibration, MORE_PLACES) if calibration.method == "things" else calibration, markers)


def with_markers(calibration: Calibration, markers: list[Marker]) -> Calibration:
    """Notes where the markers' paper covers the board, and whether they are seen in a mirror."""
    calibration = replace(calibration, covered_px=(*calibration.covered_px, *(it.paper_px for it in markers)))
    if markers and all(marker.mirrored != calibration.mirrored for marker in markers):
        if calibration.mirrored:
            return calibration.flipped().warning(
                "The markers show that the picture is not mirrored, so it was left as it is."
            )
        return calibration.flipped().warning("The markers show that the picture is mirrored, so it was turned back.")
    return calibration


def _sized(surfaces: list[Surface], references: References) -> bool:
    return bool(surfaces) and (references.has_side or bool(references.lengths))


def _without_frames(places: Sequence[Sequence[Place]], surfaces: list[Surface]) -> list[list[Place]]:
    """A board has much the shape of a sheet of paper, but it has a frame."""
    framed = [surface.corners_px for surface in surfaces if surface.frames_px.all()]
    return [[it for it in seen if not any(same_spot(it.corners_px, board) for board in framed)] for seen in places]


def _by_frame(surfaces: list[Surface], evidence: Evidence, references: References) -> Calibration | None:
    """By the first surface that the references do not speak against."""
    refusals = []
    fitting: list[tuple[Surface, Calibration]] = []
    for surface in surfaces:
        try:
            if not fitting or surface.in_use:
                fitting.append((surface, _FrameFit(surface, evidence, references).calibration()))
        except CalibrationError as refusal:
            refusals.append(refusal)
    if sum(surface.in_use for surface, _ in fitting) > 1:
        raise CalibrationError(TWO_BOARDS, "corners")
    for surface, calibration in fitting:
        if len(surfaces) == 1:
            return calibration
        x, y = surface.corners_px.mean(axis=0)
        return calibration.warning(
            f"More than one board is in view, and the one around pixel {x:.0f},{y:.0f} was used. "
            "Point to another with --corners."
        )
    if refusals and (not evidence.rectangles or references.corners_px is not None):
        raise refusals[0]
    return None


@dataclass
class _FrameFit:
    """One surface, with whatever else is known."""

    surface: Surface
    evidence: Evidence
    references: References

    def calibration(self) -> Calibration:
        surface, seen = self.surface, find_viewpoints(self.surface.mapping)
        typed = self.references.size
        notes: tuple[str, ...] = ()
        if typed and not surface.is_whole:
            check_room(typed, surface, seen)
        size = upright(typed, seen, shape_doubt(surface)) if typed and surface.is_whole else typed
        if size is not typed:
            self.references = replace(self.references, size=size)
            notes = (f"In this picture the board is {size}, not {typed}, so width and height were swapped.",)
        checked = self.evidence.rectangles or self.references.lengths
        reading, fit = self._checked(seen) if checked else self._as_typed(seen)
        mapping, sides_cm = area.from_middle(fit.mapping, fit.sides_cm[reading.extent])
        errors = scale_errors(fit, mapping, sides_cm, find_viewpoints(mapping).camera_cm(sides_cm))
        tolerance_cm = min(float(reading.extent.tolerances_cm.max()), float(errors.min() * sides_cm.min()))
        if not checked and reading.extent.known.all():
            sides_cm, tolerance_cm = reading.extent.sides_cm, float(reading.extent.tolerances_cm.min())
        alone = not self.evidence.rectangles
        calibration = Calibration(
            BoardSize.of(sides_cm, tolerance_cm),
            mapping,
            errors,
            method="edges" if surface.traced else "corners",
            warnings=(*notes, *reading.warnings, *view_warnings(surface, mapping, self.references.box, alone)),
            source=reading.source,
            if_outer=reading.if_outer,
            frame=frame_seen(surface, mapping, sides_cm) if surface.traced else None,
        )
        return calibration if surface.is_whole else _judged(calibration, MORE_BOARD)

    def _as_typed(self, seen: Viewpoints) -> tuple[Reading, PlaneFit]:
        surface, size = self.surface, self.references.size
        if not self.references.has_side:
            raise CalibrationError("Give the size of the surface inside the frame, as in --size 120x90.", "size")
        options = readings(self.references, surface, seen)
        if size and surface.traced:
            check_unit(size, surface, seen)
        reading = by_shape(options, size, seen, shape_doubt(surface)) if size and surface.is_whole else options[0]
        return reading, self._fit(reading.extent, seen, focal_for(surface, reading.extent))

    def _checked(self, seen: Viewpoints) -> tuple[Reading, PlaneFit]:
        """The things and lengths measure the frame. A typed size joins them only if it agrees."""
        words = " and ".join(filter(None, [self.evidence.words, "the length given" * bool(self.references.lengths)]))
        measured = Reading(Extent.guessed(self._rough_sides_cm(seen)), f"measured by {words}")
        free = self._fit(measured.extent, seen)
        most_cost = self.evidence.cost + MOST_STRAIN * (1 + len(self.evidence.rectangles) / 2)
        if not free.cost < most_cost or not self.evidence.lies_on(self.surface):
            raise CalibrationError(
                f"The board's edges and {words} do not agree. Check that all is flat on the board, and each length."
            )
        if not self.references.has_side:
            return measured, free
        fits = [(it, self._fit(it.extent, seen)) for it in readings(self.references, self.surface, seen)]
        agreeing = [(reading, fit) for reading, fit in fits if fit.cost < free.cost + SIZE_AGREES_COST]
        if not agreeing:
            note = f"The size that was typed does not agree with {words}, so it was not used. Check both."
            return replace(measured, warnings=(note,)), free
        # Of two readings that are both within their tolerances, one may still be clearly the likelier.
        if len(agreeing) == 2 and abs(agreeing[0][1].cost - agreeing[1][1].cost) < SIZE_AGREES_COST / 2:
            (reading, fit), (outer, outer_fit) = agreeing
            scale = float((outer_fit.sides_cm[outer.extent] / fit.sides_cm[reading.extent]).min())
            return replace(reading, if_outer=IfOuter(scale, FRAME_DOUBT * (1 - scale)) if scale < 1 else None), fit
        reading, fit = min(agreeing, key=lambda pair: pair[1].cost)
        return Reading(reading.extent, f"from the size typed and {words}"), fit

    def _rough_sides_cm(self, seen: Viewpoints) -> Floats:
        """Of the surface's unit square, from the first thing or length."""
        shape = np.array([seen.shape, 1.0])
        if self.references.lengths:
            known = self.references.lengths[0]
            return np.asarray(
                shape
                * known.cm
                / math.dist(*self.surface.mapping.to_unit(np.array([known.from_px, known.to_px])) * shape)
            )
        first = self.evidence.rectangles[0]
        corners = self.surface.mapping.to_unit(first.corners_px) * shape
        return np.asarray(shape * math.hypot(*first.extent.sides_cm) / math.dist(corners[0], corners[2]))

    def _fit(self, extent: Extent, seen: Viewpoints, focal: Focal | None = ANY_FOCAL) -> PlaneFit:
        sides_cm = self.surface.seen_sides_cm(extent.sides_cm, seen.shape)
        start = area.in_cm(self.surface.mapping, sides_cm)
        rectangles = [
            frame_rectangle(self.surface, extent, seen, sides_cm, self.references.box),
            *self.evidence.rectangles,
        ]
        known_lengths = (*self.evidence.lengths, *self.references.lengths)
        lens_share = LENS_SHARE if self.evidence.rectangles and not self.surface.traced else 1.0
        for _ in range(2 if focal else 1):  # the second round starts from a better mapping
            rectangles[1:] = [laid(each, start) for each in rectangles[1:]]
            fit = fit_plane(start, rectangles, known_lengths, lens_share=lens_share, focal=focal)
            start = fit.mapping if fit.cost < math.inf else start
        return fit


def frameless(evidence: Evidence, references: References) -> Calibration:
    assert evidence.start is not None
    rectangles: list[Rectangle] = list(evidence.rectangles)
    fit = fit_plane(evidence.start, rectangles, (*evidence.lengths, *references.lengths), lens_share=LENS_SHARE)
    if references.lengths and not fit.cost < evidence.cost + MOST_STRAIN:
        raise CalibrationError(
            f"The length given does not agree with {evidence.words}. Check its ends and its unit, and the thing's size."
        )
    corners_px = np.concatenate([each.corners_px for each in rectangles])
    mapping, sides_cm = (area.around if evidence.printed else area.in_view)(fit.mapping, corners_px)
    calibration = Calibration(
        _play_area_size(sides_cm, evidence),
        mapping,
        scale_errors(fit, mapping, sides_cm, find_viewpoints(mapping).camera_cm(sides_cm)),
        method="markers" if evidence.printed else "things",
        bounds="chosen" if evidence.printed else "view",
        source=f"measured by {evidence.words}",
    )
    if evidence.printed:
        side_cm = float(fit.sides_cm[rectangles[0].extent][0])
        error = min(evidence.printed.error, float(calibration.scale_errors.min()))
        calibration = replace(calibration, printed=replace(evidence.printed, side_cm=side_cm, error=error))
    if references.has_side:
        return calibration.warning(f"No frame could be used, so {evidence.words} gave the scale, and not the size.")
    return calibration


def _play_area_size(sides_cm: Floats, evidence: Evidence) -> BoardSize:
    try:
        return BoardSize.of(sides_cm, 0.0)
    except CalibrationError:
        if evidence.printed:
            raise CalibrationError("The markers do not go round an area. Spread them along its four sides.") from None
        raise CalibrationError(
            f"By {evidence.words}, the view is {sides_cm[0]:.0f} x {sides_cm[1]:.0f} cm, which is no play area. "
            "Check what it is, and face the board more squarely.",
            "thing",
        ) from None


def _judged(calibration: Calibration, advice: str) -> Calibration:
    """Asks for one more thing where the margins are wide, and insists where they are useless."""
    share = calibration.margin_cm(1)
    if not share < USELESS_SHARE:
        raise CalibrationError(f"This picture cannot fix the scale. {advice}", "another_place")
    return (
        calibration.warning(f"Margins are about {share:.0%} of each length. {advice}")
        if share > WIDE_SHARE
        else calibration
    )
