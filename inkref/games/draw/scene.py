"""A sight set against the record: which ink is new and whose it is, and which drawings have gone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.draw.cards import Kind
from engine.draw.game import play
from engine.draw.moves import Move
from engine.draw.state import Drawing, State
from engine.errors import Refusal
from engine.step import changed
from inkref.games.draw.claims import NOTHING, Claim
from inkref.games.draw.notes import Call
from inkref.games.draw.patches import SPECK_CM, Patch, find_patches
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight, Stroke, Trace
from inkref.referee.calls import Choice

WIPED_SHARE = 0.8  # an eraser leaves crumbs, and ink that a neighbour touches
SMUDGED_SHARE = 0.3  # below this, the log simply stands (D13)


@dataclass(frozen=True, eq=False)
class Scene:
    record: Record
    sight: Sight
    watched: bool  # there is a camera
    claimed: Claim = NOTHING  # by the steps so far
    _fine_ink: dict[str, list[Stroke]] = field(default_factory=dict)

    def after(self, claim: Claim) -> "Scene":
        """It shares what has been measured so far."""
        return changed(self, claimed=self.claimed + claim) if claim else self

    @property
    def unfinished(self) -> bool:
        return self.claimed.unfinished

    @property
    def patches(self) -> list[Patch]:
        """The new ink that no step has explained."""
        return [patch for patch in self._patches if patch not in self.claimed.taken]

    @cached_property
    def new_ink(self) -> list[Stroke]:
        return self.sight.besides(self.record.accounted())

    @cached_property
    def _patches(self) -> list[Patch]:
        return find_patches(self.new_ink)

    @cached_property
    def gone(self) -> dict[str, float]:
        """By id, the share that is missing of each drawing that has lost more than a smudge."""
        traces = self.record.traces if self.watched else {}
        shares = {id: self.sight.gone_share(trace) for id, trace in traces.items()}
        halves = [id for id, share in shares.items() if SMUDGED_SHARE <= share < WIPED_SHARE]
        if halves and self.sight.retrace:
            # The steady board can lose track of a stroke when its neighbour is wiped, so the picture must agree.
            afresh = Sight(tuple(Stroke(mark.pen, mark.shape) for mark in self.sight.retrace()), self.sight.hidden)
            shares |= {id: min(shares[id], afresh.gone_share(traces[id])) for id in halves}
        return {id: share for id, share in shares.items() if share >= SMUDGED_SHARE}

    def inked_by(self, seat: int) -> list[Patch]:
        return [patch for patch in self.patches if patch.pen in self.record.pens(seat)]

    def fine_ink(self, drawing: Drawing) -> list[Stroke]:
        """The scraps of new ink among a drawing's own strokes since a modifier's card was shown."""
        if drawing.id not in self._fine_ink:
            zone = drawing.outline.shape.convex_hull.buffer(SPECK_CM)
            seen = drawing.id in self.record.traces and drawing.id not in self.gone
            cards = self.record.state.setup.cards
            held = next((it for it in self.record.held if cards[it.card].kind is Kind.MODIFIER), None)
            known = self.record.accounted() + ([Trace(held.scraps.shape)] if held and held.scraps else [])
            self._fine_ink[drawing.id] = self.sight.scraps(zone, known) if seen else []
        return self._fine_ink[drawing.id]


def main_pen(strokes: Sequence[Stroke]) -> str:
    areas: Counter[str] = Counter()
    for stroke in strokes:
        areas[stroke.pen] += round(100 * stroke.shape.area)
    return areas.most_common(1)[0][0]


def objection(state: State, *moves: Move) -> Refusal | None:
    try:
        for move in moves:
            state = play(state, move).state
    except Refusal as refusal:
        return refusal
    return None


def waived(state: State, move: Move) -> Move | None:
    """The move with every rule that it breaks allowed, if the table may allow them all."""
    while refusal := objection(state, move):
        if not refusal.can_allow or refusal.rule in move.allow:
            return None
        move = replace(move, allow=(*move.allow, refusal.rule))
    return move


def allowing(state: State, move: Move, *notes: Call, text: str = "Allow it") -> Choice[Call] | None:
    allowed = waived(state, move)
    return Choice("allow", text, (allowed, *notes)) if allowed else None
