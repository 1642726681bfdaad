"""Tables, boards and the clutter on them, and what a camera does to a scene."""

import cv2
import numpy as np

from tools.cards.art import LETTERS, SUITS, Art
from tools.cards.faces import any_colour, pick, stamp, word
from tools.cards.shapes import Rng

NOISE = np.random.default_rng(0).standard_normal((1400, 1400), np.float32)


def noise(rng: Rng, size: tuple[int, int], across: float, down: float) -> np.ndarray:
    """Smooth noise of about unit spread, with that many bumps across and down."""
    across, down = int(np.clip(across, 2, 1000)), int(np.clip(down, 2, 1000))
    x, y = rng.integers(400, size=2)
    return cv2.resize(NOISE[y : y + down, x : x + across], size, interpolation=cv2.INTER_CUBIC)


def surface(art: Art, rng: Rng, size: tuple[int, int]) -> np.ndarray:
    (width, height), style = size, rng.random()
    if style < 0.17:
        photo = pick(rng, art.photos)
        side = int(min(photo.shape[:2]) * rng.uniform(0.3, 1))
        y, x = (rng.integers(length - side + 1) for length in photo.shape[:2])
        return np.ascontiguousarray(cv2.resize(photo[y : y + side, x : x + side], size)[..., rng.permutation(3)])
    if style < 0.4:  # whiteboard or paper
        colour, shade = rng.uniform(205, 250) + rng.uniform(-6, 5, 3), 0.01 * noise(rng, size, 5, 5)
    elif style < 0.68:  # wood
        colour = rng.uniform(70, 245) * np.array([0.7, 0.87, 1]) ** rng.uniform(0.4, 3.5)
        grain = np.sin(noise(rng, size, rng.uniform(4, 25), 3) * rng.uniform(2, 9)) + noise(rng, size, width / 2, 12)
        shade = grain * rng.uniform(0.1, 0.45) ** 2
    else:  # felt, cloth, carpet or stone
        colour = pick(
            rng, (any_colour(rng), any_colour(rng), np.full(3, rng.uniform(10, 170)), np.array([70, 110, 25]))
        )
        bumps = width / rng.uniform(1.2, 4) ** 2
        shade = noise(rng, size, bumps, bumps) * rng.uniform(0.1, 0.6) ** 2 + 0.04 * noise(rng, size, 12, 12)
    picture = cv2.merge([cv2.convertScaleAbs(shade + 1, alpha=float(channel)) for channel in colour])
    if rng.random() < 0.12:  # parquet, bricks or patchwork
        blocks = rng.normal(1, rng.uniform(0.05, 0.25), rng.integers(3, 16, 2)).astype(np.float32)
        picture = cv2.multiply(
            picture, cv2.merge([cv2.resize(blocks, size, interpolation=cv2.INTER_NEAREST)] * 3), dtype=cv2.CV_8U
        )
    if rng.random() < 0.25:  # planks, tiles or checks
        line, thickness = tuple(map(float, colour * rng.uniform(0.2, 1.3))), int(rng.integers(1, 7))
        for x in range(0, width, int(width * rng.uniform(0.05, 0.5))):
            cv2.line(picture, (x, 0), (x, height), line, thickness)
        for y in range(0, height * (rng.random() < 0.6), int(height * rng.uniform(0.05, 0.5))):
            cv2.line(picture, (0, y), (width, y), line, thickness)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(picture, turn, size, borderMode=cv2.BORDER_REFLECT)


