"""Draw!'s events as sentences, to print or to speak. They name no secret card, so anyone may hear them."""

from collections.abc import Sequence

from engine.draw import events
from engine.draw.events import Event
from engine.draw.grid import range_cells
from engine.draw.state import Drawing, Ending, Outcome, State
from engine.draw.words import cells, cm, owned, sentence, the, thing
from engine.events import narrate_shared

_CHANGES = {
    "ink_added": "has changed",
    "moved": "moves",
    "corrected": "is corrected",
    "added": "is added by the table",
    "removed": "is taken off the record",
}
_ERASURES = {
    "beaten": "",
    "no_hit_points": ": it has no hit points left",
    "owner_out": " too",
    "allowed": " by mistake",
}
_ENDINGS = {
    Ending.LAST_STANDING: "as the last standing",
    Ending.TERRITORY_TAKEN: "by taking a territory",
    Ending.QUIET_ROUND: "with the most power, after a round in which nothing happened",
    Ending.ROUND_LIMIT: "with the most power at the round limit",
}


def narrate(state: State, event: Event) -> str:
    """`state` may be any state or view of the same game."""
    names = state.setup.names
    match event:
        case events.Drawn(drawing):
            what = the(state, drawing) if drawing.card else "an object"
            text = f"{names[drawing.owner]} draws {what}: {_numbers(state, drawing)}"
        case events.Modified(drawing, card):
            added = f"the {thing(card)}" if card else "a modifier"
            text = f"{owned(state, drawing)} gets {added}: {_numbers(state, drawing)}"
        case events.Changed(drawing, how):
            text = f"{owned(state, drawing)} {_CHANGES[how]}"
        case events.Discarded(seat):
            text = f"{names[seat]} discards a card"
        case events.Attacked():
            text = f"{names[event.seat]} attacks {owned(state, event.target)} with power {event.power}"
            text = sentence(text + _using(event.instants))
            text += f" The ruler says {_listed([f'{each:g} cm' for each in event.ruler_cm])}." if event.ruler_cm else ""
            text += " A close call goes to the attacker" if event.too_close else ""
        case events.Settled():
            result = "is beaten" if event.won else "holds"
            text = f"{owned(state, event.target)} {result}, {event.power} against {event.defence}"
            text += _using(event.instants)
        case events.Damaged(drawing, points):
            text = f"{owned(state, drawing)} is hit for {points} and has {drawing.hit_points} left"
        case events.Erased(drawing, why):
            text = f"{owned(state, drawing)} is erased{_ERASURES[why]}"
        case events.PlayerOut(seat):
            text = f"{names[seat]} is out"
        case events.GameOver(outcome):
            text = _winners(names, outcome)
        case _:
            return narrate_shared(names, event)
    return sentence(text)


def _numbers(state: State, drawing: Drawing) -> str:
    options = state.setup.options
    reach = cells(range_cells(drawing.range_cm, options.grid_cell_cm)) if options.grid else cm(drawing.range_cm)
    return f"power {drawing.power}, range {reach}"


def _using(instants: tuple[str, ...]) -> str:
    return f", using {_listed(instants)}" if instants else ""


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _winners(names: tuple[str, ...], outcome: Outcome) -> str:
    who = _listed([names[seat] for seat in outcome.winners])
    return f"{who} {'wins' if len(outcome.winners) == 1 else 'share the win'} {_ENDINGS[outcome.ending]}"
