"""Set-up is one draft. It is saved at each change and checked at each field, and only confirming it touches a game."""

import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue, SerializeAsAny, ValidationError

from calibration.file import as_bytes, from_bytes
from calibration.model import Calibration
from calibration.size import parse_size
from inkref.errors import USER_ERRORS, RequestError
from inkref.games import spec_for
from inkref.games.setup import Choices, GameSetup, Review, Surroundings, Upload
from inkref.table.cameras import Cameras
from inkref.table.draft import Draft, read_draft
from inkref.table.finding.scale import Scale
from inkref.table.finding.viewfinder import FinderView, Viewfinder
from inkref.table.hosting import Hands
from inkref.table.playing import Playing, calibration_of

CONFIRMED, DRAFT = "setup.json", "draft.json"
SEED_BITS = 128


class SetupView(BaseModel):
    game: str
    amending: bool
    choices: SerializeAsAny[Choices]
    offers: SerializeAsAny[BaseModel] | None
    hands: Hands
    takes_camera: bool
    aim: str
    has_board: bool
    board_cm: tuple[float, float] | None
    faults: dict[str, str]  # by field. With none, it can be confirmed
    finder: FinderView


@dataclass(frozen=True)
class Confirmed:
    game: str
    plan: Any
    hands: Hands
    camera: str | None
    calibration: Calibration | None
    amends: str | None


