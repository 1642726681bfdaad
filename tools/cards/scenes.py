"""Renders scenes of cards with their truth: python -m tools.cards.scenes --help"""

import argparse
import pickle
from pathlib import Path

import cv2
import numpy as np

from cards.playing.crops import mapped
from tools.cards.art import Art, gather
from tools.cards.decoys import DecoyFinder
from tools.cards.faces import Deck, Print, pick
from tools.cards.shapes import Rng
from tools.cards.surfaces import add_clutter, add_finger, add_handwriting, photographed, surface

CARD_RANGE_PX = (75, 250)
OWNER_STEP_PX = 2
FOUR_COLOUR_SHARE = 0.14


def lay(picture: np.ndarray, side: np.ndarray, corners_px: np.ndarray, rng: Rng) -> np.ndarray:
    """Lays a printed side on the picture with rounded corners and a thin shadow. Gives the map from its pixels."""
    height, width = side.shape[:2]
    outline = np.float32([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5
    to_picture = cv2.getPerspectiveTransform(outline, np.float32(corners_px))
    left, top = np.maximum(corners_px.min(axis=0).astype(int) - 8, 0)
    right, bottom = np.maximum(corners_px.max(axis=0).astype(int) + 8, 0)
    patch = picture[top:bottom, left:right]
    if patch.size == 0:
        return to_picture
    radius = int(height * rng.uniform(0.03, 0.055))
    shape = np.zeros((height, width), np.uint8)
    shape[radius:-radius] = shape[:, radius:-radius] = 255
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(shape, (x, y), radius, 255, -1, cv2.LINE_AA)
    to_patch, size = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ to_picture, patch.shape[1::-1]
    cover = cv2.warpPerspective(shape, to_patch, size).astype(np.float32) / 255
    offset = np.column_stack([np.eye(2), rng.normal(0, height * 0.003, 2)])
    shadow = cv2.GaussianBlur(cv2.warpAffine(cover, offset, size), (0, 0), rng.uniform(0.6, 1.6))
    shaded = cv2.multiply(patch, cv2.merge([1 - shadow * rng.uniform(0.08, 0.6)] * 3), dtype=cv2.CV_8U)
    side = cv2.convertScaleAbs(cv2.GaussianBlur(side, (3, 3), 0.55), alpha=rng.uniform(0.92, 1.02))
    warped = cv2.warpPerspective(side, to_patch, size, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = cv2.blendLinear(warped, shaded, cover, 1 - cover)
    return to_picture


def placed(centre: np.ndarray, angle: float, height_px: float, aspect: float) -> np.ndarray:
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.array([[-aspect, -1], [aspect, -1], [aspect, 1], [-aspect, 1]]) * height_px / 2 @ turn + centre


def arrangement(rng: Rng, side_px: int, card_px: float, aspect: float) -> list[list[np.ndarray]]:
    """Groups of cards' corners: single cards, rows, and overlapping fans."""
    groups, centres = [], []
    square = rng.random() < 0.35
    for _ in range(14):
        centre = rng.uniform(0.08, 0.92, 2) * side_px
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.06) if square else rng.uniform(0, 2 * np.pi)
        style, group = rng.random(), []
        step, turn = np.array([rng.uniform(1.02, 1.25) * aspect, 0]), 0.0
        if style > 0.7:
            step, turn = np.array([rng.uniform(0.05, 0.45), rng.normal(0.03, 0.1)]), rng.normal(0.15, 0.25)
        for _ in range(1 if style < 0.5 else pick(rng, (2, 2, 2, 3, 4))):
            if all(np.hypot(*(centre - other)) > card_px * 0.92 for other in centres):
                group.append(placed(centre, angle, card_px, aspect))
            along = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            centre, angle = centre + step @ along * card_px, angle + turn + rng.normal(0, 0.03)
        centres += [corners.mean(axis=0) for corners in group]
        groups.append(group)
        if len(centres) >= 7:
            break
    return groups


def viewpoint(rng: Rng, side_px: int) -> np.ndarray:
    """The homography of a camera tilted up to 62 degrees, in any direction."""
    tilt = np.radians(62) * rng.random() ** 1.7
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1), [0, 0, 1]])
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, np.sin(tilt) / (side_px * rng.uniform(1.5, 4)), 1]])
    middle = np.array([[1, 0, side_px / 2], [0, 1, side_px / 2], [0, 0, 1]])
    return middle @ turn.T @ lean @ turn @ np.linalg.inv(middle)


