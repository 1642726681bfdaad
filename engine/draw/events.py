"""What happens in Draw!. `CardsTaken` holds a secret: show events only through `view`."""

from dataclasses import dataclass
from typing import Literal

from engine.draw.state import Cards, Drawing, Outcome, State
from engine.step import Draft, Overruled


@dataclass(frozen=True)
class CardsTaken:
    seat: int
    cards: Cards
    kind: Literal["cards_taken"] = "cards_taken"


@dataclass(frozen=True)
class Reshuffled:
    kind: Literal["reshuffled"] = "reshuffled"


@dataclass(frozen=True)
class TurnBegan:
    seat: int
    round: int
    kind: Literal["turn_began"] = "turn_began"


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
    CardsTaken
    | Reshuffled
    | TurnBegan
    | Drawn
    | Modified
    | Changed
    | Discarded
    | Attacked
    | Settled
    | Damaged
    | Erased
    | PlayerOut
    | GameOver
    | Overruled
)
DrawDraft = Draft[State, Event]
