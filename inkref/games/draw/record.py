"""All that the referee of a game of Draw! knows: the game, and which ink on the board is what."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import permutations

from engine.draw.cards import Kind
from engine.draw.moves import Erase
from engine.draw.state import Drawing, State
from engine.errors import Refusal
from inkref.games.draw.line_calls import LineCall
from inkref.games.draw.notes import CardShown, Measured, Seat
from inkref.games.draw.plan import Plan
from inkref.games.draw.sight import Trace


@dataclass(frozen=True)
class Open:
    """The object that is being drawn or moved this turn. More ink may follow."""

    id: str
    allowed: tuple[str, ...] = ()  # rules that the table has waived for it
    label: Trace | None = None
    moved_from: State | None = None  # the game before it moved
    finished: bool = False  # by an attack. Its label joins `aside` only later, since logs number that list's places


@dataclass(frozen=True, eq=False)
class Record:
    plan: Plan
    seats: tuple[Seat, ...] = ()
    game: State | None = None  # None during set-up
    deal: int = 0  # which of the seed's deals the game begins with; the first, unless that was seen and undone
    unseated: tuple[Trace, ...] = ()  # those of `aside` that the table has said are nobody's territory
    traces: Mapping[str, Trace] = field(default_factory=dict)  # by id, for the drawings that should be on the board
    wiped: Mapping[str, bool] = field(default_factory=dict)  # by id: whether it may yet be this turn's attack
    aside: tuple[Trace, ...] = ()  # labels, modifiers, doodles, and the dead that nobody has wiped yet
    held: tuple[CardShown, ...] = ()  # shown and not yet played, oldest first
    held_at_drawing: tuple[CardShown, ...] = ()  # those that were waiting when the last object was drawn
    spot: str | None = None  # the last card that lay in the spot
    spot_emptied: bool = True
    open: Open | None = None
    touched: str | None = None  # the drawing last drawn, modified or mended, whose trimmings may still follow
    borrowed: str | None = None  # a pen
    last_turn: Record | None = None  # as it was before its end, while nothing else has happened
    rulers: tuple[Measured, ...] = ()
    dead: tuple[tuple[Drawing, tuple[Trace, ...]], ...] = ()  # erased in the game, with their pieces of `aside`
    last_call: LineCall | None = None
    closest_call: LineCall | None = None

    @property
    def state(self) -> State:
        if self.game is None:
            raise Refusal("D1", "The game has not begun. Draw the territories, then begin.")
        return self.game

    @property
    def seat(self) -> int:
        return self.state.turn.seat

    @property
    def next_seat(self) -> int:
        seats = self.state.seats_in
        return next((seat for seat in seats if seat > self.seat), seats[0])

    @property
    def pen_is_shared(self) -> bool:
        """With the next player, so that colour cannot tell where one turn ends."""
        return bool(set(self.pens(self.seat)) & set(self.pens(self.next_seat)))

    @property
    def being_drawn(self) -> Open | None:
        """The open object, unless it was placed by hand and has no ink yet."""
        return self.open if self.open and self.unfinished in {*self.traces, *self.wiped} else None

    @property
    def unfinished(self) -> str | None:
        """The id of the object that may still gain ink."""
        return self.open.id if self.open and not self.open.finished else None

    @property
    def to_wipe(self) -> list[Drawing]:
        """Those that are out of the game and still on the board."""
        return [drawing for drawing, pieces in self.dead if any(piece in self.aside for piece in pieces)]

    def is_bot(self, seat: int | None) -> bool:
        return any(each.bot and place == seat for place, each in enumerate(self.seats))

    def ruler_cm(self, seat: int, target: str) -> tuple[tuple[str, float], ...]:
        """What the table has measured from `seat`'s objects to `target`, in either direction."""
        own = {drawing.id for drawing in self.state.objects(seat)} if self.rulers else set()
        ways = [(a, b, it.cm) for it in self.rulers for a, b in permutations((it.attacker, it.target))]
        return tuple((a, cm) for a, b, cm in ways if a in own and b == target and cm is not None)

    def erasing(self, target: str, seat: int | None = None) -> Erase:
        """By the player whose turn it is, unless another is given."""
        seat = self.seat if seat is None else seat
        return Erase(seat, target, self.ruler_cm(seat, target))

    def name(self, seat: int) -> str:
        return self.seats[seat].name

    def pens(self, seat: int) -> tuple[str, ...]:
        borrowed = (self.borrowed,) if self.borrowed and seat == self.seat else ()
        return self.seats[seat].pens + borrowed

    def cards_held(self, seat: int, kind: Kind) -> list[str]:
        """Those that may be `seat`'s."""
        cards = self.state.setup.cards
        return [held.card for held in self.held if held.seat in (None, seat) and cards[held.card].kind is kind]

    def accounted(self, but: str | None = None) -> list[Trace]:
        """All the ink that is known, but for one drawing's and its label's."""
        label = [self.open.label] if self.open and self.open.label and self.open.id != but else []
        return [*(trace for id, trace in self.traces.items() if id != but), *self.aside, *label]
