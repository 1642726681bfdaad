"""How likely each of the 52 cards is, from a card's corners and pips, in one frame or several."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cards.playing.bodies import Body
from cards.playing.crops import PATTERNS, SIGNS, Floats
from cards.playing.indices import Index
from cards.playing.networks import chances
from engine.creatures.cards import PACK, RANKS

SURE = 0.99
# The corners of a card share a font, and frames share a view, so they err together. However many there are,
# they count for at most this many independent looks.
MOST_CORNER_LOOKS = 2.0
MOST_FRAME_LOOKS = 1.3
CLEAR = 0.9  # a witness this certain is not outvoted: it must agree, or the card is in doubt
LEAST_CHANCE = 1e-4  # no network is trusted further
WHOLE_PIPS_DOUBT = 0.03  # how often pips mislead when nothing is seen to cover them
COVERED_PIPS_DOUBT = 0.6
LONE_INDEX_REAL = 0.98  # one index with no card seen around it might be a chance pattern
LEAST_SURE_REAL = 0.8  # a number over some other symbol scores less
CORNER_OVER_PIPS = 0.97  # two corners this certain outweigh pips, whose layout varies more between decks
SHARP_INDEX_PX = 20.0  # below this, every corner loses the same detail, such as what tells a club from a spade
SMALLEST_SURE_INDEX_PX = 11.0  # rank and suit together; the reader was shown none much smaller

# V is the French jack and the Dutch queen, and an unknown letter could be any figure or the ace.
MEANINGS = {"B": "J", "D": "Q", "V": "JJQ", "R": "K", "1": "A", "?": "JQKA"}
_SIGN_RANKS = np.array([[list(MEANINGS.get(sign, [sign])).count(rank) for rank in RANKS] for sign in SIGNS], np.float32)
_SIGN_RANKS /= _SIGN_RANKS.sum(axis=1, keepdims=True)
_RANK_PATTERNS = [PATTERNS.index(rank if rank in PATTERNS else "court") for rank in RANKS]
_AMBIGUOUS_SIGNS = [SIGNS.index("V"), SIGNS.index("?")]


@dataclass(frozen=True, eq=False)
class Evidence:
    """`scores` are log chances, but for a constant, in the order of engine.creatures.cards.PACK."""

    scores: Floats
    sound: bool  # a true index was seen, and no clear witness speaks against the best card

    @property
    def chances(self) -> Floats:
        return chances(self.scores)

    @property
    def code(self) -> str:
        return PACK[int(self.scores.argmax())]

    @property
    def confidence(self) -> float:
        return float(self.chances.max())

    @property
    def sure(self) -> bool:
        return self.sound and self.confidence >= SURE

    def likeliest(self, count: int = 3) -> list[str]:
        return [PACK[number] for number in np.argsort(-self.scores)[:count]]


def combine(frames: Sequence[Evidence]) -> Evidence:
    """One card's evidence from one or more frames. Frames that are sure of different cards leave it in doubt."""
    scores = _pooled([frame.scores for frame in frames], MOST_FRAME_LOOKS)
    best = PACK[int(scores.argmax())]
    backing = sum(frame.sound and frame.code == best for frame in frames)
    return Evidence(scores, 2 * backing >= len(frames) and all(frame.code == best for frame in frames if frame.sure))


def index_chances(index: Index) -> Floats:
    """(4, 13): suits by ranks."""
    return np.outer(index.suit, index.sign @ _SIGN_RANKS)


def weigh(indices: Sequence[Index], body: Body | None, covered: bool) -> Evidence:
    """`covered` says that another card or the picture's edge may hide some pips."""
    corners = [index_chances(index) for index in indices]
    scores = np.zeros((4, len(RANKS)), np.float32)
    if corners:
        height_px = max(index.height_px for index in indices)
        most_looks = float(np.interp(height_px, (SMALLEST_SURE_INDEX_PX, SHARP_INDEX_PX), (1, MOST_CORNER_LOOKS)))
        scores += _pooled([np.log(corner + LEAST_CHANCE) for corner in corners], most_looks)
    if body is not None:
        doubt = COVERED_PIPS_DOUBT if covered else WHOLE_PIPS_DOUBT
        scores += np.log(np.outer(body.suit + doubt, body.pattern[_RANK_PATTERNS] + doubt))
    suit, rank = np.unravel_index(scores.argmax(), scores.shape)

    agreed = all(corner.max() < CLEAR or corner[suit, rank] == corner.max() for corner in corners)
    if body is not None and not covered and sum(corner.max() > CORNER_OVER_PIPS for corner in corners) < 2:
        agreed &= bool(body.pattern.max() < CLEAR or body.pattern.argmax() == _RANK_PATTERNS[rank])
    legible = [
        index
        for index in indices
        if index.real > LEAST_SURE_REAL
        and index.height_px >= SMALLEST_SURE_INDEX_PX
        and index.sign[_AMBIGUOUS_SIGNS].sum() < 0.5
    ]
    on_a_face = body is not None and body.chance_of("face") > CLEAR
    real = len(legible) > 1 or any(on_a_face or index.real > LONE_INDEX_REAL for index in legible)
    stranger = body is not None and not covered and body.chance_of("other") > CLEAR
    return Evidence((scores - scores.max()).ravel(), agreed and real and not stranger)


def one_of(codes: Sequence[str], pips: Evidence) -> Evidence:
    """A face that matches these taught cards. Its pips must not speak against them."""
    scores = np.where(np.isin(PACK, codes), 0, 2 * np.log(LEAST_CHANCE)).astype(np.float32)
    return Evidence(scores, bool(pips.scores[scores.argmax()] > np.log(1 - CLEAR)))


def _pooled(scores: Sequence[Floats], most_looks: float) -> Floats:
    looks = most_looks - (most_looks - 1) / len(scores)
    return np.asarray(np.mean(scores, axis=0) * looks, np.float32)
