"""Cuts training samples from rendered scenes, with fresh errors of placement each time."""

from itertools import compress

import cv2
import numpy as np

from cards.playing import crops
from cards.playing.crops import upright_frame
from tools.cards.art import SUITS
from tools.cards.scenes import OWNER_STEP_PX, placed
from tools.cards.shapes import Rng

TILE_PX = 160
UNLABELLED = -100  # what torch's cross entropy leaves out
FOUND_CARD_PX = (44, 135)  # over an octave, so every card is in range at one level of the pyramid
IGNORED_CARD_PX = (30, 185)  # outside this, the finder must stay silent


class Scene:
    def __init__(self, stored: dict) -> None:
        self.pyramid = crops.Pyramid(cv2.imdecode(np.frombuffer(stored["jpeg"], np.uint8), cv2.IMREAD_COLOR))
        self.owner = cv2.imdecode(np.frombuffer(stored["owner"], np.uint8), cv2.IMREAD_GRAYSCALE)
        self.cards, self.card_px = stored["cards"], stored["card_px"]
        self.false_cards, self.false_indices = stored.get("false_cards", []), stored.get("false_indices", [])
        self.side_px = len(self.pyramid.levels[0])
        self.centres_px = np.reshape([card["corners"] for card in self.cards], (-1, 4, 2)).mean(axis=1)
        self.indices = [(card, index) for card in self.cards for index in card["indices"]]


