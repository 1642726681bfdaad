"""What happens in Draw!. `CardsTaken` holds a secret: show events only through `view`."""

from dataclasses import dataclass
from typing import Literal

from engine.draw.state import Drawing, Outcome, State
from engine.events import CardsTaken as CardsTaken
from engine.events import Reshuffled as Reshuffled
from engine.events import SharedEvent
from engine.events import TurnBegan as TurnBegan
from engine.step import Draft


@dataclass(frozen=True)
class Drawn:
    drawing: Drawing
    kind: Literal["drawn"] = "drawn"


@dataclass(frozen=True)
class Modified:
    drawing: Drawing  # as it now is
    card: str | None
    kind: Literal["modified"] = "modified"


@dataclass(frozen=True)
class Changed:
    drawing: Drawing  # as it now is, or as it was when removed
    how: Literal["ink_added", "moved", "corrected", "added", "removed"]
    kind: Literal["changed"] = "changed"


@dataclass(frozen=True)
class Discarded:
    seat: int
    card: str | None
    kind: Literal["discarded"] = "discarded"


@dataclass(frozen=True)
class Attacked:
    seat: int
    target: Drawing
    attackers: tuple[str, ...]
    too_close: tuple[str, ...]  # the attackers that were given a close call (D9)
    instants: tuple[str, ...]
    power: int
    ruler_cm: tuple[float, ...] = ()  # the distances that the table measured
    kind: Literal["attacked"] = "attacked"


@dataclass(frozen=True)
class Settled:
    """An attack's result. `instants` are the defender's."""

    target: Drawing
    instants: tuple[str, ...]
    power: int
    defence: int
    won: bool
    kind: Literal["settled"] = "settled"


@dataclass(frozen=True)
class Damaged:
    drawing: Drawing  # as it now is
    points: int
    kind: Literal["damaged"] = "damaged"


@dataclass(frozen=True)
class Erased:
    drawing: Drawing
    why: Literal["beaten", "no_hit_points", "owner_out", "allowed"]
    kind: Literal["erased"] = "erased"


@dataclass(frozen=True)
class PlayerOut:
    seat: int
    kind: Literal["player_out"] = "player_out"


@dataclass(frozen=True)
class GameOver:
    outcome: Outcome
    kind: Literal["game_over"] = "game_over"


Event = (
    SharedEvent | Drawn | Modified | Changed | Discarded | Attacked | Settled | Damaged | Erased | PlayerOut | GameOver
)
DrawDraft = Draft[State, Event]
