"""Groups new ink by where it lies, and settles which pen drew each group."""

import numpy as np

from calibration.model import Calibration
from vision.background.sittings import share_inside, span_cm
from vision.drawings.range_lines import SHORTEST_CM, as_line
from vision.drawings.untidy_labels import LARGEST_DIGIT_CM
from vision.ink import Ink
from vision.marks import Mark, gaps_cm, joined
from vision.pens.clusters import PENS_APART
from vision.pens.tints import absorbances_at, evened, tint_of
from vision.segmentation.pieces import connected

ONE_PLACE_CM = 4.5  # from a drawing to its label, at most
OTHER_PEN_SHARE = 0.15  # less of a second pen than this, in one place, is the first pen misjudged;
OTHER_PEN_CM = 3.0  # so is anything smaller than a drawing,
MINGLED_SHARE = 0.5  # and ink of which this much lies within the first pen's outline


def places(marks: list[Mark], ink: Ink, board: Calibration) -> list[list[Mark]]:
    """The marks in groups that lie together and have one pen."""
    if not marks:
        return []
    place_of = connected(len(marks), *np.nonzero(np.isfinite(gaps_cm(marks, ONE_PLACE_CM))))
    groups = []
    for place in np.unique(place_of):
        near = _with_pens_agreed([marks[at] for at in np.flatnonzero(place_of == place)], ink, board)
        groups += [[mark for mark in near if mark.pen == pen] for pen in sorted({mark.pen for mark in near})]
    return groups


def _with_pens_agreed(marks: list[Mark], ink: Ink, board: Calibration) -> list[Mark]:
    by_pen = {pen: [mark for mark in marks if mark.pen == pen] for pen in sorted({mark.pen for mark in marks})}
    areas = {pen: sum(mark.shape.area for mark in own) for pen, own in by_pen.items()}
    main = max(areas, key=lambda pen: (not _is_only_a_label(by_pen[pen]), areas[pen]))
    outline = joined(by_pen[main]).convex_hull

    def misjudged(pen: str) -> bool:
        own = by_pen[pen]
        slight = span_cm(own) < OTHER_PEN_CM or areas[pen] < OTHER_PEN_SHARE * areas[main]
        if slight or _is_only_a_label(own) or share_inside(own, outline) > MINGLED_SHARE:
            return True
        # Under a new lamp, a pen's tint can fall between two known pens', and its strokes go to both.
        return abs(_tint(own, ink, board) - _tint(by_pen[main], ink, board)) < PENS_APART

    strays = {pen for pen in areas if pen != main and misjudged(pen)}
    return [Mark(main, mark.shape) if mark.pen in strays else mark for mark in marks]


def _is_only_a_label(marks: list[Mark]) -> bool:
    """A digit or two, with or without a line. Their strokes are lone and thin, so show their colour least."""
    longest, *rest = sorted(marks, key=lambda mark: -mark.span_cm)
    digits, limit_cm = (rest, LARGEST_DIGIT_CM) if as_line((longest,), SHORTEST_CM) else (marks, OTHER_PEN_CM)
    return 0 < len(digits) <= 2 and all(mark.span_cm < limit_cm for mark in digits)


def _tint(marks: list[Mark], ink: Ink, board: Calibration) -> complex:
    points_px = ink.view.from_photo(board.to_px(np.concatenate([mark.points for mark in marks])))
    x, y = np.rint(points_px).astype(int).clip(0, np.subtract(ink.depth.shape[::-1], 1)).T
    return complex(evened(tint_of(absorbances_at(ink.whitened, x, y).mean(axis=0))))