def turning(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def tinted(crop: np.ndarray, rng: Rng) -> np.ndarray:
    """Another camera's saturation and white balance."""
    saturation = rng.uniform(0.6, 1.25)
    return cv2.transform(crop, (np.eye(3) * saturation + (1 - saturation) / 3) * rng.uniform(0.85, 1.05, (3, 1)))


def finder_samples(scene: Scene, rng: Rng) -> list[tuple]:
    return [finder_sample(scene, rng) for _ in range(2)]


def finder_sample(scene: Scene, rng: Rng) -> tuple:
    """A tile; the sixteen answers for each cell; and weights for index, frame, kind and shape."""
    shown_px = np.exp(rng.uniform(*np.log((48, 130) if rng.random() < 0.86 else (190, 900))))
    step = scene.card_px / shown_px
    linear = turning(rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.integers(4) * np.pi / 2) * step
    margin = min(TILE_PX * step * 0.4, scene.side_px / 2)
    origin = rng.uniform(margin, scene.side_px - margin + 1, 2) - linear @ np.full(2, TILE_PX / 2)
    to_scene = np.vstack([np.column_stack([linear, origin]), [0, 0, 1]])
    to_tile = np.linalg.inv(to_scene)
    tile = crops.evenly_lit(tinted(scene.pyramid.cut(to_scene, (TILE_PX, TILE_PX), step), rng))

    cells = TILE_PX // crops.CELL_PX
    centres = (np.stack(np.meshgrid(np.arange(cells), np.arange(cells)), axis=-1) + 0.5) * crops.CELL_PX - 0.5
    x, y = np.moveaxis((crops.mapped(centres, to_scene) // OWNER_STEP_PX).astype(int), -1, 0)
    owner = scene.owner[y.clip(0, len(scene.owner) - 1), x.clip(0, len(scene.owner) - 1)]
    answers, weights = np.zeros((cells, cells, 16), np.float32), np.zeros((cells, cells, 4), np.float32)
    weights[..., 0] = weights[..., 2] = 1
    nearest = np.full((cells, cells), 10.0)
    for number, card in enumerate(scene.cards, 1):
        corners, mine = crops.mapped(card["corners"], to_tile), owner == number
        height = crops.card_height_px(corners)
        if not IGNORED_CARD_PX[0] < height < IGNORED_CARD_PX[1] or not mine.any():
            continue
        in_range = FOUND_CARD_PX[0] < height < FOUND_CARD_PX[1]
        to_centre = corners.mean(axis=0) - centres[mine]
        answers[mine, 6] = 2 if card["kind"] == "back" else 1
        answers[mine, 9:11] = to_centre / (crops.FINDER_CARD_PX / 4)
        answers[mine, 11:] = card_shape(corners)
        weights[mine, 2] = in_range
        weights[mine, 3] = in_range * np.clip(1.3 - 2 * np.hypot(*to_centre.T) / height, 0.2, 1)
        for index in card["indices"]:
            down, centre = to_tile[:2, :2] @ index["frame"][:, 1], to_tile[:2] @ (*index["frame"][:, 2], 1)
            if index["seen"] < 0.4 or centre.min() < -8 or centre.max() > TILE_PX + 8:
                continue
            apart, size = np.linalg.norm(centre - centres, axis=-1), np.hypot(*down)
            near = apart < nearest
            nearest[near] = apart[near]
            clear = in_range and index["seen"] > 0.8 and size > 9
            answers[near, 0] = apart[near] < 6
            answers[near, 1:3] = (centre - centres[near]) / crops.CELL_PX
            answers[near, 3:6] = *(down / size), 2 * np.log(size / crops.FINDER_INDEX_PX)
            weights[near, 0] = clear & (apart[near] < 6)
            weights[near, 1] = clear
    return tile, answers, weights


def card_shape(corners: np.ndarray) -> tuple[float, ...]:
    """The long side's doubled angle, the height, the width and the lean: the same from either end of the card."""
    down, across = (
        (corners[2] + corners[3] - corners[0] - corners[1]) / 2,
        (corners[1] + corners[2] - corners[0] - corners[3]) / 2,
    )
    height, angle = np.hypot(*down), np.arctan2(down[1], down[0])
    width, lean = across @ (down[1], -down[0]) / height, across @ down / height
    sizes = 3 * np.log(np.array([height, width / 0.68]) / crops.FINDER_CARD_PX)
    return np.cos(2 * angle), np.sin(2 * angle), *sizes, 2 * lean / width


def frame_error(frame: np.ndarray, true: np.ndarray) -> np.ndarray:
    """The shift, turn and log scale that take `frame` to `true`."""
    down, shift = np.linalg.solve(frame[:, :2], np.column_stack([true[:, 1], true[:, 2] - frame[:, 2]])).T
    return np.array([*shift, np.arctan2(-down[0], down[1]), np.log(np.hypot(*down))])


def index_samples(scene: Scene, rng: Rng) -> list[tuple]:
    """Each is a crop, its frame's error, and the labels: an index or not, suit, sign."""
    samples, wrong_frames = [], []
    for card, index in scene.indices:
        true = index["frame"]
        if rng.random() < 0.1:  # the index seen from another side
            wrong_frames.append(
                upright_frame(true[:, 2], turning(rng.choice([rng.uniform(1, 5.3), np.pi])) @ true[:, 1])
            )
        if index["seen"] < 0.75 or crops.index_height_px(true) < 10:
            if 0.25 < index["seen"] < 0.6:
                wrong_frames.append(true)
            continue
        if len(card["indices"]) == 4 and rng.random() < 0.4:
            continue
        if rng.uniform(8, 21) > crops.index_height_px(true):  # most of the smallest are past reading, and teach little
            continue
        frame = true if rng.random() < 0.5 else upright_frame(true[:, 2], true[:, 1])
        x, y, angle, scale = rng.normal(0, 1, 4).clip(-2.2, 2.2) * (0.11, 0.12, 0.26, 0.18) * rng.choice([0.25, 0.4, 1])
        skew = np.array([[np.exp(rng.normal(0, 0.13)), 0], [rng.normal(0, 0.13), 1]])
        frame = frame @ np.vstack([np.column_stack([turning(angle) @ skew * np.exp(scale), (x, y)]), [0, 0, 1]])
        labels = 1, SUITS.index(card["suit"]), crops.SIGNS.index(card["sign"])
        samples.append(
            (tinted(scene.pyramid.index(frame), rng), np.float32(frame_error(frame, true)), np.array(labels))
        )
    for card in scene.cards:
        if card["kind"] == "other" or rng.random() < 0.4:
            wrong_frames.append(frame_on(card, rng, at_corner=card["kind"] == "other" or rng.random() < 0.25))
    down = turning(rng.uniform(0, 7))[0] * scene.card_px * rng.uniform(0.1, 0.5)
    wrong_frames.append(upright_frame(rng.uniform(0, scene.side_px, 2), down))
    for frame in scene.false_indices:
        wrong_frames.append(frame + rng.normal(0, 0.04 * crops.index_height_px(frame), (2, 3)))
    for frame in wrong_frames:
        if not any(index["seen"] >= 0.6 and frames_match(frame, index["frame"]) for _, index in scene.indices):
            samples.append((scene.pyramid.index(frame), np.zeros(4, np.float32), np.array([0, UNLABELLED, UNLABELLED])))
    return samples


def frames_match(frame: np.ndarray, true: np.ndarray) -> bool:
    near = np.abs(frame[:, 2] - true[:, 2]).max() < crops.index_height_px(frame)
    return bool(near and (np.abs(frame_error(frame, true)) < (0.36, 0.36, 0.8, 0.6)).all())


def frame_on(card: dict, rng: Rng, at_corner: bool) -> np.ndarray:
    first, second, _, last = np.roll(card["corners"], 2 * rng.integers(2), axis=0)
    across, down = second - first, last - first
    if at_corner:
        size = rng.uniform(0.14, 0.3)
        centre = first + across * rng.choice([0.11, 0.11, 0.89]) + down * (0.045 + size / 2)
        return upright_frame(centre, turning(rng.normal(0, 0.1)) @ down * size)
    centre = first + across * (rng.choice([0.28, 0.5, 0.72]) + rng.normal(0, 0.08)) + down * rng.uniform(0.1, 0.9)
    angle = rng.normal(0, 0.1) if rng.random() < 0.6 else rng.uniform(0, 7)
    return upright_frame(centre, turning(angle) @ down * np.exp(rng.uniform(-2.8, -0.3)))


def corner_error(guess: np.ndarray, true: np.ndarray) -> np.ndarray:
    """How far the true corners lie from their places in the crop at `guess`, from the nearer end of the card."""
    inside = crops.mapped(true, np.linalg.inv(crops.body_map(guess)))
    errors = [(np.roll(inside, turn, axis=0) - crops.BODY_CORNERS_PX).ravel() / crops.BODY_SHIFT_PX for turn in (0, 2)]
    return min(errors, key=lambda error: np.abs(error).sum())


def body_samples(scene: Scene, rng: Rng) -> list[tuple]:
    """Each is a crop, its corners' error, and the labels: kind, suit, pattern."""
    samples = []
    for card in scene.cards:
        if card["seen"] < (0.5 if card["kind"] == "back" else 0.3):
            continue
        true = np.roll(card["corners"], 2 * rng.integers(2), axis=0)
        centre, height, spread = true.mean(axis=0), crops.card_height_px(true), rng.choice([0.15, 0.4, 1])
        linear = turning(rng.normal(0, 0.17 * spread)) * np.exp(rng.normal(0, 0.11 * spread))
        linear += rng.normal(0, 0.05 * spread, (2, 2))
        guess = (true - centre) @ linear.T + centre + rng.normal(0, 0.06 * spread * height, 2)
        guess += rng.normal(0, 0.015 * spread * height, (4, 2))
        crop, labels = scene.pyramid.body(guess), [crops.KINDS.index(card["kind"]), UNLABELLED, UNLABELLED]
        if card["kind"] == "face":
            pattern = card["rank"] if card["rank"] in crops.PATTERNS else "court"
            labels[1:] = SUITS.index(card["suit"]), crops.PATTERNS.index(pattern)
        samples.append((tinted(crop, rng), np.float32(corner_error(guess, true)), np.array(labels)))
    for corners in scene.false_cards[:3]:
        guess = np.roll(corners, 2 * rng.integers(2), axis=0) + rng.normal(
            0, 0.025 * crops.card_height_px(corners), (4, 2)
        )
        samples.append(
            (tinted(scene.pyramid.body(guess), rng), np.zeros(8, np.float32), np.array([0, UNLABELLED, UNLABELLED]))
        )
    for _ in range(1 if scene.false_cards else 2):
        centre = rng.uniform(0.1, 0.9, 2) * scene.side_px
        guess = placed(centre, rng.uniform(0, 7), scene.card_px * np.exp(rng.uniform(-1.8, 1)), rng.uniform(0.55, 0.85))
        near = np.abs(scene.centres_px - centre).max(axis=1) < scene.card_px * 0.6
        errors = (np.abs(corner_error(guess, card["corners"])).mean() for card in compress(scene.cards, near))
        if min(errors, default=9) > 1.4:
            samples.append((scene.pyramid.body(guess), np.zeros(8, np.float32), np.array([0, UNLABELLED, UNLABELLED])))
    return samples
