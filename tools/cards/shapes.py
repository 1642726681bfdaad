"""Draws ranks and suits in the manner of card makers, whose boxy figures and flat-topped 3 few fonts have."""

import cv2
import numpy as np

from tools.cards.art import trimmed

Rng = np.random.Generator


def arc(x: float, y: float, across: float, down: float, start: float, end: float, boxy: float) -> np.ndarray:
    """Part of a superellipse. Angles are degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 28))
    unit = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.sign(unit) * np.abs(unit) ** boxy * (across, down) + (x, y)


def rank_strokes(rank: str, rng: Rng) -> list:
    """Polylines in a unit square."""
    boxy, serifs, waist = rng.uniform(0.5, 1), rng.random() < 0.7, rng.uniform(0.36, 0.46)
    low = (1 - waist) / 2

    def bowl(start, end):
        return arc(0.5, 1 - low, 0.5, low, start, end, boxy)

    def feet(*places):
        return [[(x - 0.17, y), (x + 0.17, y)] for x, y in places] if serifs else []

    six = [bowl(0, 360), np.vstack([[(0, 0.7)], arc(0.55, 0.4, 0.55, 0.4, 180, rng.uniform(275, 320), boxy**0.5)])]
    tails = (
        [(0.5, 0.72), (1.1, 1.05)],
        [(-0.1, 0.72), (0.3, 0.62), (0.6, 0.72), (0.9, 1.0), (1.15, 0.98)],
        [(0.45, 0.95), (0.7, 1.08), (1.05, 1.08)],
        [(0.1, 0.75), (0.5, 0.7), (0.8, 1.05), (1.1, 1.05)],
    )
    two_foot = [(rng.uniform(0, 0.2), 0.75), (0, 1)] if rng.random() < 0.6 else [(0, 1)]
    return {
        "2": [np.vstack([arc(0.5, 0.25, 0.48, 0.25, 170, 400, boxy), two_foot, [(1, 1), (1, 1 - 0.14 * serifs)]])],
        "3": [np.vstack([[(0.05, 0.13 * serifs), (0.05, 0), (0.95, 0), (0.38, waist)], bowl(-100, 160)])],
        "4": [[(0.75, 1), (0.75, 0), (0, 0.7), (1.05, 0.7)], *feet((0.75, 1))],
        "5": [np.vstack([[(0.92, 0), (0.1, 0)], bowl(-150, 155)])],
        "6": six,
        "7": [[(0, 0.16 * serifs), (0, 0), (1, 0), (rng.uniform(0.5, 0.68), 0.5), (0.36, 1)]],
        "8": [bowl(0, 360), arc(0.5, waist / 2, 0.43, waist / 2, 0, 360, boxy)],
        "9": [1 - np.asarray(stroke) for stroke in six],
        "10": [[(0, 0), (0, 1)], arc(0.76, 0.5, 0.34, 0.5, 0, 360, boxy * 0.7)],
        "J": [np.vstack([[(0.8, 0)], arc(0.42, 0.75, 0.38, 0.25, 0, 190, boxy)]), *feet((0.72, 0), (0.88, 0))],
        "Q": [arc(0.5, 0.48, 0.45, 0.48, 0, 360, boxy * 0.85), tails[rng.integers(len(tails))]],
        "K": [
            [(0.15, 0), (0.15, 1)],
            [(0.85, 0), (0.15, 0.6)],
            [(0.42, 0.4), (0.88, 1)],
            *feet((0.15, 0), (0.15, 1), (0.85, 0), (0.88, 1)),
        ],
        "A": [[(0.08, 1), (0.5, 0), (0.92, 1)], [(0.22, 0.7), (0.78, 0.7)], *feet((0.08, 1), (0.92, 1))],
    }[rank]


def drawn_rank(rank: str, rng: Rng) -> np.ndarray:
    page = np.zeros((120, 100), np.uint8)
    lines = [np.int32(np.asarray(stroke) * (48, 80) + (22, 16)) for stroke in rank_strokes(rank, rng)]
    cv2.polylines(page, lines, False, 255, int(rng.integers(7, 15)), cv2.LINE_AA)
    return trimmed(page)


def drawn_suit(suit: str, rng: Rng) -> np.ndarray:
    page = np.zeros((140, 140), np.uint8)

    def fill(right_half):
        outline = np.vstack([right_half, np.asarray(right_half)[::-1] * (-1, 1)])
        cv2.fillPoly(page, [np.int32(outline * 100 + (70, 15))], 255, cv2.LINE_AA)

    along = np.linspace(0, 1, 14)
    if suit == "D":
        side = np.column_stack([0.42 * along ** rng.uniform(0.95, 1.5), along / 2])
        fill(np.vstack([side, (side * (1, -1) + (0, 1))[::-1]]))
    elif suit == "C":
        radius = rng.uniform(0.2, 0.25)
        spread, drop = rng.uniform(0.24, 0.3), rng.uniform(0.55, 0.63)
        fill(arc(0, radius, radius, radius, -90, 90, 1))
        fill(arc(spread, drop, radius, radius, 0, 360, 1))
        fill([(0, 0.3), (0.06, 0.3), (rng.uniform(0.04, 0.15), 0.48), (0.25, 0.55), (0, 0.65)])
    else:
        lobe = arc(0.245, 0.26, 0.245, 0.26, 180, 385, 1)
        point = np.column_stack([lobe[-1, 0] * (1 - along) ** rng.uniform(0.8, 1.3), 0.37 + 0.63 * along])
        heart = np.vstack([[(0, 0.26)], lobe, point])
        fill(heart if suit == "H" else (heart * (0.9, -1) + (0, 1)) * (1, rng.uniform(0.76, 0.88)))
    if suit in "SC":
        fill(np.column_stack([0.025 + rng.uniform(0.07, 0.2) * along ** rng.uniform(1.5, 4), 0.55 + 0.45 * along]))
        fill([(0.025, 0.5), (0.025, 1)])
    return trimmed(page)
