"""What a game says about its own set-up: what is chosen, what is wrong with that, and the plan that comes of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from inkref.errors import USER_ERRORS, RequestError

MOST_SEATS = 8

Word = Annotated[str, Field(max_length=60)]
Seat = Annotated[int, Field(ge=0, lt=MOST_SEATS)]


class Choices(BaseModel):
    """Every game's choices begin with these. What people type is kept as typed, so a slip is there to be mended."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    players: int = Field(default=2, ge=2, le=MOST_SEATS)
    dealt: bool = True  # the app deals; otherwise there are real cards
    bots: list[Seat] = Field(default=[], max_length=MOST_SEATS)

    @property
    def bot_seats(self) -> tuple[int, ...]:
        """A bot cannot hold real cards."""
        return tuple(seat for seat in range(self.players) if self.dealt and seat in self.bots)


class Upload(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", frozen=True)

    name: str  # only for messages, and to tell its format by
    content: bytes


@dataclass(frozen=True)
class Surroundings:
    """What set-up knows besides the game's own choices."""

    board_cm: tuple[float, float] | None = None  # None until it is known
    watched: bool = False
    files: Mapping[str, Upload] = field(default_factory=dict)  # by kind
    seed: int = 0  # for a game that the app deals


@dataclass
class Review:
    plan: Any = None  # None if it cannot be made yet
    offers: BaseModel | None = None  # for the game's own set-up screens
    faults: dict[str, str] = field(default_factory=dict)  # by the field at fault

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """An error in the block ends it, and becomes the fault of that field."""
        try:
            yield
        except USER_ERRORS as error:
            self.faults.setdefault(name, str(error))


Own = TypeVar("Own", bound=Choices)


class GameSetup(ABC, Generic[Own]):
    choices_type: type[Own]
    aim = "Point it at the game, and prop it up so that it cannot move."  # for whoever holds the camera
    has_board = False  # it needs the board's size, and with a camera a calibration

    @abstractmethod
    def review(self, choices: Own, around: Surroundings) -> Review:
        """Runs at every keystroke. A choice that does not apply just now is no fault, and is left out of the plan."""

    def takes_camera(self, choices: Own) -> bool:
        return True

    def with_file(self, choices: Own, kind: str, upload: Upload) -> Own:
        """The choices that put a file to use. Raises if it cannot be read."""
        raise RequestError("This game takes no such file.")

    def printout(self, choices: Own, around: Surroundings, paper: str) -> bytes:
        """Its cards, as a PDF."""
        raise RequestError("This game has nothing to print.")

    def from_version_1(self, choices: Mapping[str, Any], files: Mapping[str, Upload]) -> Own:
        """A version 1 set-up has the choices of all games side by side."""
        known = self.choices_type.model_fields
        return self.choices_type.model_validate({name: choices[name] for name in known if name in choices})

    def of_game(self, record: Any) -> Own:
        """Where a change of camera starts from, in a game that is being played."""
        return self.choices_type()

    def camera_taps(self, plan: Any) -> list[dict[str, Any]]:
        """What a game that is being played must be told when its camera changes."""
        return []
