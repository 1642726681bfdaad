"""The one place where Creature Battles' secrets are hidden."""

from collections.abc import Iterable

from engine.creatures.events import CardsTaken, Event, PartPlayed
from engine.creatures.state import MOST_DECKS, SEATS_PER_DECK, Creature, FaceDown, State
from engine.step import Step, changed

_UNSEEN = {seat: FaceDown(None, seat) for seat in (None, *range(SEATS_PER_DECK * MOST_DECKS))}


def view(state: State, seat: int | None, events: Iterable[Event] = ()) -> Step[State, Event]:
    """The state and events with all that `seat` may not know made unknown. None is the screen that everyone sees.

    A player knows their hand, their creature (C2) and the cards that they played on others (C5).
    """
    seen = changed(
        state,
        setup=changed(state.setup, seed=None),
        hands=tuple([hand if owner == seat else (None,) * len(hand) for owner, hand in enumerate(state.hands)]),
        creatures=tuple([own if owner == seat else _creature(own, seat) for owner, own in enumerate(state.creatures)]),
        pile=(None,) * len(state.pile),
        discards=(None,) * len(state.discards),
    )
    return Step(seen, tuple([_event(event, seat) for event in events]))


def _creature(creature: Creature, seat: int | None) -> Creature:
    return tuple([_UNSEEN[laid.played_by] if laid and laid.played_by != seat else laid for laid in creature])


def _event(event: Event, seat: int | None) -> Event:
    if isinstance(event, CardsTaken) and event.seat != seat:
        return changed(event, cards=(None,) * len(event.cards))
    if isinstance(event, PartPlayed) and seat not in (event.seat, event.owner):
        return changed(event, card=None)
    return event
