"""Creature Battles' events as sentences, to print or to speak. They name no face-down card."""

from engine.creatures import events
from engine.creatures.events import Event
from engine.creatures.state import State
from engine.events import narrate_shared


def narrate(state: State, event: Event) -> str:
    """`state` may be any state or view of the same game."""
    names = state.setup.names
    match event:
        case events.PartPlayed(seat, owner, part, _, replaced):
            if seat is None:
                return f"A card is played as {names[owner]}'s {part}."
            whose = "their" if seat == owner else f"{names[owner]}'s"
            return f"{names[seat]} {'replaces' if replaced else 'plays'} {whose} {part}."
        case events.BattleFought(seats, shown, verdict, winner):
            first, second = (f"{names[seat]} ({' '.join(cards)})" for seat, cards in zip(seats, shown, strict=True))
            result = "A tie" if winner is None else f"{names[winner]} wins"
            return f"{first} battles {second}. {result}, {max(verdict.parts_won)}-{min(verdict.parts_won)}."
        case events.Passed(seat):
            return f"{names[seat]} passes."
        case events.WrongSuitShown(seat, part, card):
            return f"{names[seat]} shows {card}, which cannot be the {part}, and discards it."
        case events.Corrected(owner):
            return f"The table corrects the record for {names[owner]}."
        case events.GameWon(seat):
            return f"{names[seat]} wins the game."
        case _:
            return narrate_shared(names, event)