class Setup:
    def __init__(self, folder: Path, cameras: Cameras) -> None:
        self.folder, self._cameras = folder, cameras
        self._lock, self._saving = threading.RLock(), threading.Lock()
        self.usual_hands: Hands = "open"  # until the host chooses
        self._last = read_draft(folder / CONFIRMED) or Draft()
        self._take_up(read_draft(folder / DRAFT) or self._last)

    @property
    def game_name(self) -> str:
        return self._draft.game

    @property
    def game(self) -> GameSetup[Any]:
        return spec_for(self._draft.game).setup

    @property
    def choices(self) -> Choices:
        return self._choices_for(self._draft.game)

    def for_new_game(self) -> None:
        with self._lock:
            if self._draft.amends:
                self._start_from(self._last)

    def for_game(self, playing: Playing) -> None:
        """To change the camera of a game that is being played. It starts from that game's own camera and board."""
        with self._lock:
            if self._draft.amends == playing.name:
                return
            stored, board, scale = playing.stored, calibration_of(playing.stored), Scale()
            if playing.board_cm:
                framed = board is None or board.bounds == "frame"
                size, mirror = "{:g} x {:g} cm".format(*playing.board_cm), board is not None and board.mirrored
                scale = Scale(way="frame" if framed else "box", size=size, size_is="inner", mirror=mirror)
            choices = stored.spec.setup.of_game(playing.live.snapshot.record)
            draft = Draft(
                game=stored.game,
                choices={stored.game: choices.model_dump(mode="json")},
                camera=playing.camera,
                scale=scale,
                calibration=as_bytes(board).decode() if board else None,
                amends=playing.name,
            )
            self._start_from(draft)

    def change(
        self, game: str | None = None, choices: Mapping[str, JsonValue] | None = None, hands: Hands | None = None
    ) -> None:
        with self._lock:
            game = game or self._draft.game
            before = self._choices_for(game)
            after = before.model_validate(before.model_dump() | dict(choices or {}))
            self._put(game, after, hands=hands or self._draft.hands)

    def use_file(self, kind: str, upload: Upload, game: str | None = None) -> None:
        """A file that cannot be read changes nothing."""
        with self._lock:
            game = game or self._draft.game
            choices = spec_for(game).setup.with_file(self._choices_for(game), kind, upload)
            self._put(game, choices, files=self._draft.files | {kind: upload})

    def printout(self, paper: str) -> bytes:
        return self.game.printout(self.choices, Surroundings(files=self._draft.files), paper)

    def view(self, shared: bool) -> SetupView:
        return self._reviewed(shared, seed=0)[0]

    def confirm(self, shared: bool, use: Callable[[Confirmed], None]) -> None:
        """Raises the first fault, if there is one. If `use` raises, the draft stays as it is."""
        finder = self.finder
        if watched := self.game.takes_camera(self.choices) and bool(finder.text):
            with suppress(*USER_ERRORS):  # the review says what is wrong
                finder.look() if self.game.has_board and finder.calibration is None else finder.camera().picture()
        with self._lock:
            if finder is not self.finder:
                raise RequestError("That set-up has already been confirmed.")
            view, review = self._reviewed(shared, secrets.randbits(SEED_BITS))
            if view.faults:
                raise RequestError(next(iter(view.faults.values())))
            draft, camera = self._whole(), finder.text if watched else None
            calibration = finder.calibration if watched and view.has_board else None
            use(Confirmed(draft.game, review.plan, view.hands, camera, calibration, draft.amends))
            if camera and (sent := self._cameras.sent(camera)) and (frame := finder.camera().frame) and frame.still:
                sent.send(frame.picture, still=True)  # the photo that it was set up on is the game's first
            if not draft.amends:
                self._last = draft
                draft.save(self.folder / CONFIRMED)
            self._start_from(self._last)

    def _reviewed(self, shared: bool, seed: int) -> tuple[SetupView, Review]:
        draft, game, choices, finder = self._draft, self.game, self.choices, self.finder
        takes_camera = game.takes_camera(choices)
        seen = finder.view(switch_on=takes_camera)
        watched, board_cm, found = takes_camera and bool(finder.text), None, Review()
        if watched and seen.camera_fault:
            found.faults["camera"] = seen.camera_fault
        if game.has_board and (watched or not draft.amends):
            with found.checking("board"):
                board_cm = _board_cm(seen, watched)
        # A game that is being played has its board, which is not laid out again.
        review = game.review(choices, Surroundings(None if draft.amends else board_cm, watched, draft.files, seed))
        hands = draft.hands or self.usual_hands
        view = SetupView(
            game=draft.game,
            amending=draft.amends is not None,
            choices=choices,
            offers=review.offers,
            hands="pass" if hands == "phones" and not shared else hands,
            takes_camera=takes_camera,
            aim=game.aim,
            has_board=game.has_board,
            board_cm=board_cm,
            faults=found.faults | review.faults,
            finder=seen,
        )
        return view, review

    def _take_up(self, draft: Draft) -> None:
        earlier = None
        with suppress(*USER_ERRORS):  # the board is then found afresh
            earlier = from_bytes(draft.calibration.encode(), DRAFT) if draft.calibration else None
        self._draft, self.finder = draft, Viewfinder(self._cameras, draft.camera, draft.scale, earlier, self._save)

    def _start_from(self, draft: Draft) -> None:
        old = self.finder
        self._take_up(draft)
        old.close()
        self._save()

    def _choices_for(self, game: str) -> Choices:
        own: type[Choices] = spec_for(game).setup.choices_type
        try:
            return own.model_validate(self._draft.choices.get(game, {}))
        except ValidationError:  # a damaged file
            return own()

    def _put(self, game: str, choices: Choices, **more: Any) -> None:
        if self._draft.amends and game != self._draft.game:
            raise RequestError("A game that has begun cannot become another.")
        by_game = self._draft.choices | {game: choices.model_dump(mode="json")}
        self._draft = self._draft.model_copy(update={"game": game, "choices": by_game, **more})
        self._save()

    def _whole(self) -> Draft:
        finder = self.finder
        calibration = finder.earlier and as_bytes(finder.earlier).decode()
        return self._draft.model_copy(update={"camera": finder.text, "scale": finder.scale, "calibration": calibration})

    def _save(self) -> None:
        with self._saving:
            self._whole().save(self.folder / DRAFT)


def _board_cm(seen: FinderView, watched: bool) -> tuple[float, float]:
    if not watched:
        if not seen.scale.size.strip():
            raise RequestError("Type the board's size.")
        size = parse_size(seen.scale.size)
        return size.width_cm, size.height_cm
    if seen.found.measured is None:
        fault = next(iter(seen.scale_faults.values()), seen.found.problem)
        raise RequestError(fault or "Find the board first, or play without a camera.")
    if seen.found.measured.may_be_outer:
        raise RequestError("Say whether that size is inside the frame or includes it.")
    return seen.found.measured.board_cm
