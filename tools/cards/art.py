"""Gathers letters, suit shapes, court figures, backs and photos from unpacked Debian packages."""

import pickle
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
import skimage.data
from PIL import Image, ImageDraw, ImageFont

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "SHCD"
LETTERS = "0123456789ABCDEFGHJKLMNOPQRSTUVWXZ"
SYMBOLS = "★☆●○■□▲▼✚☺♛♞$+?&@%#✿☀"
# Sheets of 13 x 5 cards in gnome-cards-data: ace to king across; clubs, diamonds, hearts, spades, jokers and back down.
SHEETS = (
    "anglo", "anglo_bitmap", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "berlin", "bonded", "dondorf",
    "neoclassical", "paris", "plastic", "rheinland", "tigullio",
)  # fmt: skip
GERMAN_SHEETS = ("berlin", "rheinland")
NOT_FOR_CARDS = ("ital", "obli", "thin", "hair", "initial", "math", "d050", "symbolsps", "z003", "chorus", "keyb", "_k")
PHOTOS = ("brick", "grass", "gravel", "coffee", "chelsea", "rocket", "text", "page", "coins", "astronaut")
MASK_PX = 64


@dataclass
class Art:
    """Masks are uint8 with 255 for ink, cut to the ink. Pictures are blue, green, red."""

    fonts: list[dict[str, np.ndarray]] = field(default_factory=list)
    deck_ranks: list[dict[str, np.ndarray]] = field(default_factory=list)
    suits: dict[str, list[np.ndarray]] = field(default_factory=lambda: {suit: [] for suit in SUITS})
    russian_queens: list[np.ndarray] = field(default_factory=list)
    symbols: list[np.ndarray] = field(default_factory=list)
    courts: dict[str, list[np.ndarray]] = field(default_factory=lambda: {suit: [] for suit in SUITS})
    jokers: list[np.ndarray] = field(default_factory=list)
    backs: list[np.ndarray] = field(default_factory=list)
    photos: list[np.ndarray] = field(default_factory=list)


