"""What people can tap in Draw!: any move of the engine's, and the taps here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import shapely

from engine.draw import moves
from engine.draw.cards import Kind, Label
from engine.draw.game import play
from engine.draw.hands import look_up
from engine.draw.ink import Ink
from engine.draw.ring import propose_ring
from engine.draw.words import thing
from engine.errors import Refusal
from engine.reach import Outline
from engine.step import check_seat
from inkref.errors import RequestError
from inkref.games.draw import notes
from inkref.games.draw.beginning import first_objects, loose_ink
from inkref.games.draw.cards import shown
from inkref.games.draw.enter import check_outlines
from inkref.games.draw.judge import judged
from inkref.games.draw.labels import part
from inkref.games.draw.notes import Call
from inkref.games.draw.record import Record
from inkref.games.draw.scene import Scene
from inkref.games.draw.sight import Sight, Stroke, ink_of, polygons, rounded
from inkref.referee.names import Renamed
from vision.background.sittings import share_inside

LASSO_SLACK_CM = 0.5  # a finger on a screen is no more exact
LASSOED_SHARE = 0.6


@dataclass(frozen=True)
class Begin:
    """With no territories drawn, `names` are seated on the proposed ring. Seats are numbered afresh by `order`."""

    names: tuple[str, ...] = ()
    order: tuple[int, ...] = ()
    any_gap: bool = False  # play on with territories nearer than `territory_gap_cm`
    kind: Literal["begin"] = "begin"


@dataclass(frozen=True)
class ChooseCard:
    """Says which card is being played; its ink follows, or is there already.

    On the table's screen, the next player's card ends this turn.
    """

    seat: int
    card: str
    kind: Literal["choose_card"] = "choose_card"


@dataclass(frozen=True)
class Merge:
    """`other` is really part of `target`."""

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
    kind: Literal["split"] = "split"


Tap = moves.Move | Begin | Renamed | ChooseCard | Merge | Split


def tapped(record: Record, sight: Sight | None, tap: Tap, seat: int | None) -> Sequence[Call]:
    overrules = getattr(tap, "allow", ()) or getattr(tap, "ruler_cm", ())
    if seat is not None and (getattr(tap, "seat", None) != seat or overrules):
        raise RequestError("A seat makes only its own moves. Corrections and overrulings are for the table's screen.")
    check_outlines(record, tap)
    match tap:
        case Begin():
            return _begin(record, sight, tap)
        case Renamed():
            return [replace(tap, name=" ".join(tap.name.split()))]
        case ChooseCard():
            return _choose(record, sight, tap, by_table=seat is None)
        case Merge():
            return _merge(record, tap)
        case Split():
            return _split(record, tap)
        case moves.EndTurn() | moves.Attack():
            return _end_turn(record, sight, tap)
        case moves.Defend(instants=()):
            return [replace(tap, instants=tuple(record.cards_held(tap.seat, Kind.DEFENCE)))]
        case moves.PlayObject() | moves.AddInk() | moves.MoveObject() | moves.AddObject() | moves.Correct():
            return _placed(record, sight, tap)
        case _:
            return [tap]


def _begin(record: Record, sight: Sight | None, tap: Begin) -> Sequence[Call]:
    seats, names = record.seats, [" ".join(name.split()) for name in tap.names]
    if names and not seats:
        ring = propose_ring(record.plan.board_cm, len(names), record.plan.options)
        seats = tuple(notes.Seat(name, outline) for name, outline in zip(names, ring.outlines, strict=True))
    elif names and len(names) != len(seats):
        raise Refusal("D1", f"There are {len(seats)} territories and {len(names)} names. Give one name for each.")
    if tap.order and sorted(tap.order) != list(range(len(seats))):
        raise Refusal("D1", "The order of play must have every seat in it once.")
    seats = tuple(replace(seat, name=name) for seat, name in zip(seats, names, strict=True)) if names else seats
    ordered = tuple(seats[place] for place in tap.order or range(len(seats)))
    loose = _not_in_play(record, sight) if sight and record.seats else []
    return [notes.Seated(ordered), notes.Begun(tap.any_gap), *([notes.SetAside(ink_of(loose))] if loose else [])]


def _not_in_play(record: Record, sight: Sight) -> list[Stroke]:
    """Whatever else is on the board by now, such as a shopping list, unless it may be someone's first object."""
    drawn = [patch.box_cm for _, patch in first_objects(record, sight)] if record.plan.seed is None else []
    return [stroke for patch in loose_ink(record, sight) if patch.box_cm not in drawn for stroke in patch.strokes]