def add_clutter(picture: np.ndarray, art: Art, rng: Rng, card_px: float) -> None:
    """One thing that is not a card: a chip, a marker drawing, writing, paper, a phone or another surface."""
    height, width = picture.shape[:2]
    x, y, style = int(rng.integers(width)), int(rng.integers(height)), rng.random()
    colour = tuple(map(float, pick(rng, (any_colour(rng), any_colour(rng), (25, 25, 25), (40, 40, 200)))))
    pen_px = max(round(card_px * rng.uniform(0.012, 0.04)), 1)
    box = np.int32(cv2.boxPoints(((x, y), tuple(card_px * rng.uniform(0.3, 2, 2)), rng.uniform(0, 180))))
    if style < 0.25:
        radius = int(card_px * rng.uniform(0.17, 0.28))
        for _ in range(rng.integers(1, 5)):
            cv2.circle(picture, (x, y), radius, colour, -1, cv2.LINE_AA)
            for angle in range(int(rng.integers(60)), 360, 60):
                cv2.ellipse(picture, (x, y), (int(radius * 0.85),) * 2, angle, 0, 20, (235,) * 3, radius // 5 + 1)
            cv2.circle(picture, (x, y), int(radius * 0.55), (220,) * 3, 1, cv2.LINE_AA)
            x, y = (int(value + radius * rng.normal()) for value in (x, y))
    elif style < 0.48:
        path = np.cumsum(rng.normal(0, card_px * 0.22, (rng.integers(4, 14), 1, 2)), axis=0) + np.array([x, y])
        path = cv2.resize(path, (1, len(path) * 6), interpolation=cv2.INTER_CUBIC)
        cv2.polylines(picture, [np.int32(path)], bool(rng.integers(2)), colour, pen_px, cv2.LINE_AA)
    elif style < 0.56:
        cv2.polylines(picture, [box], True, colour, pen_px, cv2.LINE_AA)
    elif style < 0.74:
        size, font, length = card_px * rng.uniform(0.07, 0.35), pick(rng, art.fonts), rng.integers(1, 9)
        for row in range(rng.integers(1, 5)):
            line = word(font, rng.choice(list(LETTERS), length))
            stamp(picture, line, colour, x, y + row * size * 1.3, size * line.shape[1] / 64, size)
    elif style < 0.79:
        size = card_px * rng.uniform(0.1, 0.6)
        stamp(picture, pick(rng, pick(rng, (art.symbols, art.suits[pick(rng, SUITS)]))), colour, x, y, size, size)
    elif style < 0.84:  # a scrap, a stain or a piece of tape
        angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(4, 12)))
        scrap = np.column_stack([np.cos(angles), np.sin(angles)]) * card_px * rng.uniform(0.15, 0.7, 2) + (x, y)
        cv2.fillPoly(picture, [np.int32(scrap)], tuple(rng.uniform(20, 190) + rng.uniform(-20, 40, 3)), cv2.LINE_AA)
    elif style < 0.91:
        cv2.fillPoly(picture, [box], pick(rng, (colour, (240, 240, 240))), cv2.LINE_AA)
    else:
        large = np.int32(cv2.boxPoints(((x, y), tuple(card_px * rng.uniform(1.3, 4, 2)), rng.uniform(0, 180))))
        cv2.copyTo(
            surface(art, rng, (width, height)), cv2.fillPoly(np.zeros((height, width), np.uint8), [large], 1), picture
        )


def add_handwriting(picture: np.ndarray, rng: Rng, card_px: float) -> None:
    """A few lines of marker scrawl or a doodle, now and then in a box."""
    colour = tuple(map(float, pick(rng, (any_colour(rng), rng.uniform(20, 90) * np.ones(3), (60, 60, 200)))))
    size, across, rows = card_px * rng.uniform(0.06, 0.25), int(rng.integers(3, 12)), int(rng.integers(1, 6))
    pen_px, letters = max(round(size * rng.uniform(0.07, 0.2)), 1), []
    spread = pick(rng, (1, 1, 4))  # letters that run into each other make a doodle
    for row, column in np.ndindex(rows, across):
        if rng.random() < 0.8 / spread:
            path = rng.uniform(0, spread, (rng.integers(3, 7), 1, 2)) * (0.7, 1) + (0.8 * column, 1.6 * row)
            letters.append(cv2.resize(path, (1, len(path) * 4), interpolation=cv2.INTER_CUBIC)[:, 0])
    for margin in (0.4, 0.9)[: pick(rng, (0, 0, 1, 2))]:
        box = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * (np.array([0.8 * across, 1.6 * rows]) + 2 * margin)
        letters.append(box - margin + rng.normal(0, 0.12, (5, 2)))
    turn = cv2.getRotationMatrix2D((0, 0), pick(rng, (rng.normal(0, 6), rng.uniform(0, 360))), size)[:, :2]
    origin = rng.uniform(-0.1, 0.8, 2) * picture.shape[1::-1]
    cv2.polylines(picture, [np.int32(path @ turn + origin) for path in letters], False, colour, pen_px, cv2.LINE_AA)


