"""How far samples of a surface are from the look of a back, under whatever light suits it best."""

from typing import NamedTuple

import numpy as np

from cards.playing.crops import Floats

# Light may change a pattern by so much and no more. Glare is a grey veil, and a second lamp tints.
GAINS = (0.5, 1.9)
MOST_VEIL = 110  # 8-bit levels
MOST_TINT = 0.06  # of the brightness
DARK_LEVEL = 20  # is added to the brightness, because noise is a large share of black
NOISE = 0.02  # of the brightness: no two views agree more closely
LEEWAY = 0.08  # of the brightness: the difference at which a plain back is another colour altogether

_ALL = np.ones(4, np.float32)
_GREY = np.array([1, 1, 1, 0], np.float32)


class Compared(NamedTuple):
    """Squares of levels, with a row for each pose."""

    mean: Floats  # of what is seen, not squared
    spread: Floats  # of what is seen
    residues: Floats  # of each sample, under the light that suits the pattern best
    error: Floats
    leeway: Floats  # the error at which it is another thing, however unlike the table it is


def compare(seen: Floats, look: Floats, free: Floats) -> Compared:
    """`seen` is (poses, samples, 4), `look` is (samples, 4), and `free` weighs each pose's samples."""
    weights = (free / (free.sum(axis=1, keepdims=True) + 1e-3))[:, None]

    def average(values: Floats) -> Floats:
        return np.asarray((weights @ values[..., None])[:, 0], np.float32)

    mean, wanted_mean = weights @ seen, weights @ look
    seen, wanted = seen - mean, look - wanted_mean
    spread, wanted_spread = average(squares(seen)), average(squares(wanted))
    level, wanted_level = mean @ _GREY / 3, wanted_mean @ _GREY / 3
    hue, wanted_hue = mean - level[..., None] * _GREY, wanted_mean - wanted_level[..., None] * _GREY
    # Brightness has a small say, which settles the gain of a plain grey back.
    shared = average((seen * wanted) @ _ALL) + (hue * wanted_hue) @ _ALL + 0.01 * level * wanted_level
    gain = (shared / (wanted_spread + squares(wanted_hue) + 0.01 * wanted_level**2 + 1e-3)).clip(*GAINS)
    residues, brightness = squares(seen - gain[..., None] * wanted), level + DARK_LEVEL
    tint = np.abs(hue - gain[..., None] * wanted_hue) - MOST_TINT * brightness[..., None] * _GREY
    veil = np.abs(level - gain * wanted_level) - MOST_VEIL
    error = average(residues) + squares(np.maximum(tint, 0)) + 3 * np.maximum(veil, 0) ** 2 + (NOISE * brightness) ** 2
    busy, wanted_busy = spread + mean[..., 3] ** 2, gain**2 * (wanted_spread + wanted_mean[..., 3] ** 2)
    leeway = np.minimum(busy, wanted_busy) + (LEEWAY * brightness) ** 2
    return Compared(mean, spread, residues, error, leeway)


def squares(layers: Floats) -> Floats:
    return layers**2 @ _ALL
