"""How many of each deck's printed tags are read, by their size and blur. It exits 1 if any is misread."""

import numpy as np

from cards.draw.deck import DECKS, load_deck
from cards.draw.printing import print_deck
from cards.draw.tags import TagReader
from engine.draw.options import Options
from tools.printed import faces, photographed

SIDES_AND_BLURS_PX = [(18, 0.8), (22, 0.8), (32, 1.3), (48, 1.8)]


def misreadings(name: str) -> int:
    deck = load_deck(name)
    cards = [card for card in deck.cards for _ in range(card.copies)]
    printed, reader = print_deck(deck, Options()), TagReader(deck)
    pictures = [face for number in range(1, printed.pages) for face in faces(printed.pdf, number)]
    misread = 0
    for side_px, blur_px in SIDES_AND_BLURS_PX:
        dice = np.random.default_rng(side_px)
        right = [
            seen.name == card.name
            for card, face in zip(cards, pictures, strict=True)
            for seen in reader.find(photographed(face, side_px, dice, blur_px)[0])
        ]
        counts = f"{sum(right)} of {len(pictures)} read, {right.count(False)} misread"
        print(f"{name}, {side_px} px, blur {blur_px} px: {counts}")
        misread += right.count(False)
    return misread


if __name__ == "__main__":
    raise SystemExit(sum(map(misreadings, DECKS)) > 0)