def truth(side: Print, corners_px: np.ndarray, to_picture: np.ndarray, shown: np.ndarray) -> dict:
    """`shown` is where this card is in view, at the owner map's step. `seen` is the share of a thing in view."""

    def seen(points):
        x, y = np.floor(mapped(points, to_picture) / OWNER_STEP_PX).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < shown.shape[1]) & (y < shown.shape[0])
        return float(shown[y[inside], x[inside]].sum() / len(points))

    grid = np.mgrid[-1:1:5j, -1:1:7j].reshape(2, -1).T
    indices = []
    for x, y, height in side.indices:
        centre = np.array([x, y]) - 0.5
        left, right, top, bottom, middle = mapped(
            centre + height * np.array([[-0.5, 0], [0.5, 0], [0, -0.5], [0, 0.5], [0, 0]]), to_picture
        )
        frame = np.column_stack([right - left, bottom - top, middle])
        indices.append({"frame": frame, "seen": seen(centre + grid * (0.15, 0.46) * height)})
    half = np.array(side.picture.shape[1::-1]) / 2
    labels = {name: getattr(side, name) for name in ("kind", "rank", "suit", "sign")}
    return {**labels, "corners": np.float32(corners_px), "seen": seen(half + grid * half * 0.85), "indices": indices}


def render(art: Art, seed: int, back_share: float, russian_share: float) -> dict:
    rng = np.random.default_rng(seed)
    card_px = float(np.exp(rng.uniform(*np.log(CARD_RANGE_PX))))
    if rng.random() < 0.04:  # a close-up, for sharp detail that is no card and no index
        card_px *= 2.2
    side_px = int(np.clip(card_px * 3.1, 256, 640))
    picture = surface(art, rng, (side_px, side_px))
    written_on = rng.random() < 0.25
    if written_on:
        picture[:] = rng.uniform(200, 250)
        for _ in range(rng.integers(3, 8)):
            add_handwriting(picture, rng, card_px)
    for _ in range(rng.integers(2 if written_on else 11)):
        add_clutter(picture, art, rng, card_px)
    owner = np.zeros((side_px, side_px), np.uint8)
    view, laid = viewpoint(rng, side_px), []
    decks = [Deck(art, rng, int(card_px * 1.45), four_colour_share=FOUR_COLOUR_SHARE) for _ in range(3)]
    groups = arrangement(rng, side_px, card_px, decks[0].aspect)
    for group in groups[: 1 if rng.random() < (0.7 if written_on else 0.1) else None]:
        deck, style = pick(rng, decks), rng.random()
        back = deck.back_print if rng.random() < 0.6 else deck.bold_back()
        for corners in group:
            if style < back_share:
                side = back
            else:
                side = pick(rng, (deck.joker, deck.stranger))() if style > 0.93 else deck.any_face(russian_share)
            corners_px = mapped(corners, view)
            laid.append((side, corners_px, lay(picture, side.picture, corners_px, rng)))
            cv2.fillPoly(owner, [np.int32(corners_px.round())], len(laid))
    if rng.random() < 0.2:
        add_finger(picture, owner, rng, card_px)
    owner = owner[::OWNER_STEP_PX, ::OWNER_STEP_PX]
    cards = [truth(*card, owner == number) for number, card in enumerate(laid, 1)]
    return {
        "jpeg": photographed(picture, rng, card_px, rng.uniform(0.4, 1)),
        "owner": cv2.imencode(".png", owner)[1].tobytes(),
        "cards": cards,
        "card_px": card_px,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="the folder where the Debian packages were unpacked")
    parser.add_argument("scenes", type=Path, help="the folder to add a file of scenes to")
    parser.add_argument("first", type=int, help="the first scene's seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--decoys", type=Path, metavar="MODELS", help="note what these models mistake for cards")
    parser.add_argument("--backs", type=float, default=0.25, help="the share of cards that lie face down")
    parser.add_argument("--russian", type=float, default=0.0, help="an extra share of faces that are Russian queens")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    art, rng = gather(options.art), np.random.default_rng(options.first)
    scenes = [
        render(art, seed, options.backs, options.russian)
        for seed in range(options.first, options.first + options.count)
    ]
    if options.decoys:
        find_decoys = DecoyFinder(options.decoys)
        scenes = [scene | find_decoys(scene, rng) for scene in scenes]
    options.scenes.mkdir(parents=True, exist_ok=True)
    (options.scenes / f"{options.first:07}.pickle").write_bytes(pickle.dumps(scenes))


if __name__ == "__main__":
    main()
