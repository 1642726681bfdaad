"""The two creatures of a battle on show: whose they are, what each card is, and the orders that they may be in."""

from dataclasses import dataclass, replace
from itertools import pairwise, permutations

from engine.creatures.cards import PARTS, Shown, fits
from engine.creatures.layout import Layout
from inkref.games.creatures.areas import Area, Place
from inkref.games.creatures.building import parts_of
from inkref.games.creatures.record import Record
from inkref.games.creatures.sight import Card, Sight, cards_in

APART = 0.5  # card heights across the spot between the centres of two creatures' nearest cards


@dataclass(frozen=True)
class Face:
    at: Place | None = None  # None if the camera did not find it
    likeliest: tuple[str, ...] = ()
    code: str | None = None  # surely read, or named by the table


Order = tuple[Face, ...]  # head, body, feet


@dataclass(frozen=True)
class Fighter:
    seat: int
    orders: tuple[Order, ...]  # those that suit the cards best, among those that the layout allows; at least one


def codes(order: Order) -> Shown:
    """With guesses for what is not known."""
    head, body, feet = (face.code or next(iter(face.likeliest), "") for face in order)
    return head, body, feet


def misfits(cards: Shown) -> int:
    return sum(bool(card) and not fits(card, part) for card, part in zip(cards, PARTS, strict=True))


def halves(spot: Area, sight: Sight, cards: tuple[Card, ...]) -> tuple[tuple[Card, ...], ...] | None:
    """The creatures on the left and the right of the spot, if there is a gap between them."""
    row = tuple(sorted(cards, key=lambda card: sight.offset_px(card.at, spot)[0]))
    gaps_px = [right - left for left, right in pairwise(sight.offset_px(card.at, spot)[0] for card in row)]
    cut = max({len(PARTS), len(row) - len(PARTS)}, key=lambda cut: gaps_px[cut - 1])
    return (row[:cut], row[cut:]) if gaps_px[cut - 1] > APART * row[cut].height_px else None


def may_have_brought(record: Record, sight: Sight) -> list[int]:
    """The seats whose creatures could be the ones in the spot."""
    seats = list(range(len(record.areas)))
    gone = [seat for seat in seats if not cards_in(record, sight, seat)]
    complete = [seat for seat in gone if record.state.complete(seat)]
    return next(each for each in (complete, gone, seats) if len(each) >= 2)


def fighters(record: Record, sight: Sight, shown: dict[int, tuple[Card, ...]]) -> tuple[Fighter, ...]:
    """Both, or none while it is not known whose they are."""
    if record.spot is None or record.spot_zone not in shown:
        return tuple(_fighter(record, sight, seat, record.areas[seat], cards) for seat, cards in shown.items())
    both, seats = halves(record.spot, sight, shown[record.spot_zone]), record.answers.brought
    if both is None or len(seats) != 2:
        return ()
    return tuple(_fighter(record, sight, seat, record.spot, cards) for seat, cards in zip(seats, both, strict=True))


def _fighter(record: Record, sight: Sight, seat: int, area: Area, cards: tuple[Card, ...]) -> Fighter:
    def face(card: Card | None) -> Face:
        seen = Face(card.at, card.likeliest, card.likeliest[0] if card.sure else None) if card else Face()
        for named in record.answers.named:
            this_one = sight.lies_at(card, named.at) if card and named.at else not card and not named.at
            if named.seat == seat and this_one:
                seen = replace(seen, code=named.card)
        return seen

    laid, missed = parts_of(record, sight, area, cards), [None] * (len(PARTS) - len(cards))
    orders: list[Order] = list(permutations(map(face, [*cards, *missed])))
    for arranged in reversed(record.answers.arranged):
        if arranged.seat == seat and (chosen := [order for order in orders if codes(order) == arranged.cards]):
            return Fighter(seat, (chosen[0],))
    if laid:
        orders = [tuple(face(laid.get(part)) for part in PARTS)]
        if area is record.spot and record.state.setup.options.layout is Layout.COLUMN:
            orders.append(orders[0][::-1])  # its owner may have laid it from the other side
    fewest = min(misfits(codes(order)) for order in orders)
    return Fighter(seat, tuple(order for order in orders if misfits(codes(order)) == fewest))
