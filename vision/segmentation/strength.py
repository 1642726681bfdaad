"""Tells ink from what only looks like it: ghosts, smudges, dirt and the gaps between reflections."""

import cv2
import numpy as np

from vision.arrays import Flags, Floats
from vision.segmentation.pieces import Pieces, weighted_quantile
from vision.segmentation.white import Whitened

# Strength is a stroke's depth in its deepest channel, as it would be without glare.
SURE_STRENGTH = 0.2  # ghosts of erased ink stay below this
SURE_SHARE = 0.55  # where all the ink is faint, this share of its usual strength is enough
LEAST_SURE_STRENGTH = 0.13
WEAK_STRENGTH = 0.085  # a stroke may fade to this and still be followed
NEARBY_STROKES = 12
NEARBY_SHARE = 0.55  # a stroke with this share of the strength of the ink round it is ink too
GHOST_SHARE = 0.22  # one with less than this share is a ghost, even where it touches ink,
GHOST_SPECKS = 12  # unless it is as short as the tail of a stroke
FILL_DEPTH = 0.3
SOFTEST_INK = 1.35  # a mark with edges this many times softer than the strokes' is a smudge or a reflection
SPECK_STROKES = 1.5  # a lone spot with less area than this many squared stroke widths is dirt


def piece_strengths(pieces: Pieces, absorbances: Floats, light: Whitened) -> Floats:
    at = pieces.on_thumbnail(light.glare)
    glare = light.glare[at]
    colourful = np.clip(absorbances.max(axis=1) / np.maximum(absorbances.mean(axis=1), 0.02), 1, 1.6)
    # Between two reflections the board looks dark, but it is no darker than the board elsewhere.
    filled = 1 - (1 - pieces.peak * colourful) * glare > FILL_DEPTH
    clear = pieces.crisp > SURE_STRENGTH
    usual_blur_px = np.median(pieces.blur_px[clear]) if clear.any() else np.inf
    sharp = np.minimum(1, SOFTEST_INK * usual_blur_px / pieces.blur_px) ** 2
    fill = pieces.groups(filled)
    sharpest = np.zeros(len(fill))
    np.maximum.at(sharpest, fill, sharp)
    filled &= sharpest[fill] > 0.7
    strength = np.where(filled, pieces.peak, pieces.crisp * sharp) * colourful * np.minimum(glare, 1.4)
    between_streaks = (light.streaks[at] > 1.1) & (1 - (1 - pieces.peak) * light.streaks[at] < LEAST_SURE_STRENGTH)
    return np.asarray(np.where(between_streaks, np.minimum(strength, 1.2 * WEAK_STRENGTH), strength))


def follow_strokes(pieces: Pieces, strength: Floats) -> tuple[Flags, Flags]:
    """Which pieces are ink, and which others are faint strokes that might be."""
    weak = strength > WEAK_STRENGTH
    likely = strength > LEAST_SURE_STRENGTH
    if not likely.any():
        return likely, weak
    usual = weighted_quantile(strength[likely], pieces.area_px[likely], 0.5)
    sure = strength > np.clip(SURE_SHARE * usual, LEAST_SURE_STRENGTH, SURE_STRENGTH)
    # Where glare or a dry pen makes all the ink faint, faint is enough. Beside strong ink, it is a ghost.
    nearby = nearby_mean(pieces, strength, sure)
    sure |= (nearby > 0) & (strength > np.maximum(NEARBY_SHARE * nearby, 1.25 * WEAK_STRENGTH))
    pale = weak & ~sure & (strength < GHOST_SHARE * nearby)
    stretch = pieces.groups(pale)
    speck_px = SPECK_STROKES * pieces.stroke_px**2
    stroke = weak & ~(pale & (np.bincount(stretch, pieces.area_px)[stretch] > GHOST_SPECKS * speck_px))
    group = pieces.groups(stroke)
    sure_area, area = (np.bincount(group, pieces.area_px * chosen)[group] for chosen in (sure, weak))
    ink = stroke & (sure_area > speck_px) & (sure_area > 0.08 * area)
    group = pieces.groups(weak & ~ink)
    return ink, weak & ~ink & (np.bincount(group, pieces.area_px)[group] > 4 * speck_px)


def nearby_mean(pieces: Pieces, values: Floats, among: Flags) -> Floats:
    """For each piece, the mean of `values` over the pieces `among` round it, or 0 where there are few."""
    cell_px = NEARBY_STROKES * pieces.stroke_px
    row, column = ((pieces.mean(at) / cell_px).astype(int) for at in (pieces.y, pieces.x))
    sums = np.zeros((row.max(initial=0) + 1, column.max(initial=0) + 1, 2))
    np.add.at(sums, (row, column), np.column_stack([values, np.ones(len(values))]) * (pieces.area_px * among)[:, None])
    total, area = cv2.boxFilter(sums, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)[row, column].T
    return np.where(area > 8 * pieces.stroke_px**2, total / np.maximum(area, 1), 0)
