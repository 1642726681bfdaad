"""What pages are told of a game. Of the session, only what is named here leaves the server."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from inkref.referee.calls import BoxCm
from inkref.referee.course import Origin
from inkref.table.hosting import Hands

GameOwn = dict[str, Any]  # JSON that a game's referee makes for that game's own screen


class Shared(BaseModel):
    """The fields that every game gives the page's shared parts. The rest are for that game's own screen."""

    model_config = ConfigDict(extra="allow")


class Seat(Shared):
    name: str
    pens: list[str] = []


class Tabletop(Shared):
    """What `Referee.view` returns."""

    seats: list[Seat]
    to_move: int | None = None
    out: list[int] = []
    real_cards: bool = False  # so there are no hands to show


class Tap(Shared):
    """The referee's `tap_type` reads the rest."""

    kind: str


class Action(Shared):
    tap: Tap  # which will be accepted


class Hand(Tabletop):
    """What one seat knows and may do."""

    actions: list[Action]


class Choice(BaseModel):
    id: str
    text: str


class Question(BaseModel):
    id: str
    text: str
    choices: list[Choice]
    topic: str
    about: list[str]
    box_cm: BoxCm | None
    seat: int | None
    may_answer: bool


class Call(BaseModel):
    """An announced entry of the log."""

    number: int
    origin: Origin
    headline: str
    said: list[str]
    asked: list[str]
    seat: int | None
    frame: str | None


class View(BaseModel):
    """One moment of a game, live or past, as one seat may see it."""

    name: str  # of its session
    game: str
    version: int
    winners: list[str] | None
    begun: bool
    trouble: str | None
    hints: list[str]
    questions: list[Question]
    entries: list[Call]
    table: Tabletop
    actions: list[Action] = []


class LiveView(View):
    seat: int | None
    can_undo: bool
    undo_reveals: bool
    bots: list[int]
    watchable: bool
    watched: bool
    sent_camera: bool  # its pictures come from a phone or a browser
    picture: str | None  # new with each picture of the board, so that pages know to fetch it
    known_names: list[str]  # the last game's players, to seat by hand
    unjoined: list[int]  # seats whose code no phone has scanned


class PastView(View):
    note: str
    step: int
    last_step: int
    reread_to: int | None  # how many steps today's vision has been through
    differs: str | None  # what today's referee says instead
    picture: int | None  # the first step that shows this frame, so that a page loads each picture once


class News(BaseModel):
    """All that a page needs. Each message is whole, so a page that missed some has caught up with the next."""

    role: str
    shared: bool
    hands: Hands
    photos: bool  # the table is waiting for them
    game: LiveView | None = None
    unseated: str | None = None  # why a player's phone has no game
