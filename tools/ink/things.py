"""What lies on a board or stands before it. Each maker gives a mask, its colours, and its height in centimetres.

`u` and `v` are each pixel's place along and across the thing, in pixels, and `cm` is pixels to the centimetre.
"""

import cv2
import numpy as np

from tools.ink.canvas import SIDE, axes, blurred, box, flat, hsv, noise, paint, shifted, spread, texture, thrice


def choose_things(rng):
    """Magnets and erasers come oftenest, since they are the most like a coloured-in shape."""
    makers = [paper] * 3 + [marker, eraser, frame, gadget] * 2 + [person]
    chosen = list(rng.choice(makers, rng.choice(4, p=[0.38, 0.37, 0.2, 0.05])))
    return chosen + [magnet] * rng.choice(4, p=[0.45, 0.3, 0.15, 0.1]) + [eraser] * (rng.random() < 0.15)


def lay_thing(make, picture, rng, cm, hand):
    """Paints one thing with its shadow, and returns its mask."""
    angle = rng.uniform(0, 7) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.08)
    u, v = axes(rng.uniform(12, SIDE - 12, 2), angle)
    if make is frame:
        v = (np.maximum(u, v) if rng.random() < 0.3 else v) - rng.uniform(0, 50)
        if rng.random() < 0.7:  # A plain wall counts as bare board, since only the frame tells them apart.
            wall = hsv(rng.uniform(10, 70), rng.uniform(0, 0.3), rng.uniform(0.55, 1.05))
            paint(picture, np.clip(v, 0, 1), picture * wall)
    mask, face, height_cm = make(rng, u, v * rng.uniform(1, 1.25), cm, hand)
    height, light = height_cm * cm, rng.normal(0, 0.4, 2)
    if make is not paper:
        soft = blurred(mask, max(0.3 * height, 0.8))
        slope = shifted(soft, np.clip(light * height, -4, 4)) - soft
        shine = rng.uniform(0, 1.2) * np.maximum(slope - 0.1, 0) * (rng.random() < 0.6)
        face = face * thrice(1 + rng.uniform(0, 1.3) * slope + rng.uniform(0, 0.05) * noise(rng, 12)) + thrice(shine)
    shadow = blurred(shifted(mask, light * height), 0.5 + height * spread(rng, 0.06, 0.6))
    picture *= 1 - thrice(shadow) * flat(rng.uniform(0.15, 0.6) * rng.uniform(0.9, 1.1, 3))
    paint(picture, mask, np.clip(face, 0, 1.3))
    return mask


def plastic(rng):
    dark, pale, vivid = (0.15, rng.uniform(0.04, 0.25)), (0.05, rng.uniform(0.5, 1.1)), rng.uniform(0.35, 1, 2)
    return hsv(rng.uniform(0, 360), *[dark, pale, vivid][rng.choice(3, p=[0.28, 0.17, 0.55])])


def printing(rng, u, v, letter_px):
    """Rows of small type."""
    rows = np.sin(v * float(4 / letter_px)) > -0.2
    return np.clip(2 * noise(rng, np.clip(2.5 * SIDE / letter_px, 8, SIDE)) + 0.5, 0, 1) * rows


def magnet(rng, u, v, cm, hand):
    size, face, mask = cm * spread(rng, 1.2, 4.2), flat(plastic(rng)), 0
    radius, long = size * rng.choice([0.5, 0.5, 0.5, 0.15]), size * rng.choice([1, 1, 1, 1, rng.uniform(1, 3)])
    for place in range(rng.choice([1, 1, 1, 1, 2, 3])):
        along, across = u - place * long * rng.uniform(1.05, 1.8), v + place * rng.normal(0, size / 2)
        side = box(along, across, long, size, radius)
        top = box(along + rng.normal(0, size / 14), across + rng.normal(0, size / 14), long, size, radius)
        colour = plastic(rng)
        paint(face, side, colour * rng.uniform(0.5, 0.95))
        paint(face, top, colour)
        if rng.random() < 0.5:  # domed
            lean = (along * rng.normal() + across * rng.normal()) / size / 2
            face *= thrice(
                1 - top * np.clip(lean + 2 * (along**2 + across**2) / long**2, -0.5, 1) * rng.uniform(0, 0.5)
            )
        if rng.random() < 0.25:
            inner = size * rng.uniform(0.4, 0.8)
            paint(face, box(along, across, inner, inner, inner / 2), plastic(rng))
        if rng.random() < 0.6:
            glint, (du, dv) = size * rng.uniform(0.1, 0.3), rng.uniform(-0.25, 0.25, 2).tolist()
            spot = blurred(box(along + du * size, across + dv * size, glint, glint, glint / 2), spread(rng, 0.3, 1.5))
            face += thrice(spot * rng.uniform(0.15, 0.8))
        mask = np.maximum(mask, np.maximum(side, top))
    return mask, face, rng.uniform(0.3, 1.1)


