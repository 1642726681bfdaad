"""Gathers letters, suit shapes, court figures, backs and photos from art whose licences suit MIT."""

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
CLIP_ART = Path("usr/share/openclipart/svg")
CLIP_ART_CARDS = CLIP_ART / "recreation/games/cards"
MOST_SVG_BYTES = 100_000  # larger clip art takes seconds to render
WHITE = (255, 255, 255)
NOT_FOR_CARDS = ("ital", "obli", "thin", "hair", "initial", "math", "d050", "symbolsps", "z003", "chorus", "keyb", "_k")
PHOTOS = ("brick", "grass", "gravel", "coffee", "chelsea", "rocket", "text", "coins", "astronaut")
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
    if path.stem in ("DejaVuSans", "DejaVuSansMono-Bold"):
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


def rendered(path: Path, width_px: int = 400, height_px: int = 560) -> np.ndarray | None:
    """On white, stretched to that size. None for a file that is not valid SVG."""
    command = ["rsvg-convert", "-b", "white", "-w", str(width_px), "-h", str(height_px), str(path)]
    png = subprocess.run(command, capture_output=True).stdout
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) if png else None


def clip_art(folder: Path, width_px: int, height_px: int) -> list[np.ndarray]:
    paths = [path for path in sorted(folder.rglob("*.svg")) if path.stat().st_size < MOST_SVG_BYTES]
    pictures = (rendered(path, width_px, height_px) for path in paths if not path.is_symlink())
    return [picture for picture in pictures if picture is not None and (picture.min(axis=2) < 200).mean() > 0.25]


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


def middle_pip(three: np.ndarray) -> np.ndarray:
    labels, stats = blots(part(three, 0.28, 0.36, 0.72, 0.64))
    return trimmed((labels == 1 + stats[1:, 4].argmax()).astype(np.uint8) * 255)


def recoloured(figure: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same figure from another printer: its red, yellow and blue inks changed, and its lines heavier."""
    inks = np.float32([(0, 0, 255), (85, 204, 255), (255, 68, 68), (0, 0, 0), WHITE])
    nearest = np.square(figure[..., None, :] - inks).sum(axis=-1).argmin(axis=-1)
    inks[:3] = np.where(rng.random((3, 1)) < 0.75, inks[:3] * rng.uniform(0.6, 1, (3, 1)), rng.uniform(0, 220, (3, 3)))
    if rng.random() < 0.6:
        inks[2] *= rng.uniform(0.1, 0.6)
    return cv2.erode(np.uint8(inks[nearest]), np.ones((rng.integers(1, 3),) * 2, np.uint8))


def add_decks(art: Art, folder: Path) -> None:
    rng = np.random.default_rng(0)
    for suit in SUITS:
        cards = {rank: rendered(folder / f"kennard/kennard_{suit}_{rank}.svg".lower()) for rank in RANKS}
        plain = rendered(folder / CLIP_ART_CARDS / f"white/white_{suit.lower()}_3.svg")
        art.suits[suit] += [middle_pip(cards["3"]), middle_pip(plain)]
        figures = [recoloured(part(cards[rank], 0.17, 0.12, 0.83, 0.88), rng) for rank in "JQK" * 14]
        art.courts[suit] += [cv2.resize(figure, (140, 240), interpolation=cv2.INTER_AREA) for figure in figures]
    masks = {rank: corner_rank(card, len(rank)) for rank, card in cards.items()}
    art.deck_ranks.append({rank: mask for rank, mask in masks.items() if mask is not None})
    # The first two backs picture playing cards.
    for path in sorted((folder / CLIP_ART_CARDS).glob("cardbacks/*.svg"))[2:]:
        art.backs.append(part(rendered(path, 214, 296), 0.08, 0.06, 0.92, 0.94))


def add_clip_art(art: Art, folder: Path) -> None:
    """People make double-headed courts and jokers. Other pictures make backs, and collages for patterned tables."""
    rng, people = np.random.default_rng(0), clip_art(folder / "people", 140, 120)
    for number, half in enumerate(people[:80]):
        art.courts[SUITS[number % 4]].append(np.vstack([half, half[::-1, ::-1]]))
    framed = (cv2.copyMakeBorder(one, 20, 20, 20, 20, cv2.BORDER_CONSTANT, value=WHITE) for one in people[80:])
    art.jokers += [cv2.resize(person, (180, 260)) for person in framed]
    things = [one for name in ("animals", "decorations", "plants") for one in clip_art(folder / name, 180, 130)]
    for half in things[::8]:
        art.backs.append(np.uint8(np.vstack([half, half[::-1, ::-1]]) * rng.uniform(0.3, 1, 3)))
    for _ in range(8):
        tiles = np.vstack([np.hstack([things[n] for n in row]) for row in rng.choice(len(things), (6, 5))])
        collage = np.minimum(tiles, np.roll(tiles[::-1], (65, 90), axis=(0, 1)))
        art.photos.append(np.uint8(collage * rng.uniform(0.3, 1, 3)))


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
    for path in sorted(folder.glob("usr/**/*.[ot]tf")):
        if not path.is_symlink():
            add_font(art, path)
    add_decks(art, folder)
    add_clip_art(art, folder / CLIP_ART)
    art.suits = true_suits(art.suits)
    art.photos += [
        np.asarray(Image.fromarray(getattr(skimage.data, name)()).convert("RGB"))[..., ::-1].copy() for name in PHOTOS
    ]
    kept.write_bytes(pickle.dumps(vars(art)))
    return art
