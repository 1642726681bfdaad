"""Taps that mark a place on the screen's board: an outline drawn round ink, a move, a merge or a split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import shapely

from engine.draw import moves
from engine.draw.cards import Label, Wild
from engine.draw.game import play
from engine.draw.ink import Ink
from engine.draw.plays import new_object
from engine.draw.state import Drawing
from engine.draw.words import owned, sentence
from engine.errors import Refusal
from engine.reach import Outline, PointCm
from engine.step import check_seat
from inkref.games.draw import notes
from inkref.games.draw.labels import part
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Record
from inkref.games.draw.sight import Sight, Stroke, ink_of, polygons, rounded
from vision.marks import share_inside

LASSO_SLACK_CM = 0.5  # a finger on a screen is no more exact
LASSOED_SHARE = 0.6

Placing = moves.PlayObject | moves.AddInk | moves.MoveObject | moves.AddObject | moves.Correct


@dataclass(frozen=True)
class MoveTo:
    """Moves an object, shape and all, so that its middle is at `to_cm`."""

    seat: int
    target: str
    to_cm: PointCm
    allow: tuple[str, ...] = ()
    kind: Literal["move_to"] = "move_to"


@dataclass(frozen=True)
class Merge:
    """`other` is really part of `target`, which gains its modifiers."""

    target: str
    other: str
    kind: Literal["merge"] = "merge"


@dataclass(frozen=True)
class Split:
    """The ink of `target` that lies in `area` is really another object."""

    target: str
    area: Ink
    card: str | Label
    owner: int | None = None  # the same, unless given
    wild: Wild | None = None
    kind: Literal["split"] = "split"


def placed(record: Record, sight: Sight | None, move: Placing) -> Sequence[Call]:
    """An outline drawn round ink on the screen stands for that ink. With none inside, it is taken as it is."""
    if move.outline is None:
        return [move]
    own = getattr(move, "target", None) or (record.state.turn.drawn if isinstance(move, moves.AddInk) else None)
    drawing = record.state.drawing(own) if own else _new_object(record, move)
    on_board = sight and not record.is_bot(drawing.owner)
    if strokes := _lassoed(record, sight, move.outline, own) if sight and on_board else []:
        parted = part(strokes, drawing if drawing.card else None)
        return [replace(move, outline=parted.outline), *([notes.SetAside(parted.label)] if parted.label else [])]
    return [move, notes.Traced(drawing.id, None)]


def _new_object(record: Record, move: Placing) -> Drawing:
    """As the move would make it, wherever it lies."""
    if not isinstance(move, moves.PlayObject | moves.AddObject) or move.outline is None:
        raise Refusal("D13", "Only the object drawn this turn can grow. An older one keeps the shape that it had.")
    owner = move.seat if isinstance(move, moves.PlayObject) else move.owner
    check_seat(owner, record.state.setup.names)
    return new_object(record.state, owner, move.card, move.outline, move.id, move.wild)


def moved(record: Record, tap: MoveTo) -> moves.MoveObject:
    outline = record.state.drawing(tap.target).outline
    middle = outline.shape.convex_hull.centroid
    shift_cm = tap.to_cm[0] - middle.x, tap.to_cm[1] - middle.y
    shape = shapely.transform(outline.shape, lambda points: points + shift_cm)
    there = Outline(shape, max(outline.edge_error_cm, LASSO_SLACK_CM), outline.scale_error)
    return moves.MoveObject(tap.seat, tap.target, there, allow=tap.allow)


def merged(record: Record, tap: Merge) -> Sequence[Call]:
    state = record.state
    target, other = state.drawing(tap.target), state.drawing(tap.other)
    if tap.target == tap.other:
        raise Refusal("D3", "Choose two different drawings to merge.", about=(tap.target,))
    if target.owner != other.owner:
        message = sentence(f"that is {owned(state, other)}. Only one player's drawings can be merged")
        raise Refusal("D3", message, about=(tap.other,))
    first, second = target.outline, other.outline
    doubt = first.in_doubt or second.in_doubt
    outline = Outline(
        shapely.union(first.shape, second.shape),
        max(first.edge_error_cm, second.edge_error_cm),
        max(first.scale_error, second.scale_error),
        shapely.union(first.surely, second.surely) if doubt else None,
        shapely.union(first.possibly, second.possibly) if doubt else None,
    )
    traces = [Stroke("", record.traces[id].shape) for id in (tap.target, tap.other) if id in record.traces]
    gained = () if target.territory else tuple(filter(None, other.modifiers))
    return [
        moves.Correct(tap.target, outline=outline, modifiers=gained),
        notes.Traced(tap.target, ink_of(traces) if traces else None),
        moves.RemoveObject(tap.other, in_full=True),
    ]


def split(record: Record, tap: Split) -> Sequence[Call]:
    drawing = record.state.drawing(tap.target)
    whole, area = drawing.outline, shapely.make_valid(tap.area.shape)
    halves = [
        shapely.MultiPolygon(polygons(cut(whole.shape, area))) for cut in (shapely.difference, shapely.intersection)
    ]
    if any(half.is_empty for half in halves):
        raise Refusal("D3", "Draw round part of the drawing, not all or none of it.", about=(drawing.id,))
    kept, parted = (Outline(rounded(half), whole.edge_error_cm, whole.scale_error) for half in halves)
    added = moves.AddObject(drawing.owner if tap.owner is None else tap.owner, tap.card, parted, wild=tap.wild)
    calls: list[Call] = [moves.Correct(drawing.id, outline=kept), added]
    if drawing.id not in record.traces:
        calls += [notes.Traced(id, None) for id in (drawing.id, play(record.state, added).state.drawings[-1].id)]
    return calls


def _lassoed(record: Record, sight: Sight, loop: Outline, own: str | None) -> list[Stroke]:
    """The new ink in the loop; or, if most of what lies there was once set aside as no object's, that too."""
    area = loop.shape.convex_hull.buffer(LASSO_SLACK_CM)
    others = [trace for id, trace in record.traces.items() if id != own]
    fresh, unclaimed = (
        [stroke for stroke in sight.besides(known) if share_inside([stroke], area) >= LASSOED_SHARE]
        for known in (record.accounted(but=own), others)
    )
    return fresh if 2 * sum(it.shape.area for it in fresh) > sum(it.shape.area for it in unclaimed) else unclaimed