def marker(rng, u, v, cm, hand):
    long, thick, face, mask = cm * rng.uniform(10, 14), cm * rng.uniform(0.9, 2), flat(plastic(rng)), 0
    white, apart = rng.random() < 0.55, rng.uniform(1.1, 2.2)
    for place in range(rng.choice([1, 1, 2, 4])):
        along, across, colour = u + rng.normal(0, cm), v - place * thick * apart, plastic(rng)
        barrel = box(along, across, long, thick, thick * 0.3)
        cap = box(along - long * 0.36, across, long * 0.33, thick * rng.uniform(1, 1.2), thick * 0.25)
        paint(face, barrel, [rng.uniform(0.75, 1.08)] * 3 if white else plastic(rng) if rng.random() < 0.4 else colour)
        label = box(along + 0.12 * long, across, long * 0.45, thick * rng.uniform(0.3, 0.9))
        label = label * printing(rng, u, across, thick) if rng.random() < 0.7 else label
        paint(face, np.maximum(label, box(along + 0.47 * long, across, 0.07 * long, thick)), plastic(rng))
        paint(face, cap, colour)
        whole, off = np.maximum(barrel, cap), across / thick + rng.uniform(-0.2, 0.2)
        face *= thrice(1 - whole * np.minimum(off**2 * rng.uniform(0.3, 2), 0.6))
        face += thrice(whole * np.exp(-60 * np.minimum(off**2, 1)) * spread(rng, 0.03, 0.5))
        mask = np.maximum(mask, whole)
    return mask, face, 1.5


def eraser(rng, u, v, cm, hand):
    long, wide, colour = cm * rng.uniform(7, 15), cm * rng.uniform(3, 6), plastic(rng)

    def other():
        """Many are of one plastic throughout."""
        return plastic(rng) if rng.random() < 0.55 else colour * rng.uniform(0.6, 1.2)

    face = flat(other())
    radius, (du, dv) = wide * rng.choice([0.03, 0.15, 0.3, 0.5]), rng.normal(0, 0.6 * cm, 2).tolist()
    v = v * (1 + rng.uniform(-0.3, 0.3) * np.clip(u / long, -1, 1))
    felt, top = box(u, v, long, wide, radius), box(u + du, v + dv, long, wide, radius)
    paint(face, top, colour)
    if rng.random() < 0.6:
        label = box(u + du, v + dv, long * rng.uniform(0.4, 0.9), wide * rng.uniform(0.3, 0.8), radius / 2)
        paint(face, label * printing(rng, u, v, wide / 3) if rng.random() < 0.6 else label, other())
    face *= thrice(1 + rng.uniform(0, 0.5) * np.clip(v / wide, -1, 1))
    return np.maximum(felt, top), face, rng.uniform(1.2, 3)


def gadget(rng, u, v, cm, hand):
    """Anything else that is made: a clip, a hook, a rack, a spray bottle."""
    size, face, mask = cm * spread(rng, 2, 14), flat(plastic(rng)), 0
    plain = plastic(rng) if rng.random() < 0.6 else np.float32([rng.uniform(0.8, 1.1)] * 3)
    for _ in range(rng.integers(2, 9)):
        (long, wide), (du, dv) = size * rng.uniform(0.12, 1, 2), rng.normal(0, size / 3, 2)
        part = box(u + du + v * rng.normal(0, 0.2), v + dv, long, wide, min(long, wide) * rng.uniform(0, 0.5))
        face *= thrice(1 - rng.uniform(0, 0.6) * blurred(part, 1.5))
        paint(face, part, texture(rng) if rng.random() < 0.15 else plain if rng.random() < 0.6 else plastic(rng))
        mask = np.maximum(mask, part)
    return mask, face, rng.uniform(0.7, 3)


