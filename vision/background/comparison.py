"""Compares a thumbnail with an earlier one, and separates a change of light from a change of what is there."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import ranked
from vision.arrays import Layer, Picture
from vision.background.masks import contrast, crowded, grown, mask_of

# Differences and contrasts are shares of the brighter level.
DARK_LEVEL = 24  # of 255, added to that level because noise is a large share of black
DIM_LEVEL = 70  # under this, compression errs by as many levels however dark the colour is
CHANGE = 0.06  # a faint stroke makes this much in a thumbnail
HINT = 0.028  # a white sleeve over a white board may make no more
NOISE_MEDIANS = 5
SHIVER_SHARE = 0.3  # of the contrast that both pictures have at a spot: a shift of under a pixel makes this much
DETAIL = 0.12  # the contrast of something that would be missed if it were covered

NEW_LIGHT = 0.1  # a change of light by this share is worth a new picture
CELL_PX = 8  # light is followed on a grid this coarse,
LIGHT_STEP = 0.05  # into each cell that is this near to what its neighbours foretell
LIGHT_ROUNDS = 8
SAME_DETAIL = 0.9  # the correlation between two views of the same cell


@dataclass(frozen=True, eq=False)
class Comparison:
    """All of the thumbnail's size."""

    before: Picture
    now: Picture
    light: Layer  # float32 colour: how many times brighter the light is now
    residue: Layer  # float32 colour, signed: the difference that light does not explain
    edges: Layer  # the contrast of that difference
    changed: Layer  # mask
    hinted: Layer  # mask: changed, or slightly different over some width
    contrast_before: Layer
    contrast_now: Layer

    def is_relit(self, within: Layer) -> bool:
        return bool(np.abs(np.log(self.light[::8, ::8][within[::8, ::8] > 0])).max() > NEW_LIGHT)


def compare(before: Picture, now: Picture, zone: Layer) -> Comparison:
    then, seen = before.astype(np.float32), now.astype(np.float32)
    grey_before, grey_now = log_grey(then), log_grey(seen)
    light = _light(then, seen, zone, _same_detail(grey_before, grey_now))
    # In place, since this runs whenever something has moved.
    expected = np.multiply(then, light, out=then)
    np.minimum(expected, 255, out=expected)
    level = cv2.max(seen, expected)
    np.maximum(level, DIM_LEVEL, out=level)
    level += DARK_LEVEL
    residue = np.subtract(seen, expected, out=seen)
    residue /= level
    contrast_before, contrast_now = contrast(grey_before), contrast(grey_now)
    allowance = SHIVER_SHARE * cv2.min(contrast_before, contrast_now)
    changed = crowded(_standing_out(residue, allowance, CHANGE, zone), 3, 3)
    hinted = _standing_out(cv2.blur(residue, (3, 3)), allowance, HINT, zone)
    edges = contrast(grey_now - log_grey(expected))
    return Comparison(before, now, light, residue, edges, changed, changed | hinted, contrast_before, contrast_now)


def steps(picture: Picture) -> Layer:
    """The contrast, in any colour, of the edges between broad areas. Strokes have none."""
    return _largest(contrast(cv2.log(cv2.medianBlur(picture, 5).astype(np.float32) + DARK_LEVEL)))


def _standing_out(residue: Layer, allowance: Layer, least: float, zone: Layer) -> Layer:
    samples = np.ascontiguousarray(residue[::4, ::4])
    # Noise is the part that differs from one sample to the next: unexplained shadows may cover most of the view.
    rough = _largest(samples - cv2.blur(samples, (3, 3)))[zone[::4, ::4] > 0]
    # The lower quartile, since someone may fill half of the view. For noise it is two thirds of the median.
    noise = 1.5 * float(ranked(rough, 0.25))
    return mask_of(_largest(residue) - allowance > max(least, NOISE_MEDIANS * noise)) & zone


def log_grey(colours: Layer) -> Layer:
    return cv2.log(cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY) + DARK_LEVEL)


def _largest(colours: Layer) -> Layer:
    blue, green, red = cv2.split(np.abs(colours))
    return cv2.max(cv2.max(blue, green), red)


def _cells(layer: Layer) -> Layer:
    rows, columns = (max(1, side // CELL_PX) for side in layer.shape[:2])
    return cv2.resize(layer[: rows * CELL_PX, : columns * CELL_PX], (columns, rows), interpolation=cv2.INTER_AREA)


def _same_detail(before: Layer, now: Layer) -> Layer:
    """The cells that plainly show what they showed before, whatever the light."""
    mean_before, mean_now = _cells(before), _cells(now)
    spread_before, spread_now = _cells(before * before) - mean_before**2, _cells(now * now) - mean_now**2
    shared = _cells(before * now) - mean_before * mean_now
    return np.asarray((spread_before > (DETAIL / 4) ** 2) & (2 * shared > SAME_DETAIL * (spread_before + spread_now)))


def _light(then: Layer, seen: Layer, zone: Layer, same: Layer) -> Layer:
    """Spreads out from the usual gain over whatever varies gently, and so stops at the edge of a body."""
    gains = np.log((_cells(seen) + 1) / (_cells(then) + 1))
    inside = _cells(zone) > 0
    # A plain shirt before a plain board has an even gain too, so detail that still shows has the first say.
    witnesses = same & inside if (same & inside).sum() >= 8 else inside
    usual = np.median(gains[witnesses], axis=0)
    light: Layer = np.broadcast_to(usual, gains.shape).astype(np.float32)
    for _ in range(LIGHT_ROUNDS):
        agreeing = cv2.merge([((_largest(gains - light) < LIGHT_STEP) & inside).astype(np.float32)] * 3)
        weight = cv2.GaussianBlur(agreeing, (0, 0), 2) + 0.01
        light = cv2.blur(light, (3, 3))
        light += cv2.GaussianBlur((gains - light) * agreeing, (0, 0), 2) / weight
    light[grown(mask_of(inside), 1) == 0] = usual
    return cv2.resize(np.exp(light), then.shape[1::-1], interpolation=cv2.INTER_LINEAR)