def _choose(record: Record, sight: Sight | None, tap: ChooseCard, by_table: bool) -> Sequence[Call]:
    state = record.state
    check_seat(tap.seat, state.setup.names)
    card = look_up(state, tap.card)
    if state.outcome:
        raise Refusal("D11", "The game is over.")
    calls: list[Call] = []
    if tap.seat != state.to_move:
        if not by_table or tap.seat != record.next_seat or card.instant or state.fight:
            raise Refusal("D2", f"It is {record.name(record.seat)}'s turn.")
        calls += _end_turn(record, sight, moves.EndTurn(record.seat))
        state = play(state, moves.EndTurn(record.seat)).state
    elif card.kind is Kind.OBJECT and state.turn.played:
        raise Refusal("D2", "You have had your play this turn. Attack, end your turn, or undo.")
    elif not card.instant:
        calls += [notes.CardDropped(held) for held in record.cards_held(tap.seat, card.kind)]
    chosen = record.cards_held(tap.seat, card.kind).count(card.name) if card.instant else 0
    if not state.real_cards and state.hands[tap.seat].count(card.name) <= chosen:
        raise Refusal("D2", f"{card.name} is not in your hand.")
    if card.kind is Kind.MODIFIER and not state.objects(tap.seat):
        raise Refusal("D6", "A modifier goes on one of your own objects, and you have none.")
    scene = Scene(record, sight or Sight(), watched=sight is not None)
    return calls if state.outcome else [*calls, shown(scene, notes.CardShown(card.name, tap.seat))]


def _end_turn(record: Record, sight: Sight | None, move: moves.EndTurn | moves.Attack) -> Sequence[Call]:
    """A turn does not end over ink or a card that is still waiting, unless the table allows it."""
    state = record.state
    if isinstance(move, moves.Attack) and not move.instants:
        move = replace(move, instants=tuple(record.cards_held(move.seat, Kind.ATTACK)))
    if move.seat != record.seat or state.fight or state.outcome:
        return [move]
    claim = judged(record, sight)
    if claim.attack and isinstance(move, moves.EndTurn):
        return [claim.attack]
    waiting = [] if state.turn.played else record.cards_held(move.seat, Kind.OBJECT)
    waiting += record.cards_held(move.seat, Kind.MODIFIER)
    if "D2" not in move.allow and claim.unfinished:
        matter = next(iter([*(question.text for question in claim.questions), *claim.hints]), "")
        raise Refusal("D2", f"This turn is not settled yet. {matter}", can_allow=True)
    if "D2" not in move.allow and waiting:
        message = f"The {thing(waiting[0])} is not on the board yet. Draw it and step back, or place it by hand."
        raise Refusal("D2", message, can_allow=True)
    return [*(notes.CardDropped(card) for card in waiting), move]


def _placed(
    record: Record,
    sight: Sight | None,
    move: moves.PlayObject | moves.AddInk | moves.MoveObject | moves.AddObject | moves.Correct,
) -> Sequence[Call]:
    """An outline drawn round ink on the screen stands for that ink. With none inside, it is taken as it is."""
    if move.outline is None:
        return [move]
    own = getattr(move, "target", None) or (record.state.turn.drawn if isinstance(move, moves.AddInk) else None)
    lasso = move.outline.shape.convex_hull.buffer(LASSO_SLACK_CM)
    fresh = sight.besides(record.accounted(but=own)) if sight else []
    strokes = [stroke for stroke in fresh if share_inside([stroke], lasso) >= LASSOED_SHARE]
    if strokes:
        card = record.state.setup.cards.get(name) if isinstance(name := getattr(move, "card", None), str) else None
        parted = part(strokes, card)
        return [replace(move, outline=parted.outline), *([notes.SetAside(parted.label)] if parted.label else [])]
    if own:
        return [move, notes.Traced(own, None)]
    return [move, notes.Traced(play(record.state, move).state.drawings[-1].id, None)]


def _merge(record: Record, tap: Merge) -> Sequence[Call]:
    first, second = (record.state.drawing(id).outline for id in (tap.target, tap.other))
    if tap.target == tap.other:
        raise Refusal("D3", "Choose two different drawings to merge.", about=(tap.target,))
    doubt = first.in_doubt or second.in_doubt
    outline = Outline(
        shapely.union(first.shape, second.shape),
        max(first.edge_error_cm, second.edge_error_cm),
        max(first.scale_error, second.scale_error),
        shapely.union(first.surely, second.surely) if doubt else None,
        shapely.union(first.possibly, second.possibly) if doubt else None,
    )
    traces = [Stroke("", record.traces[id].shape) for id in (tap.target, tap.other) if id in record.traces]
    traced = notes.Traced(tap.target, ink_of(traces) if traces else None)
    return [moves.RemoveObject(tap.other), moves.Correct(tap.target, outline=outline), traced]


def _split(record: Record, tap: Split) -> Sequence[Call]:
    drawing = record.state.drawing(tap.target)
    whole, area = drawing.outline, shapely.make_valid(tap.area.shape)
    halves = [
        shapely.MultiPolygon(polygons(cut(whole.shape, area))) for cut in (shapely.difference, shapely.intersection)
    ]
    if any(half.is_empty for half in halves):
        raise Refusal("D3", "Draw round part of the drawing, not all or none of it.", about=(drawing.id,))
    kept, parted = (Outline(rounded(half), whole.edge_error_cm, whole.scale_error) for half in halves)
    added = moves.AddObject(drawing.owner if tap.owner is None else tap.owner, tap.card, parted)
    calls: list[Call] = [moves.Correct(drawing.id, outline=kept), added]
    if drawing.id not in record.traces:
        calls += [notes.Traced(id, None) for id in (drawing.id, play(record.state, added).state.drawings[-1].id)]
    return calls
