"""A generated crop of a board, as the network sees one, with each pixel's class."""

import cv2
import numpy as np

from tools.ink.canvas import SIDE, X, Y, axes, blurred, box, flat, hsv, noise, spread, texture, thrice
from tools.ink.handiwork import coloured_in
from tools.ink.things import choose_things, lay_thing
from vision.segmentation.network import BOARD, INK, THING

UNLABELLED = 255
# name: (how common, then the ranges of hue in degrees, saturation and value of fresh ink on a white board)
PENS = {
    "black": (8, (0, 360), (0, 0.22), (0.01, 0.22)),
    "blue": (4, (197, 240), (0.55, 0.95), (0.35, 0.9)),
    "red": (4, (-13, 9), (0.6, 0.95), (0.55, 0.95)),
    "green": (3.5, (120, 182), (0.5, 0.95), (0.28, 0.75)),
    "orange": (1.3, (15, 36), (0.7, 0.95), (0.82, 1)),
    "purple": (1.8, (255, 298), (0.42, 0.85), (0.33, 0.75)),
    "pink": (1.4, (310, 339), (0.45, 0.85), (0.7, 1)),
    "brown": (0.9, (10, 32), (0.5, 0.8), (0.3, 0.55)),
}
SHARES = np.array([pen[0] for pen in PENS.values()]) / sum(pen[0] for pen in PENS.values())


def scene(rng, hand):
    """The picture as uint8, and the classes. Sizes are in the network's pixels, about half a photo's."""
    width = spread(rng, 0.8, 2.6) if rng.random() < 0.68 else spread(rng, 2.6, 7)
    cm = min(max(width * rng.uniform(2.3, 5), 2.6), 14)
    freshness = rng.uniform(0.8, 1.9) if rng.random() < 0.75 else rng.uniform(0.35, 0.8)
    picture = _bare_board(rng, hand, width, cm, freshness)
    classes = np.full((SIDE, SIDE), BOARD, np.uint8)
    for _ in range(rng.choice(4, p=[0.1, 0.3, 0.35, 0.25])):
        pressure = rng.uniform(0.6, 1.1) if rng.random() < 0.7 else rng.uniform(0.33, 0.6)
        covers = [hand.marks(rng, width * rng.uniform(0.75, 1.25))] if rng.random() < 0.88 else coloured_in(rng, width)
        for cover in covers:
            streaks = spread(rng, 0.02, 0.17) * noise(rng, 110, rng.choice([25, 110]))
            wet = np.clip(freshness * pressure * (1 + spread(rng, 0.03, 0.3) * noise(rng, 16)), 0.17, 1)
            wet = np.clip(wet * (1 + streaks / max(freshness * pressure, 1) ** 2), 0.17, 1)
            picture *= 1 - thrice(np.minimum(cover * rng.uniform(1, 1.6), 1) * wet) * flat(1 - _colour(rng))
            classes[cover > 0.25] = INK
    for make in choose_things(rng):
        classes[lay_thing(make, picture, rng, cm, hand) > 0.1] = THING
    picture = _lit(rng, picture, np.float32(classes != THING))
    classes[(classes == INK) & (picture.min(axis=2) > 1.15)] = UNLABELLED  # lost in glare
    # Exactly where an edge lies is measured later, at full size. The network need not spend itself on it.
    classes[(cv2.dilate(classes, np.ones((3, 3), np.uint8)) != BOARD) & (classes == BOARD)] = UNLABELLED
    return _photographed(rng, picture, width), classes


def _colour(rng):
    name = rng.choice(list(PENS), p=SHARES)
    return hsv(*(rng.uniform(*span) for span in PENS[name][1:]))


def _bare_board(rng, hand, width, cm, freshness):
    """Ghosts, smears, dirt, and perhaps a printed grid."""
    picture = np.ones((SIDE, SIDE, 3), np.float32)
    for _ in range(rng.choice(3, p=[0.4, 0.4, 0.2])):
        smear = rng.choice([1, 1, rng.uniform(1, 8)])
        ghost = blurred(hand.marks(rng, width * smear), spread(rng, 0.4, 1.2) * smear)
        ghost *= np.clip(0.7 + 0.35 * noise(rng, 20), 0, 1.2) * rng.uniform(0.03, 0.16) * min(freshness, 1)
        picture *= 1 - thrice(ghost) * flat(1 - 0.8 * _colour(rng))
    if rng.random() < 0.25:  # what an eraser or a finger leaves: a smudge, or crumbs
        smudge = blurred(hand.marks(rng, width * rng.uniform(2, 6)), spread(rng, 1.5, 5))
        grain = noise(rng, rng.integers(30, 130), rng.integers(8, 130))
        smudge *= np.clip(grain - 0.8, 0, 1) * 1.5 if rng.random() < 0.4 else np.clip(0.6 + 0.2 * grain, 0, 1)
        picture *= 1 - thrice(smudge * rng.uniform(0.08, 0.28)) * flat(1 - 0.5 * _colour(rng))
    for _ in range(rng.integers(12) * (rng.random() < 0.3)):
        picture[rng.integers(SIDE), rng.integers(SIDE)] *= rng.uniform(0.4, 0.9)
    if rng.random() < 0.16:
        u, v = axes(rng.uniform(0, SIDE, 2), rng.normal(0, 0.12))
        lean = 1 + u * rng.normal(0, 3e-4) + v * rng.normal(0, 3e-4)
        pitch, thick = np.clip(cm * spread(rng, 1.2, 10), 6, 60), width * rng.uniform(0.3, 0.9)
        down, across = (
            np.clip(thick / 2 + 0.5 - np.abs(side / lean % step - step / 2), 0, min(thick, 1))
            for side, step in ((u, pitch), (v, pitch * rng.uniform(0.7, 1)))
        )
        grid = np.maximum(down, across) if rng.random() < 0.85 else np.minimum(down, across) * 2
        tint = hsv(215, rng.choice([0, rng.uniform(0, 0.6)]), 0.3)
        picture *= 1 - thrice(grid * rng.uniform(0.12, 0.5) * min(freshness, 1)) * flat(1 - tint)
    return picture