def trimmed(mask: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((mask > 100).astype(np.uint8))
    size = (max(round(width * MASK_PX / height), 2), MASK_PX)
    return cv2.resize(mask[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)


def letter(font: ImageFont.FreeTypeFont, text: str) -> np.ndarray | None:
    """None where the font lacks the character."""
    drawn = []
    for character in (text, "\uffff"):
        page = Image.new("L", (200, 200))
        ImageDraw.Draw(page).text((30, 20), character, 255, font)
        drawn.append(np.asarray(page))
    return None if drawn[0].max() < 200 or np.array_equal(*drawn) else trimmed(drawn[0])


def add_font(art: Art, path: Path) -> None:
    font = ImageFont.truetype(path, 90)
    for suit, character in zip(SUITS, "♠♥♣♦", strict=True):
        mask = letter(font, character)
        if mask is not None and not any(np.array_equal(mask, known) for known in art.suits[suit]):
            art.suits[suit].append(mask)
    if path.stem in ("DejaVuSans", "FreeSerif"):
        art.symbols += [mask for character in SYMBOLS if (mask := letter(font, character)) is not None]
    style = f"{path.name} {font.getname()[1]}".lower()
    if not any(word in style for word in NOT_FOR_CARDS):
        letters = {character: letter(font, character) for character in LETTERS}
        # Old-style figures make a 1 like an I and a 0 like an o, which no deck does.
        lining = abs(font.getbbox("1")[1] - font.getbbox("8")[1]) < 5
        if lining and all(mask is not None for mask in letters.values()):
            art.fonts.append(letters)
            if (queen := letter(font, "Д")) is not None:
                art.russian_queens.append(queen)


def sheet_cards(path: Path, width_px: int = 5200) -> list[list[np.ndarray]]:
    """The five rows of a sheet's cards, on white."""
    command = ["rsvg-convert", "-b", "white", "-w", str(width_px), str(path)]
    sheet = cv2.imdecode(np.frombuffer(subprocess.run(command, check=True, capture_output=True).stdout, np.uint8), 1)
    return [np.array_split(row, 13, axis=1) for row in np.array_split(sheet, 5)]


def part(card: np.ndarray, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    height, width = card.shape[:2]
    return card[int(top * height) : int(bottom * height), int(left * width) : int(right * width)]


def blots(card: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Labels and statistics of a card's patches of ink."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((card.min(axis=2) < 150).astype(np.uint8))
    return labels, stats


def corner_rank(card: np.ndarray, pieces: int) -> np.ndarray | None:
    labels, stats = blots(card)
    height, width = labels.shape
    x, y, across, down = stats[:, :4].T
    found = np.flatnonzero(
        (x < 0.15 * width) & (y < 0.085 * height) & (across < 0.2 * width) & (abs(down / height - 0.12) < 0.07)
    )
    return trimmed(np.isin(labels, found).astype(np.uint8) * 255) if len(found) == pieces else None


def add_sheet(art: Art, path: Path) -> None:
    rows = sheet_cards(path)
    for suit, row in zip("CDHS", rows, strict=False):
        labels, stats = blots(part(row[2], 0.28, 0.36, 0.72, 0.64))  # the middle pip of the three
        art.suits[suit].append(trimmed((labels == 1 + stats[1:, 4].argmax()).astype(np.uint8) * 255))
        art.courts[suit] += [
            cv2.resize(part(card, 0.19, 0.1, 0.81, 0.9), (140, 240), None, 0, 0, 3) for card in row[10:]
        ]
    ranks = zip(("A", *RANKS[:-1]), rows[0], strict=True)
    masks = {rank: corner_rank(card, len(rank)) for rank, card in ranks}
    if path.stem in GERMAN_SHEETS:
        masks["B"], masks["D"] = masks.pop("J"), masks.pop("Q")
    art.deck_ranks.append({rank: mask for rank, mask in masks.items() if mask is not None})
    art.jokers += [cv2.resize(part(card, 0.03, 0.02, 0.97, 0.98), (180, 260), None, 0, 0, 3) for card in rows[4][:2]]
    art.backs.append(cv2.resize(part(rows[4][2], 0.08, 0.06, 0.92, 0.94), (180, 260), None, 0, 0, 3))


def true_suits(suits: dict[str, list[np.ndarray]]) -> dict[str, list[np.ndarray]]:
    """Without the shapes that a font has garbled, slanted or filed under another suit."""
    small = {suit: np.float32([cv2.resize(mask, (32, 32)) for mask in masks]) for suit, masks in suits.items()}
    usual = {suit: shapes.mean(axis=0) for suit, shapes in small.items()}
    return {
        suit: [
            mask
            for mask, shape in zip(suits[suit], small[suit], strict=True)
            if mask.shape[1] < 1.3 * MASK_PX
            and np.abs(shape - shape[:, ::-1]).mean() < 20
            and min(SUITS, key=lambda other: np.square(shape - usual[other]).sum()) == suit
        ]
        for suit in SUITS
    }


def gather(folder: Path) -> Art:
    """The art under `folder`, where the packages were unpacked. It is kept there for the next call."""
    kept = folder / "art.pickle"
    if kept.exists():
        return Art(**pickle.loads(kept.read_bytes()))
    art = Art()
    for path in sorted(folder.rglob("*.[ot]tf")):
        if not path.is_symlink():
            add_font(art, path)
    for name in SHEETS:
        add_sheet(art, folder / f"usr/share/aisleriot/cards/{name}.svgz")
    art.suits = true_suits(art.suits)
    wallpapers = sorted(folder.glob("usr/share/backgrounds/mate/nature/*.jpg"))
    art.photos = [cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_2) for path in wallpapers]
    art.photos += [
        np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("RGB"))[..., ::-1].copy() for name in PHOTOS
    ]
    kept.write_bytes(pickle.dumps(vars(art)))
    return art
