"""What the things or markers in view give to the fit."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Picture, Points
from calibration.constraints import KnownLength, Rectangle
from calibration.errors import CalibrationError
from calibration.frame.surface import Surface
from calibration.mapping import Mapping
from calibration.marker_design import SIDE_CM
from calibration.pictures import find_fault, size_px
from calibration.references.agreement import agreements, tightened
from calibration.references.finder import same_spot
from calibration.references.given import References
from calibration.references.loose import MOST_STRAIN, first_fit, fit_from
from calibration.references.markers import (
    FEWEST_MARKERS,
    MOST_PRINT_ERROR,
    UNCHECKED_PRINT_ERROR,
    Marker,
    marker_squares,
    printed_size,
    taped_length,
)
from calibration.references.things import Place
from calibration.size import PrintedSize

CLEARLY_BETTER = 0.25  # of one well seen place
SMALL_AREA_SHARE = 0.3  # of the picture


@dataclass(frozen=True, eq=False)
class Evidence:
    rectangles: tuple[Rectangle, ...] = ()
    lengths: tuple[KnownLength, ...] = ()
    start: Mapping | None = None  # to centimetres, from these alone
    cost: float = 0.0  # of that fit
    words: str = ""
    covered_px: tuple[Points, ...] = ()
    printed: PrintedSize | None = None
    warnings: tuple[str, ...] = ()

    def lies_on(self, surface: Surface) -> bool:
        """Whether every rectangle is on the surface, and none of them is the surface itself."""
        middles_px = np.array([each.corners_px.mean(axis=0) for each in self.rectangles]).reshape(-1, 2)
        inside = (np.abs(surface.mapping.to_unit(middles_px) - 0.5) < 0.5).all()
        return bool(inside) and not any(same_spot(each.corners_px, surface.corners_px) for each in self.rectangles)


def from_things(picture: Picture, places: Sequence[Sequence[Place]], references: References, needed: bool) -> Evidence:
    """`places` holds what was seen in each picture. If they are not `needed`, finding none is only worth a warning."""
    distinct: list[Place] = []
    for place in (place for seen in places for place in seen):
        if not any(same_spot(place.corners_px, other.corners_px) for other in distinct):
            distinct.append(place)
    found = agreements(size_px(picture), distinct)
    names = " or ".join(thing.words for thing in references.things)
    problem = None
    if not found:
        problem = f"No {names} can be made out. Hold it flat on the board with all four edges showing."
        if any(thing.bordered for thing in references.things):
            problem += " A card shows best with its back to the camera."
    elif len(found) > 1 and found[1].worth > found[0].worth - CLEARLY_BETTER:
        problem = f"Things of different sizes could be the {names}. Take the others away, or show it at more places."
    if problem and needed:
        raise CalibrationError(find_fault(picture) or problem, "thing")
    if problem:
        return Evidence(warnings=(f"{problem} It was not used.",))
    best = tightened(found[0])
    counts = Counter(place.thing.words for place in best.places)
    words = " and ".join(f"the {name}" + f" at {count} places" * (count > 1) for name, count in counts.items())
    # One that is in every picture stays on the board, whether or not it lies flat enough to measure by.
    staying = [it for it in places[-1] if all(any(same_spot(it.corners_px, o.corners_px) for o in s) for s in places)]
    area_px = max(cv2.contourArea(place.corners_px.astype(np.float32)) for place in best.places)
    covered_px = tuple(
        it.outline.covered_px(it.border or 0)
        for it in staying
        if cv2.contourArea(it.corners_px.astype(np.float32)) < 1.5 * area_px
    )
    return Evidence(best.rectangles, (), best.fit.mapping, best.fit.cost, words, covered_px)


def from_markers(
    picture: Picture, markers: list[Marker], references: References, printed: PrintedSize | None = None
) -> Evidence:
    """`printed` is their size, if it is known from an earlier calibration."""
    if len(markers) < FEWEST_MARKERS:
        raise CalibrationError(
            f"Only {len(markers)} of the markers can be seen, and it takes {FEWEST_MARKERS}. "
            "Spread all eight round the play area, flat, uncovered and out of glare."
        )
    middle_px = np.mean([marker.corners_px for marker in markers], axis=(0, 1))
    markers = sorted(markers, key=lambda marker: math.dist(marker.corners_px[0], middle_px))
    printed = printed or printed_size(references.marker_bar_cm)
    squares = marker_squares(picture, markers, printed)
    fit = first_fit(size_px(picture), squares)[1]
    fit = fit_from(fit.mapping, squares)[1] if fit.cost < math.inf else fit
    if not fit.cost < MOST_STRAIN * len(markers):
        raise CalibrationError(
            "The markers do not lie flat in one plane, or differ in size. Tape them flat to the board."
        )
    evidence = Evidence(tuple(squares), (), fit.mapping, fit.cost, "the markers", (), printed)
    if references.marker_distance_cm is not None:
        taped = taped_length(markers, squares, references.marker_distance_cm)
        as_designed_cm = (
            math.dist(*fit.mapping.to_unit(np.array([taped.from_px, taped.to_px]))) * SIDE_CM / printed.side_cm
        )
        if not abs(taped.cm / as_designed_cm - 1) < MOST_PRINT_ERROR:
            raise CalibrationError(
                f"Markers 1 and 2 look about {as_designed_cm:.0f} cm apart, not {taped.cm:g} cm. "
                "Measure between the corners that their arrows point to, and check the unit."
            )
        evidence = replace(evidence, lengths=(taped,))
    return replace(evidence, warnings=_marker_warnings(evidence, references, size_px(picture)))


def _marker_warnings(evidence: Evidence, references: References, picture_size_px: tuple[int, int]) -> tuple[str, ...]:
    warnings = []
    if (
        evidence.printed
        and evidence.printed.error >= UNCHECKED_PRINT_ERROR
        and not (evidence.lengths or references.lengths)
    ):
        warnings.append(
            "Printers often shrink a page, so margins are wide. Give the distance between markers 1 and 2 with "
            "--marker-distance, or the length of the sheet's bar with --marker-bar."
        )
    corners_px = np.concatenate([each.corners_px for each in evidence.rectangles]).astype(np.float32)
    if math.prod(cv2.minAreaRect(corners_px)[1]) < SMALL_AREA_SHARE * math.prod(picture_size_px):
        warnings.append(
            "Only the rectangle round the markers is measured. Move them apart to take in more of the board."
        )
    return tuple(warnings)