def _lit(rng, picture, glossy):
    light = np.exp(spread(rng, 0.02, 0.3) * noise(rng, 3))
    if rng.random() < 0.3:
        shade = np.float32(noise(rng, rng.integers(3, 9)) > 0.4)
        light *= 1 - rng.uniform(0.1, 0.5) * blurred(shade, spread(rng, 0.8, 10))
    if rng.random() < 0.06:  # a lamp's flicker
        light *= 1 + rng.uniform(0.02, 0.15) * np.sin(Y * spread(rng, 0.05, 0.8))
    picture *= thrice(light)
    if rng.random() < 0.4:  # the room, reflected
        picture += blurred(texture(rng), spread(rng, 0.8, 6)) * thrice(glossy * rng.uniform(0.03, 0.22))
    if rng.random() < 0.35:  # lamps, tubes, and windows with bars
        u, v = axes(rng.uniform(0, SIDE, 2), rng.normal(0, 0.4))
        pane, bar, high = spread(rng, 3, 60), spread(rng, 1.5, 14), spread(rng, 8, 200)
        u = u + rng.uniform(0, 2) * noise(rng, 8)
        glare = sum(box(u - place * (pane + bar), v, pane, high) for place in range(rng.integers(1, 5)))
        grain = noise(rng, rng.integers(30, 150), rng.integers(30, 150))
        if rng.random() < 0.25:  # an uneven surface breaks a reflection into sparkles
            glare = blurred(glare, spread(rng, 4, 16))
            glare = 0.3 * glare + np.clip(2 * (grain + glare / (glare.max() + 0.05) * rng.uniform(2, 5) - 3), 0, 1)
        else:
            glare = blurred(glare, spread(rng, 0.6, 12)) * np.maximum(1 + spread(rng, 0.02, 0.5) * grain, 0)
        glare *= spread(rng, 0.1, 0.9)
        picture += thrice(glare * glossy) * flat(rng.uniform(0.8, 1.1, 3))
    return picture


def _photographed(rng, picture, width):
    cast = np.exp(rng.normal(-0.02, 0.08) * np.float32([1, 0, -1]) + rng.normal(0, 0.03, 3))
    exposure = rng.uniform(0.5, 0.97) if rng.random() < 0.8 else rng.uniform(0.1, 0.5)
    drift = thrice(X / SIDE - 0.5) * flat(rng.normal(0, 0.03, 3))  # a second light's colour
    picture = blurred(picture * (flat(cast * exposure) * (1 + drift)), spread(rng, 0.3, 0.7 + 0.2 * width))
    # A contrast curve that crushes the shadows also deepens the cast in them.
    toe = exposure * rng.uniform(-0.08, 0.16)
    picture = np.clip((picture - toe) / (1 - toe / exposure), 0, 1)
    luma, *chroma = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    # Cameras smear colour, and their noise filters wash it out of thin strokes in patches.
    smear, blotches = spread(rng, 0.35, 1.6), rng.uniform(0, 0.004)
    kept = np.clip(rng.uniform(0.6, 1.2) + rng.uniform(0, 0.25) * noise(rng, 30), 0.15, 1.3)
    for index, plane in enumerate(chroma):
        broad = blurred(plane, 5)
        chroma[index] = broad + kept * (blurred(plane, smear) - broad) + blotches * noise(rng, 48)
    luma += spread(rng, 0.001, 0.018) * exposure**0.5 * noise(rng, rng.integers(110, SIDE))
    luma += rng.uniform(0, 0.9) * (luma - blurred(luma, spread(rng, 0.7, 2.5)))
    developed = cv2.cvtColor(cv2.merge([luma, *chroma]), cv2.COLOR_YCrCb2BGR)
    photo = cv2.convertScaleAbs(np.maximum(developed, 0), alpha=255)
    if rng.random() < 0.7:  # halving a photo hides its compression
        return photo
    return cv2.imdecode(cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 96))])[1], 1)