def paper(rng, u, v, cm, hand):
    """A sticky note, a printed sheet, a photograph, a playing card or a square tag."""
    kind = rng.choice(["note", "note", "note", "note", "sheet", "photo", "card", "tag"])
    wide, high = (cm * side for side in {"sheet": (15, 21), "card": (6.3, 8.8)}.get(kind, (7.6, rng.uniform(5, 9))))
    face = flat(rng.uniform(0.78, 1.1) * rng.uniform(0.96, 1.04, 3))
    inner = box(u, v, 0.82 * wide, 0.86 * high)
    if kind == "note":
        inner = box(u, v, 0.9 * wide, rng.uniform(0.4, 0.9) * high)
        face = flat(hsv(rng.choice([55, 55, rng.uniform(0, 360)]), spread(rng, 0.12, 0.7), rng.uniform(0.8, 1.08)))
        words = hand.marks(rng, max(0.7, cm * rng.uniform(0.08, 0.25)), [hand.writing])
        words = np.maximum(words, np.roll(words, (SIDE // 2, SIDE // 3), (0, 1)))
        paint(face, inner * words, plastic(rng) * 0.5)
    elif kind == "sheet":
        paint(face, inner * printing(rng, u, v, cm * spread(rng, 0.4, 1.5)) * (noise(rng, 6) > -0.7), [0.2] * 3)
    elif kind == "tag":
        cells = (rng.random((8, 8)) < 0.55) | np.pad(np.zeros((4, 4), bool), 2, constant_values=True)
        row, column = (np.clip(side * 6 / (0.8 * wide) + 4, 0, 7).astype(int) for side in (u, v))
        paint(face, box(u, v, 0.8 * wide, 0.8 * wide) * cells[row, column], [rng.uniform(0.05, 0.25)] * 3)
        high = wide
    elif kind == "photo" or rng.random() < 0.3:
        paint(face, inner if rng.random() < 0.6 else np.ones_like(inner), texture(rng))
    else:
        across, down = np.abs(u) % (0.3 * wide) - 0.15 * wide, v % (high / rng.uniform(2.5, 5)) - 0.1 * high
        pips = box(across, down, 1.1 * cm, 1.3 * cm, 0.5 * cm) * inner
        paint(face, pips, (0.15, 0.12, rng.choice([0.12, 0.8])))
    face *= thrice(1 + rng.uniform(0, 0.03) * noise(rng, 8))
    return box(u, v, wide, high, 0.3 * cm * (kind == "card")), face, spread(rng, 0.1, 0.7)


def frame(rng, u, v, cm, hand):
    """The bars of a frame or a tray, from where `v` is 0, and perhaps the room beyond."""
    metal = plastic(rng) if rng.random() < 0.4 else np.float32([rng.uniform(0.55, 1.05)] * 3)
    face, offset = flat(metal * rng.uniform(0.4, 0.9)), 0
    for _ in range(rng.integers(2, 6)):
        offset += cm * spread(rng, 0.12, 1.5)
        paint(face, np.clip(v - offset, 0, 1), metal * rng.uniform(0.45, 1.2))
    mask, beyond = np.clip(v, 0, 1), np.clip(v - offset - cm * rng.uniform(0.2, 1), 0, 1)
    if rng.random() < 0.3:
        paint(face, beyond, texture(rng))
    else:
        mask -= beyond
    if rng.random() < 0.5:
        lying, colours, _ = rng.choice([marker, eraser])(rng, u, v - offset * rng.random(), cm, hand)
        paint(face, lying, colours)
        mask = np.maximum(mask, lying)
    return mask, face, rng.uniform(0.2, 1)


def person(rng, u, v, cm, hand):
    """A hand and its sleeve, or a head and shoulders."""
    skin = hsv(rng.uniform(10, 30), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))
    face, cm = flat(skin), cm * rng.uniform(0.8, 1.4)
    cloth = texture(rng) if rng.random() < 0.3 else flat(plastic(rng))
    cloth *= thrice(1 + rng.uniform(0, 0.15) * noise(rng, 20, 8))
    if rng.random() < 0.25:
        paint(cloth, np.float32(np.sin(u * rng.uniform(0.2, 1.5)) > 0), plastic(rng))
    v = v + cm * 0.4 * noise(rng, 7)
    if rng.random() < 0.6:
        mask = np.maximum(box(u, v, 10 * cm, 8 * cm, 3 * cm), box(u - 30 * cm, v, 60 * cm, 6 * cm, 2 * cm))
        for finger in range(rng.integers(5)):
            splay = v + (finger - 1.5) * 2 * cm + u * rng.normal(0, 0.2)
            mask = np.maximum(mask, box(u + 4 * cm, splay, 12 * cm, 1.7 * cm, 0.8 * cm))
        dressed = box(u - cm * rng.uniform(45, 65), v, 80 * cm, 9 * cm, 2 * cm)
    else:
        mask = box(u, v, 21 * cm, 16 * cm, 8 * cm)
        hair = flat(hsv(25, rng.uniform(0, 0.6), spread(rng, 0.06, 0.6))) * thrice(1 + 0.2 * noise(rng, 90, 12))
        paint(face, np.clip(cm * rng.uniform(-4, 10) - u, 0, 1), hair)
        dressed = box(u - 50 * cm, v, 80 * cm, 45 * cm, 10 * cm)
    paint(face, dressed, cloth)
    return cv2.GaussianBlur(np.maximum(mask, dressed), (0, 0), spread(rng, 0.4, 2)), face, rng.uniform(1, 5)
