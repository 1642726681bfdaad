"""Where territories go (D1): a ring proposed for the board, and a check of the one that was drawn."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import shapely

from engine.draw.options import Options
from engine.draw.placement import ROUNDING_CM, ground, on_board
from engine.draw.state import Setup
from engine.draw.words import cm
from engine.errors import Refusal
from engine.reach import Outline, PointCm, gap

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
TERRITORY_ACROSS_CM = 10.0  # room for a name, and about a hand's width
EDGE_ROOM_CM = 2.0  # a pen cannot draw hard up against the frame
# Between neighbours, by number of players. Nearer favours the first seat, and farther drags.
BEST_GAP_CM = {2: 33.0, 3: 42.0, 4: 42.0, 5: 42.0, 6: 42.0}
# Any closer, and the first objects drawn are in range of a neighbour's territory.
LEAST_AUTO_GAP_CM = 20.0
GAP_GRACE = 0.15  # circles are placed by eye
# Below 0.6 the smallest drawings are under 2 cm. Scaled up, a game on a wall is as easy to see as one on a small board.
SCALES = (2.0, 1.5, 1.0, 0.9, 0.8, 0.7, 0.6)
USUAL_BOARD_CM = 120.0  # the longer side of the board that the cards' own lengths suit
NEARLY_BEST_GAP = 0.85  # of the best gap: games are then about a round shorter


@dataclass(frozen=True)
class Ring:
    centres_cm: tuple[PointCm, ...]  # by seat, clockwise
    across_cm: float
    gap_cm: float  # between neighbours, edge to edge

    @property
    def outlines(self) -> tuple[Outline, ...]:
        return tuple(Outline(shapely.Point(centre).buffer(self.across_cm / 2, 8)) for centre in self.centres_cm)


@dataclass(frozen=True)
class Proposal:
    options: Options
    ring: Ring
    text: str


def suit_board(board_cm: tuple[float, float], players: int, options: Options, printed: bool = False) -> Proposal:
    """The scale at which a game on this board is most like the one that was balanced, and its ring.

    It stays as it is for `printed` cards, whose rulers are fixed, and where the table has set a scale or a gap.
    """
    check_players(players)
    if not printed and options.scale == 1 and not isinstance(options.territory_gap_cm, int | float):
        options = replace(options, scale=_best_scale(board_cm, players, options))
    ring, text = propose_ring(board_cm, players, options), ""
    if options.scale != 1:
        text = f"To suit this board, every length is {options.scale:.0%} of the usual. "
    text += f"Territories are {cm(ring.across_cm)} across and {cm(ring.gap_cm)} apart."
    if ring.gap_cm < NEARLY_BEST_GAP * BEST_GAP_CM[players] * options.scale:
        text += " That is close, so games will be short and favour the first seats."
    return Proposal(options, ring, text)


def _best_scale(board_cm: tuple[float, float], players: int, options: Options) -> float:
    for scale in SCALES:
        with suppress(Refusal):
            gap_cm = propose_ring(board_cm, players, replace(options, scale=scale)).gap_cm
            if (
                scale <= max(1, max(board_cm) / USUAL_BOARD_CM)
                and gap_cm >= NEARLY_BEST_GAP * BEST_GAP_CM[players] * scale
            ):
                return scale
    return SCALES[-1]


def propose_ring(board_cm: tuple[float, float], players: int, options: Options) -> Ring:
    """A regular ring in the middle of the board, so that every seat has its neighbours equally near."""
    check_players(players)
    across_cm, best_cm, least_cm = (
        round(options.scale * each_cm, 1) for each_cm in (TERRITORY_ACROSS_CM, BEST_GAP_CM[players], LEAST_AUTO_GAP_CM)
    )
    corners = _corners(players, wide=board_cm[0] >= board_cm[1])
    spans = [max(axis) - min(axis) for axis in zip(*corners, strict=True)]
    middle = [(max(axis) + min(axis)) / 2 for axis in zip(*corners, strict=True)]
    room_cm = [side_cm - across_cm - 2 * EDGE_ROOM_CM for side_cm in board_cm]
    widest_cm = min(room / max(span, 1e-9) for room, span in zip(room_cm, spans, strict=True)) - across_cm
    widest_cm = math.floor(max(widest_cm, 0.0) + ROUNDING_CM)
    wanted = options.territory_gap_cm
    gap_cm = wanted if isinstance(wanted, int | float) else max(min(best_cm, widest_cm), least_cm)
    if gap_cm > widest_cm:
        smaller = f", or set territory_gap_cm to {widest_cm:g} or less" if widest_cm >= across_cm else ""
        raise Refusal(
            "territory_gap_cm",
            f"A {board_cm[0]:g} x {board_cm[1]:g} cm board cannot seat {players} players {cm(gap_cm)} apart. "
            f"Use a bigger board or fewer players{smaller}.",
        )
    side_cm = gap_cm + across_cm
    centres_cm = tuple(
        (board_cm[0] / 2 + (x - middle[0]) * side_cm, board_cm[1] / 2 + (y - middle[1]) * side_cm) for x, y in corners
    )
    return Ring(centres_cm, across_cm, gap_cm)


def check_players(players: int) -> None:
    if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        raise Refusal("D1", f"Draw! seats {FEWEST_PLAYERS} to {MOST_PLAYERS} players, not {players}.")


def check_territories(setup: Setup) -> None:
    """To play on with territories that are too near, start again with `territory_gap_cm` off."""
    names = setup.names
    if len(setup.territories) != len(names) or any(each.surely.is_empty for each in setup.territories):
        raise Refusal("D1", "Every player needs one territory: a circle with their name or sign in it.")
    for name, territory in zip(names, setup.territories, strict=True):
        if not on_board(territory, setup.board_cm):
            raise Refusal("D1", f"{name}'s territory runs off the board. Draw it inside the edges.")
    wanted_cm = setup.options.territory_gap_cm
    if wanted_cm == "auto":
        wanted_cm = propose_ring(setup.board_cm, len(names), setup.options).gap_cm
    for (first, a), (second, b) in combinations(zip(names, map(ground, setup.territories), strict=True), 2):
        apart = gap(a, b)
        if apart.cm == 0:
            raise Refusal("D1", f"{first}'s and {second}'s territories overlap. Draw them apart.")
        if wanted_cm is not None and apart.cm + apart.margin_cm < wanted_cm * (1 - GAP_GRACE):
            raise Refusal(
                "territory_gap_cm",
                f"{first}'s and {second}'s territories are {cm(apart.cm)} apart and should be {cm(wanted_cm)}. "
                "Redraw one, or turn territory_gap_cm off.",
            )


def _corners(players: int, wide: bool) -> list[PointCm]:
    """A regular polygon with sides of 1, one of which runs along the board's longer edge."""
    radius = 0.5 / math.sin(math.pi / players)
    angles = (math.pi / 2 + (2 * seat + 1) * math.pi / players for seat in range(players))
    corners = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    return corners if wide else [(-y, x) for x, y in corners]
