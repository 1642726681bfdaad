"""A sight set against the record: which ink is new and whose it is, and which drawings have gone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.draw.cards import Kind
from engine.draw.game import play
from engine.draw.moves import Move
from engine.draw.state import Drawing, State
from engine.errors import Refusal
from inkref.games.draw.notes import Call, SetAside
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight, Stroke, Trace, ink_of
from inkref.referee.calls import BoxCm, Choice, Question
from vision.background.sittings import span_cm
from vision.marks import gaps_cm, joined
from vision.segmentation.pieces import connected

SAME_DRAWING_CM = 3.5  # a drawing's strokes and its label lie within this of one another
SPECK_CM = 0.7  # a patch of ink smaller than this is a slip of the pen or a crumb of the eraser
STRAY_PEN_SHARE = 0.3  # less of a patch than this in another colour is the camera's mistake, not a second pen
WIPED_SHARE = 0.8  # an eraser leaves crumbs, and ink that a neighbour touches
SMUDGED_SHARE = 0.3  # below this, the log simply stands (D13)


@dataclass(frozen=True, eq=False)
class Patch:
    """New ink of one pen that lies together."""

    pen: str
    strokes: tuple[Stroke, ...]

    @cached_property
    def shape(self) -> BaseGeometry:
        return joined(self.strokes)

    @cached_property
    def span_cm(self) -> float:
        return span_cm(self.strokes)

    @property
    def box_cm(self) -> BoxCm:
        left, top, right, bottom = (round(edge_cm, 1) for edge_cm in self.shape.bounds)
        return left, top, right, bottom

    @property
    def ignore(self) -> Choice[Call]:
        return Choice("ignore", "It is no part of the game", (SetAside(ink_of(self.strokes), doodle=True),))


@dataclass(eq=False)
class Scene:
    """Each step of the judging takes the patches that it can explain, and leaves its questions here."""

    record: Record
    sight: Sight
    watched: bool  # there is a camera
    questions: list[Question[Call]] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    unfinished: bool = False  # this turn's ink is not settled, so the turn cannot end
    attack: Move | None = None  # a wipe that counts as the attack if the turn is ended now
    otherwise: tuple[Choice[Call], ...] = ()
    _fine_ink: dict[str, list[Stroke]] = field(default_factory=dict)

    @cached_property
    def new_ink(self) -> list[Stroke]:
        return self.sight.besides(self.record.accounted())

    @cached_property
    def patches(self) -> list[Patch]:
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

    def take(self, *patches: Patch) -> None:
        self.patches = [patch for patch in self.patches if patch not in patches]

    def ask(
        self,
        topic: str,
        text: str,
        choices: Sequence[Choice[Call] | None],
        about: tuple[str, ...] = (),
        patch: Patch | None = None,
        seat: int | None = None,
    ) -> None:
        """A question keeps its id while its drawing does, or while it is about ink of the same pen."""
        matter = about[0] if about and not patch else patch.pen if patch else "turn"
        if not any(question.id == f"{topic}:{matter}" for question in self.questions):
            real = tuple(choice for choice in choices if choice)
            self.questions.append(
                Question(f"{topic}:{matter}", text, real, topic, about, patch.box_cm if patch else None, seat)
            )


def find_patches(strokes: Sequence[Stroke]) -> list[Patch]:
    """The largest first."""
    by_pen = [
        Patch(pen, tuple(group))
        for pen in sorted({stroke.pen for stroke in strokes})
        for group in _near_groups([stroke for stroke in strokes if stroke.pen == pen])
    ]
    patches: list[Patch] = []
    for patch in sorted(by_pen, key=lambda patch: -patch.shape.area):
        host = next((other for other in patches if _miscoloured(patch, other)), None)
        if host:
            patches[patches.index(host)] = Patch(host.pen, host.strokes + patch.strokes)
        else:
            patches.append(patch)
    return [patch for patch in patches if patch.span_cm >= SPECK_CM]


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


def _near_groups(strokes: list[Stroke]) -> list[list[Stroke]]:
    group = connected(len(strokes), *np.nonzero(np.isfinite(gaps_cm(strokes, SAME_DRAWING_CM))))
    return [[strokes[place] for place in np.flatnonzero(group == name)] for name in np.unique(group)]


def _miscoloured(patch: Patch, host: Patch) -> bool:
    if patch.pen == host.pen or patch.shape.area > STRAY_PEN_SHARE * host.shape.area:
        return False
    return bool(shapely.dwithin(host.shape.convex_hull, patch.shape.centroid, SPECK_CM))
