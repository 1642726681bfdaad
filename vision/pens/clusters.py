"""Finds which pens were used on a board, from where the tints of its ink gather."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Ints
from vision.pens.names import free_name, name_hues
from vision.pens.tints import FINE_SATURATION, Tints, evened, hue_deg
from vision.segmentation.pieces import weighted_quantile

# Distances below are between evened tints, where one pen's pieces scatter by about 0.25.
MAP_REACH = 3.6
MAP_STEP = 0.08
SCATTER = 0.22
VALLEY = 0.55  # two heaps of tints are two pens when the count between them falls below this share of the lower
PENS_APART = 0.55
STRAY_PENS_APART = 1.0  # strays near a known pen are more often that pen's crossings and fringes
FEWEST_PIECES = 2.5  # a pen needs about a filled dot's worth of ink
FEWEST_SHARE = 0.002
STRAY = 0.7  # a piece this far from every pen is not explained by any
MOST_PENS = 10

# A camera's contrast curve exaggerates the room's cast in dark tones, so black ink is tinted by up to this
# share of the board's own colour. A blue cast is not followed, as that would take thin blue ink for black.
BLACK_CAST = 0.9
BLUE = complex(np.exp(1j * np.radians(225)))
LEAST_SATURATION = 0.08  # nearer than this to the black pen, a heap is that pen
BLACK_SATURATION = 0.105  # farther than this from where black is expected, a heap is a colour
BROWN_SATURATION = 0.42  # orange ink is pale and pure, brown is dark and dull
BROWN_DEPTH = 0.5


@dataclass(frozen=True)
class Pen:
    name: str
    tint: complex


@dataclass(frozen=True)
class Heap:
    """A tint that many pieces share, and their depth."""

    tint: complex
    depth: float

    @property
    def least_saturation(self) -> float:
        """Cameras wash the colour out of thin, faint strokes only. A deep stroke that is nearly grey is black."""
        return LEAST_SATURATION + 0.25 * max(0, self.depth - 0.5)


def find_pens(tints: Tints, steadied: Tints, weights: Floats, depths: Floats, cast: complex) -> list[Pen]:
    """Pens from the pieces' own tints and from those `steadied` along their strokes.

    `weights` count whole pieces, and `cast` is the blank board's own tint.
    """
    least = max(FEWEST_PIECES / 2, FEWEST_SHARE * float(weights.sum()))
    heaps = _heaps(steadied, weights, depths, least) or _heaps(steadied, weights, depths, 1e-3)[:1]
    black = _black(heaps, cast)
    colours = _add_colours([], heaps, black, cast, PENS_APART)
    # A pen with little ink can hide in the skirt of another's heap. It shows once that heap is set aside.
    stray = misfits(tints, _pens(black, colours)).min(axis=1) > STRAY
    more = _heaps(tints[stray], weights[stray], depths[stray], least)
    black = _black(heaps + more, cast)
    colours = _add_colours([], colours + heaps, black, cast, PENS_APART)
    return _pens(black, _add_colours(colours, more, black, cast, STRAY_PENS_APART)[:MOST_PENS])


def refitted(pens: list[Pen], pen_of: Ints, tints: Tints, weights: Floats, depths: Floats) -> list[Pen]:
    """The pens that were given any pieces, with their hues taken from all of those, and named again."""
    black, colours = None, []
    grey = next((pen.tint for pen in pens if pen.name == "black"), 0j)
    for index in np.unique(pen_of):
        pen, own = pens[index], pen_of == index
        depth = float(np.median(depths[own]))
        if pen.name == "black":
            black = Heap(pen.tint, depth)
        else:
            # The pieces that kept most of their colour say most about the hue, and crossings should say little.
            seen = tints[own] - grey
            trust = weights[own] * np.cos(np.angle(seen / (pen.tint - grey)) / 2) ** 4
            hue = np.exp(1j * np.angle((seen * trust).sum()))
            saturation = max(abs(pen.tint - grey), weighted_quantile((seen / hue).real, trust + 1e-9, 0.6))
            colours.append(Heap(complex(grey + hue * saturation), depth))
    return _pens(black, colours)


def with_new_pens(known: list[Pen], found: list[Pen]) -> list[Pen]:
    """The known pens, and those found that are none of them, under names that are still free."""
    if not known:
        return found
    pens = list(known)
    for pen in found:
        taken = {other.name: other for other in pens}
        if pen.name == "black":
            if "black" not in taken:
                pens.append(pen)
        elif misfits(np.array([pen.tint]), pens).min() > STRAY:
            if pen.name not in taken:
                pens.append(pen)
            elif _hue_gap(pen.tint, taken[pen.name].tint) > STRAY_PENS_APART:
                pens.append(Pen(free_name(hue_deg(pen.tint), taken), pen.tint))
    return pens


def _black(heaps: list[Heap], cast: complex) -> Heap | None:
    black = None
    for heap in heaps:
        # Thin blue ink can look nearly as grey as black does. Of the two, it is the bluer.
        if _is_grey(heap, cast) and (black is None or _blueness(black.tint - heap.tint) > 1.5 * black.least_saturation):
            black = heap
    return black


def _add_colours(known: list[Heap], heaps: list[Heap], black: Heap | None, cast: complex, apart: float) -> list[Heap]:
    grey = black.tint if black else 0j
    colours = list(known)
    for heap in heaps:
        saturation = _blueness(heap.tint - grey) if _is_grey(heap, cast) else abs(heap.tint - grey)
        least = heap.least_saturation * (1.5 if _is_grey(heap, cast) else 1)
        tinged = saturation > least if black else not _is_grey(heap, cast)
        if tinged and all(_hue_gap(heap.tint - grey, other.tint - grey) > apart for other in colours):
            colours.append(heap)
    return colours


def _hue_gap(a: complex, b: complex) -> float:
    """How far apart two hues are at the paler one's saturation, where they are hardest to tell apart."""
    return float(abs(np.angle(a / b)) * np.abs(evened(np.array([a, b]))).min())


