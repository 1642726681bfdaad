"""Random stretches of play, with every kind of upset, and how a watcher does on them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from tools.footage.bodies import WHITE_SHIRT, Player
from tools.footage.film import Film, Frames
from tools.render.drawings import Drawing
from tools.render.layouts import place, random_object
from tools.render.light import CASTS, Shadow
from tools.render.styles import STYLES, random_board, random_camera, random_light, random_sensor
from vision.board import BoardState

SKINS = [(128, 156, 204), (70, 96, 140), (46, 56, 80), (176, 196, 232)]
UPSETS = ["stand", "white shirt", "white sleeve", "shadow", "knock", "light", "refocus"]


@dataclass(frozen=True)
class Event:
    change: str  # drawn or erased
    drawing: Drawing
    clear_t: float  # when the arm has left the board


@dataclass
class Evening:
    """A turn is an upset and then a drawing or an erasure. `events` and `upsets` fill as `frames` are taken."""

    style: str
    seed: int
    turns: int = len(UPSETS)
    events: list[Event] = field(default_factory=list)
    upsets: list[tuple[float, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng = rng = np.random.default_rng(self.seed)
        self._style = style = replace(STYLES[self.style], layout=replace(STYLES[self.style].layout, objects_each=0))
        board = random_board(style, rng)
        self.film = Film(board, random_camera(style, rng), random_light(style, board, rng), random_sensor(style, rng))
        self._pens = [drawing.body.pen for drawing in board.drawings]

    def frames(self) -> Frames:
        yield from self.film.wait(1)
        order = self._rng.permutation(UPSETS)
        for turn in range(self.turns):
            self.upsets.append((self.film.t, str(order[turn % len(order)])))
            yield from self._upset(self.upsets[-1][1])
            yield from self.film.wait(0.8)
            yield from self._move(turn)
            yield from self.film.wait(1.2)

    def _player(self, sleeve=None) -> Player:
        rng = self._rng
        sleeves = [pen.colour for pen in self._pens] + [WHITE_SHIRT, (128, 128, 128), self.film.board.wall]
        sleeve = sleeves[rng.integers(len(sleeves))] if sleeve is None else sleeve
        side_deg = rng.choice([0, 90, 90, 90, 180, 270]) + rng.uniform(-25, 25)
        return Player(tuple(map(float, sleeve)), SKINS[rng.integers(len(SKINS))], side_deg, rng.uniform(0, 0.35))

    def _move(self, turn: int) -> Frames:
        film, rng = self.film, self._rng
        objects = [drawing for drawing in film.board.drawings if drawing.kind == "object"]
        layout, pen = self._style.layout, self._pens[turn % len(self._pens)]
        new = place(random_object(pen, 0, layout, rng), film.board.drawings, film.board.size_cm, layout.crowded, rng)
        if objects and (new is None or turn % 3 == 2):
            target = objects[rng.integers(len(objects))]
            yield from film.erase(target, self._player(), ghost=rng.uniform(0, 0.14))
            self.events.append(Event("erased", target, film.t))
        elif new is not None:
            yield from film.draw(new, self._player(), pause_s=rng.choice([0, 0, 2.6]))
            self.events.append(Event("drawn", new, film.t))

    def _upset(self, kind: str) -> Frames:
        film, rng = self.film, self._rng
        over_cm = film.board.drawings[rng.integers(len(film.board.drawings))].centre_cm
        player = self._player(WHITE_SHIRT if kind.startswith("white") else None)
        if kind in ("stand", "white shirt"):
            return film.stand(over_cm - 20 * player.outward, 3, player, sway_cm=rng.choice([0, 1]))
        if kind == "white sleeve":
            return film.reach(over_cm - 22 * player.outward, 3, player)
        if kind == "shadow":
            across = player.outward[::-1] * (1, -1) * rng.uniform(3, 15)
            outline = [
                over_cm + side * across + far * player.outward for side, far in [(1, 0), (-1, 0), (-1, 90), (1, 90)]
            ]
            shadow = Shadow(outline, rng.uniform(0.15, 0.4), rng.uniform(0.2, 2))
            return film.relight(replace(film.light, shadows=[shadow]), 0.3)
        if kind == "knock":
            return film.knock(tuple(rng.uniform(-2, 2, 2)), *rng.uniform(-2, 2, 2))
        if kind == "light":
            light = random_light(self._style, film.board, rng)
            return film.relight(replace(light, cast=CASTS[rng.choice(list(CASTS))]), rng.choice([0, 2]))
        return film.refocus(2, rng.uniform(1.5, 6))


@dataclass
class Score:
    wanted: int = 0
    delays_s: list[float] = field(default_factory=list)  # one for each change that was found
    box_errors_mm: list[float] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    false: list[str] = field(default_factory=list)

    def add(self, evening: Evening, seen: list[BoardState]) -> None:
        """A change is found if it has the right kind, place and time, and an erasure the id of its drawing."""
        offered, ids = list(_reports(seen)), {}

        def when(t: float) -> str:
            upset = [kind for began, kind in evening.upsets if began <= t][-1:]
            return f"{evening.style} {evening.seed} at {t:.1f} s, after {upset}"

        for event in evening.events:
            self.wanted += 1
            box_cm = np.array(event.drawing.shape.bounds)
            for report in offered:
                t, change, figure = report
                error_cm = np.abs(figure.outline.shape.bounds - box_cm).max()
                near = figure.outline.shape.envelope.intersects(event.drawing.shape.envelope.centroid)
                timely = -1 <= t - event.clear_t <= 4
                if change == event.change and near and timely and ids.setdefault(event.drawing, figure.id) == figure.id:
                    offered.remove(report)
                    self.delays_s.append(t - event.clear_t)
                    self.box_errors_mm.append(10 * error_cm)
                    break
            else:
                self.missed.append(f"{when(event.clear_t)}: {event.change} at {box_cm.round().tolist()}")
        self.false += [
            f"{when(t)}: {change} {it.id} at {np.round(it.outline.shape.bounds).tolist()}" for t, change, it in offered
        ]


def _reports(seen: list[BoardState]) -> Iterator[tuple]:
    return ((state.t, it.kind, it.figure) for state in seen[1:] for it in state.changes)
