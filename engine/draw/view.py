"""The one place where Draw!'s secrets are hidden."""

from collections.abc import Iterable

from engine.draw.events import CardsTaken, Discarded, Event
from engine.draw.state import State
from engine.step import Step, changed


def view(state: State, seat: int | None, events: Iterable[Event] = ()) -> Step[State, Event]:
    """The state and events with all that `seat` may not know made unknown. None is the screen that everyone sees.

    Dealt cards are discarded face down, so only playing a card shows it. Real cards are known only once shown.
    """
    seen = changed(
        state,
        setup=changed(state.setup, seed=None),
        hands=tuple([hand if owner == seat else (None,) * len(hand) for owner, hand in enumerate(state.hands)]),
        pile=(None,) * len(state.pile),
        discards=state.discards if state.real_cards else (None,) * len(state.discards),
        shuffles=0,  # the count would tell of hands that were dealt again
    )
    return Step(seen, tuple([_event(event, seat) for event in events]))


def _event(event: Event, seat: int | None) -> Event:
    if isinstance(event, CardsTaken) and event.seat != seat:
        return changed(event, cards=(None,) * len(event.cards))
    if isinstance(event, Discarded) and event.seat != seat:
        return changed(event, card=None)
    return event