def _blueness(tint: complex) -> float:
    return (tint * BLUE.conjugate()).real


def _pens(black: Heap | None, colours: list[Heap]) -> list[Pen]:
    pens = [Pen("black", black.tint)] if black else []
    names = name_hues([hue_deg(heap.tint - (0.6 * black.tint if black else 0)) for heap in colours])
    for heap, name in zip(colours, names, strict=True):
        brown = name == "orange" and abs(heap.tint) < BROWN_SATURATION and heap.depth > BROWN_DEPTH
        pens.append(Pen("brown" if brown else name, heap.tint))
    return pens


def misfits(tints: Tints, pens: list[Pen]) -> Floats:
    """(pieces, pens): how badly each tint suits each pen.

    A thin stroke loses saturation to the camera and a thick one gains it, so a pen is a stretch of the line
    that leads away from black, not a point.
    """
    black = next((pen.tint for pen in pens if pen.name == "black"), 0j)
    seen = evened(tints - black)[:, None]
    usual = evened(np.array([pen.tint - black for pen in pens]))
    reach = np.abs(usual)
    turned = seen * np.conj(usual) / np.maximum(reach, 1e-9)
    radial = np.where(turned.real < reach, 0.7, 0.4) * (turned.real - reach)
    return np.asarray(np.where(reach < 1e-6, np.abs(seen), np.hypot(radial, turned.imag)))


def _is_grey(heap: Heap, cast: complex) -> bool:
    furthest = BLACK_CAST * cast if _blueness(cast) < 0 else 0j
    share = np.clip((heap.tint * furthest.conjugate()).real / max(abs(furthest) ** 2, 1e-9), 0, 1)
    return bool(abs(heap.tint - share * furthest) < max(BLACK_SATURATION, heap.least_saturation))


def _heaps(tints: Tints, weights: Floats, depths: Floats, least: float) -> list[Heap]:
    """Where at least `least` pieces gather, the largest heap first."""
    even = evened(tints)
    bins = np.arange(-MAP_REACH, MAP_REACH + MAP_STEP / 2, MAP_STEP)
    counts = np.histogram2d(even.real, even.imag, bins=(bins, bins), weights=weights)[0]
    sigma = SCATTER / MAP_STEP * 0.65
    density = cv2.GaussianBlur(counts, (0, 0), sigma) * 2 * np.pi * sigma**2
    summits = np.argwhere((density == cv2.dilate(density, np.ones((5, 5), np.uint8))) & (density >= least))
    kept: list[Ints] = []
    for summit in sorted(summits, key=lambda at: -density[tuple(at)]):
        paths = [np.rint(np.linspace(summit, higher, 24)).astype(int).T for higher in kept]
        if all(density[tuple(path)].min() < VALLEY * density[tuple(summit)] for path in paths):
            kept.append(summit)
    heaps = []
    for cell in kept:
        spot = complex(*(bins[cell] + MAP_STEP / 2))
        depth = np.average(depths, weights=weights * np.exp(-((np.abs(even - spot) / SCATTER) ** 2)) + 1e-12)
        heaps.append(Heap(spot / abs(spot) * FINE_SATURATION * float(np.sinh(abs(spot))), float(depth)))
    return heaps
