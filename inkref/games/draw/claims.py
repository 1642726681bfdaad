"""What a step of the judging returns. Claims add up, and one that claims nothing is false."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.draw.moves import Move
from inkref.games.draw.notes import Call
from inkref.games.draw.patches import Patch
from inkref.referee.calls import Choice, Question


@dataclass(frozen=True)
class Claim:
    calls: tuple[Call, ...] = ()  # with any, the judging ends and the rest is dropped
    otherwise: tuple[Choice[Call], ...] = ()  # offered if the table undoes the calls
    taken: tuple[Patch, ...] = ()  # new ink that is explained, which later steps do not see
    questions: tuple[Question[Call], ...] = ()
    hints: tuple[str, ...] = ()
    unfinished: bool = False  # this turn's ink is not settled, so the turn cannot end
    attack: Move | None = None  # a wipe that counts as the attack if the turn is ended now

    def __add__(self, later: "Claim") -> "Claim":
        asked = {question.id for question in self.questions}
        return Claim(
            self.calls + later.calls,
            self.otherwise + later.otherwise,
            self.taken + later.taken,
            self.questions + tuple(question for question in later.questions if question.id not in asked),
            self.hints + later.hints,
            self.unfinished or later.unfinished,
            self.attack or later.attack,
        )

    def __bool__(self) -> bool:
        return any(vars(self).values())


NOTHING = Claim()


def making(*calls: Call, otherwise: Choice[Call] | None = None) -> Claim:
    return Claim(calls, (otherwise,) if otherwise else ())


def hinting(*hints: str) -> Claim:
    return Claim(hints=hints)


def awaiting(*patches: Patch) -> Claim:
    """The turn waits, and this ink with it."""
    return Claim(taken=patches, unfinished=True)


def asking(
    topic: str,
    text: str,
    choices: Sequence[Choice[Call] | None],
    about: tuple[str, ...] = (),
    patch: Patch | None = None,
    seat: int | None = None,
) -> Claim:
    """A question keeps its id while its drawing does, or while it is about ink of the same pen."""
    matter = patch.pen if patch else about[0] if about else "turn"
    real = tuple(choice for choice in choices if choice)
    box_cm = patch.box_cm if patch else None
    return Claim(questions=(Question(f"{topic}:{matter}", text, real, topic, about, box_cm, seat),))