def add_finger(picture: np.ndarray, owner: np.ndarray, rng: Rng, card_px: float) -> None:
    start = rng.uniform(0, 1, 2) * picture.shape[1::-1]
    ends = tuple(np.int32(start).tolist()), tuple(np.int32(start + rng.normal(0, card_px * 0.6, 2)).tolist())
    thickness = int(card_px * rng.uniform(0.15, 0.3))
    cv2.line(picture, *ends, tuple(rng.uniform(90, 235) * np.array([0.62, 0.74, 1])), thickness, cv2.LINE_AA)
    cv2.line(owner, *ends, 0, thickness)


def photographed(picture: np.ndarray, rng: Rng, card_px: float, harshness: float = 1.0) -> bytes:
    """The scene as a JPEG, after uneven and coloured light, glare, blur, noise and sharpening."""
    size = picture.shape[1::-1]
    coarse = (size[0] // 4, size[1] // 4)
    light = np.exp(noise(rng, coarse, 3, 3) * rng.uniform(0, 0.2) * harshness) * (
        1.1 - 0.75 * harshness * rng.random() ** 2
    )
    if rng.random() < 0.3 * harshness:
        light *= 1 - rng.uniform(0.2, 0.55) * np.clip(noise(rng, coarse, 4, 4) * rng.uniform(2, 25) - 1, 0, 1)
    warmth = rng.normal(0.03, 0.13) * harshness
    cast = np.exp(np.array([-1.3 * warmth, rng.normal(0, 0.03), 0.7 * warmth]))
    light = cv2.resize(cv2.merge([cv2.convertScaleAbs(light, alpha=128 * c / cast.max()) for c in cast]), size)
    picture = cv2.multiply(picture, light, scale=1 / 128)
    if rng.random() < 0.35 * harshness:
        glare = np.clip(noise(rng, coarse, 6, 6) * rng.uniform(0.1, 0.5) + rng.uniform(-0.2, 0.2), 0, 0.8)
        veil = cv2.cvtColor(cv2.resize(np.uint8(glare * 255), size), cv2.COLOR_GRAY2BGR)
        picture = cv2.add(picture, cv2.multiply(255 - picture, veil, scale=1 / 255))
    picture = cv2.LUT(picture, np.uint8(255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))))
    blur_px = 0.35 + harshness * rng.random() ** 2.5 * (0.3 + card_px * 0.011)
    if rng.random() < 0.4:  # a lens blurs light, not pixel values, so white eats thin strokes, more so if it burns out
        light = cv2.GaussianBlur(cv2.LUT(picture, np.linspace(0, 1, 256, dtype=np.float32) ** 2), (0, 0), blur_px)
        picture = cv2.convertScaleAbs(cv2.sqrt(light), alpha=255 * (1 + 0.3 * harshness * rng.random()))
    else:
        picture = cv2.GaussianBlur(picture, (0, 0), blur_px)
    if rng.random() < 0.1 * harshness:
        streak = cv2.line(
            np.zeros((9, 9), np.float32), (4, 4), (4 + rng.integers(-1, 2, 2) * int(1 + card_px / 80)).tolist(), 1
        )
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    grain = cv2.merge([noise(rng, size, size[0] * 0.8, size[1] * 0.8)] * 3)
    picture = cv2.addWeighted(picture, 1, grain, 0.5 + 7 * harshness * rng.random() ** 2, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.4:
        amount = rng.uniform(0.2, 1.1)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (3, 3)), -amount, 0)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))])[1].tobytes()
