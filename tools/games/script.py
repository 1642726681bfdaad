"""Bots play Draw! by the engine alone, with real sketches for ink. What they do is written down as acts to perform."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
import shapely

from cards.draw.deck import load_deck
from engine.draw import events, moves
from engine.draw.game import play, start
from engine.draw.options import Options
from engine.draw.ring import propose_ring
from engine.draw.state import Setup, State, territory_id
from engine.draw.view import view
from engine.errors import Refusal
from engine.reach import Outline, size
from inkref.games.draw.bots import random_bot, sensible_bot
from inkref.games.draw.plan import Plan
from tools.render.drawings import PENS, Drawing, Ink, Label, draw, territory
from tools.render.pictures import PICTURES, SIGNS
from tools.render.sketch import bounds, centred, moved, sketch

BOARD_CM = (90.0, 60.0)
SPOT_CM = (76.0, 49.0, 90.0, 60.0)
PEN_NAMES = ("red", "blue", "green", "black", "orange", "purple")
MARKS = ("star", "crown", "heart", "bolt", "flag", "cross")
CLEAR_CM = 0.35  # players keep this far from other ink, unless they mean to touch it
LABELLED_SHARE, PAUSED_SHARE = 0.7, 0.4
TRIES = 12
LIKENESSES = {"ufo": "saucer", "lighthouse": "tower", "whale": "shark", "dinosaur": "dragon", "cat": "wolf"}


@dataclass(frozen=True)
class Show:
    card: str


@dataclass(frozen=True)
class Write:
    inks: tuple[Ink, ...]
    seat: int
    rest_s: float = 0.0  # the pen rests on the board this long, half way


@dataclass(frozen=True)
class Wipe:
    inks: tuple[Ink, ...]
    seat: int


Act = Show | Write | Wipe | moves.Move  # a move is tapped


@dataclass
class Script:
    plan: Plan
    state: State  # the engine's own, dealt from a seed
    dice: Random
    steps: list[tuple[moves.Move | None, list[Act]]] = field(default_factory=list)
    drawings: dict[str, Drawing] = field(default_factory=dict)
    bodies: dict[str, list[Ink]] = field(default_factory=dict)  # by id: the ink of each sitting
    trims: dict[str, list[Ink]] = field(default_factory=dict)  # by id: its modifiers and label, as they now stand

    @classmethod
    def begin(cls, seed: int, players: int, options: Options, board_cm=BOARD_CM, spot_cm=SPOT_CM, deck=None) -> Script:
        deck, ring = deck or load_deck(), propose_ring(board_cm, players, options)
        homes = [
            territory(centre, PEN_NAMES[seat], mark=MARKS[seat], size_cm=ring.across_cm, seed=seed)
            for seat, centre in enumerate(ring.centres_cm)
        ]
        names = tuple(pen.capitalize() for pen in PEN_NAMES[:players])
        setup = Setup(names, board_cm, tuple(Outline(home.shape) for home in homes), deck.cards, options, seed)
        plan = Plan(board_cm, deck.cards, options, tuple(deck.tags.items()), spot_cm=spot_cm)
        script = cls(plan, start(setup).state, Random(seed))
        script.drawings = {territory_id(seat): home for seat, home in enumerate(homes)}
        script.steps = [(None, [Write((home.body,), seat)]) for seat, home in enumerate(homes)]
        return script

    @property
    def moves(self) -> list[moves.Move]:
        return [move for move, _ in self.steps if move]

    @property
    def winners(self) -> tuple[str, ...] | None:
        outcome = self.state.outcome
        return outcome and tuple(self.state.setup.names[seat] for seat in outcome.winners)

    def play_out(self) -> Script:
        while not self.state.outcome:
            self.bot_move()
        return self

    def bot_move(self) -> None:
        seat = self.state.to_move
        for attempt in range(TRIES):
            bot, seen = sensible_bot if attempt < TRIES // 2 else random_bot, view(self.state, seat).state
            # Bots find room among discs, but shots are measured from the real ink.
            move = bot(replace(seen, drawings=tuple(map(_as_disc, seen.drawings))), self.dice)
            if isinstance(move, moves.Attack | moves.EndTurn):
                move = bot(seen, self.dice)
            if not isinstance(move, moves.PlayObject | moves.MoveObject):
                return self.make(move)
            if sketched := self._sketch(move):
                return self.make(replace(move, outline=Outline(sketched.shape)), sketched)
        self.make(moves.EndTurn(seat, allow=("D2",)))

    def make(self, move: moves.Move, drawing: Drawing | None = None) -> None:
        before = self.state
        self.state, happened = play(before, move)
        acts: list[Act] = []
        if isinstance(move, moves.PlayObject):
            acts = [Show(move.card), *self._drawn(self.state.turn.drawn, drawing, move.seat)]
        elif isinstance(move, moves.MoveObject):
            acts = [self._wiped([move.target], move.seat), *self._drawn(move.target, drawing, move.seat)]
        elif isinstance(move, moves.PlayModifier):
            acts = [Show(move.card), *self._modified(move)]
        elif isinstance(move, moves.Attack | moves.Defend):
            acts = [move] if before.setup.options.attacks_are_declared else []
        elif isinstance(move, moves.EndTurn):
            acts = [move] if self.state.outcome or not _left_ink(self.moves, move) else []
        if erased := [event.drawing.id for event in happened if isinstance(event, events.Erased)]:
            # The target goes first. What falls with it is cleared away afterwards.
            acts += [self._wiped(ids, before.turn.seat) for ids in (erased[:1], erased[1:]) if ids]
        first_of_turn = self.moves and isinstance(self.moves[-1], moves.EndTurn) and not self.steps[-1][1]
        if first_of_turn and not isinstance(move, moves.PlayObject | moves.PlayModifier):
            self.steps[-1][1].append(self.moves[-1])  # no card is coming to end the last turn
        self.steps.append((move, acts))

    def _sketch(self, move: moves.PlayObject | moves.MoveObject) -> Drawing | None:
        """A picture that fills the bot's disc, slid toward home until it is legal and clear of other ink."""
        disc, state = move.outline.shape, self.state
        card = state.setup.cards[move.card if isinstance(move, moves.PlayObject) else state.drawing(move.target).card]
        across_cm, centre = size(move.outline).cm, np.array(disc.centroid.coords[0])
        if across_cm < 2.5:
            return None
        others = [it for id, it in self.drawings.items() if id != getattr(move, "target", None)]
        home = min((it for it in others if it.colour == PEN_NAMES[move.seat]), key=lambda it: it.shape.distance(disc))
        for _ in range(3):
            drawing = self.picture(card, move.seat, centre, across_cm)
            if isinstance(move, moves.PlayObject) and not 0.5 < drawing.gap_cm(home) < 1.7:
                try:
                    drawing = drawing.at_gap(home, self.dice.uniform(0.5, 1.7))
                except ValueError:
                    continue
            if self.fits(replace(move, outline=Outline(drawing.shape)), others):
                return drawing
        return None

    def picture(self, card, seat: int, centre_cm, across_cm: float, name: str | None = None) -> Drawing:
        dice = self.dice
        name = name or likeness(card.name) or dice.choice(sorted(PICTURES))
        look = {"flip": dice.random() < 0.5, "seed": dice.randrange(10**6), "turn_deg": dice.uniform(-8, 8)}
        trial = draw(name, centre_cm, PEN_NAMES[seat], size_cm=across_cm, **look)
        label = Label(
            dice.choice(["left", "right"]), dice.uniform(0.5, 1), dice.uniform(0.4, 0.8), dice.uniform(1.6, 2.2)
        )
        size_cm = across_cm**2 / size(Outline(trial.shape)).cm
        line_cm = card.range_cm * dice.uniform(0.93, 1.07)
        return draw(
            name, centre_cm, PEN_NAMES[seat], size_cm=size_cm, power=card.power, range_cm=line_cm, label=label, **look
        )

    def fits(self, move: moves.PlayObject | moves.MoveObject, others: list[Drawing]) -> bool:
        shape = move.outline.shape
        modifiers = [ink.shape for id, inks in self.trims.items() for ink in inks if ink not in self.drawings[id].inks]
        if not self._free(shape, [it.shape for it in others] + modifiers):
            return False
        try:
            play(self.state, move)
        except Refusal:
            return False
        return True

    def _free(self, shape, others: list) -> bool:
        board = shapely.box(0, 0, *self.plan.board_cm).buffer(-1)
        spot = shapely.box(*self.plan.spot_cm)
        return board.contains(shape) and not shapely.dwithin([spot, *others], shape, CLEAR_CM).any()

    def _drawn(self, id: str, drawing: Drawing, seat: int) -> list[Act]:
        acts: list[Act] = []
        # A label that is in the way is wiped, which is never an attack.
        for other, inks in self.trims.items():
            labels = [ink for ink in inks if ink in self.drawings[other].inks]
            if any(ink.shape.dwithin(drawing.shape.convex_hull, CLEAR_CM) for ink in labels):
                self.trims[other] = [ink for ink in inks if ink not in labels]
                acts.append(Wipe(tuple(labels), seat))
        taken = [it.shape.convex_hull for it in self.drawings.values()]
        taken += [ink.shape for inks in self.trims.values() for ink in inks]
        label = [drawing.line, drawing.number]
        if self.dice.random() > LABELLED_SHARE or not all(self._free(ink.shape, taken) for ink in label):
            label = []
        body, strokes = drawing.body, drawing.body.strokes
        if self.dice.random() < PAUSED_SHARE and len(strokes) > 1:  # the player steps back to look, then goes on
            cut = self.dice.randrange(1, len(strokes))
            halves = [Ink.of(strokes[:cut], body.pen), Ink.of(strokes[cut:], body.pen)]
            acts += [Write((halves[0],), seat), Write((halves[1], *label), seat)]
        else:
            halves = [body]
            acts.append(Write((body, *label), seat, rest_s=self.dice.choice([0, 0, 1.0])))
        self.drawings[id], self.trims[id] = drawing, label
        self.bodies[id] = halves
        return acts

    def _modified(self, move: moves.PlayModifier) -> list[Act]:
        """A small sign in the emptiest part of the drawing, and a new number if it has a label."""
        drawing, dice = self.drawings[move.target], self.dice
        rng, pen = np.random.default_rng(dice.randrange(10**6)), PENS[drawing.colour]
        sign = centred(sketch(SIGNS[dice.choice(sorted(SIGNS))], rng, 3))
        sign = moved(sign, scale=2.0 / np.ptp(bounds(sign), axis=0).max())
        inked = shapely.union_all([drawing.shape, *(ink.shape for ink in self.trims[move.target])])
        hull = drawing.shape.convex_hull
        left, top, right, bottom = hull.bounds
        spots = [shapely.Point(dice.uniform(left, right), dice.uniform(top, bottom)) for _ in range(40)]
        inside = [spot for spot in spots if hull.buffer(-0.3).contains(spot)] or [hull.centroid]
        ink = Ink.of(moved(sign, max(inside, key=inked.distance).coords[0]), pen)
        trims, power = self.trims[move.target], self.state.drawing(move.target).power
        if drawing.number not in trims or power == drawing.power:
            trims.append(ink)
            return [Write((ink,), move.seat)]
        old, fresh = drawing.number, draw("bomb", (0, 0), pen, power=power).number
        number = fresh.moved(
            np.subtract(old.shape.envelope.centroid.coords[0], fresh.shape.envelope.centroid.coords[0])
        )
        self.drawings[move.target] = replace(drawing, number=number, power=power)
        self.trims[move.target] = [each for each in trims if each is not old] + [ink, number]
        return [Wipe((old,), move.seat), Write((ink, number), move.seat)]

    def _wiped(self, ids: list[str], seat: int) -> Wipe:
        inks = [ink for id in ids for ink in (*self.bodies.pop(id, [self.drawings[id].body]), *self.trims.pop(id, ()))]
        for id in ids:
            del self.drawings[id]
        return Wipe(tuple(inks), seat)


def likeness(card: str) -> str | None:
    words = card.lower().split()
    return next((word for word in words if word in PICTURES), None) or LIKENESSES.get(words[-1])


def _as_disc(drawing):
    return replace(drawing, outline=Outline(shapely.minimum_bounding_circle(drawing.outline.shape)))


def _left_ink(earlier: list[moves.Move], end: moves.EndTurn) -> bool:
    last = earlier[-1] if earlier else None
    return isinstance(last, moves.PlayObject | moves.PlayModifier | moves.MoveObject) and last.seat == end.seat
