"""Compares the cards on the table with the record."""

from statistics import median

from inkref.games.creatures import notes
from inkref.games.creatures.areas import propose_spot
from inkref.games.creatures.battles import rule
from inkref.games.creatures.building import follow
from inkref.games.creatures.mistakes import notice, vanished
from inkref.games.creatures.notes import Call
from inkref.games.creatures.record import Answers, Record
from inkref.games.creatures.sight import Sight, cards_in, on_show
from inkref.referee.calls import Choice, Question, Verdict


def judge(record: Record, sight: Sight) -> Verdict[Call]:
    if not record.watched:
        return Verdict()
    shown = on_show(record, sight)
    if notes_due := _out_of_date(record, sight, bool(shown)):
        return Verdict(notes_due)
    verdicts = [rule(record, sight, shown)] if shown else []
    verdicts += [follow(record, sight, seat) for seat in range(len(record.areas)) if seat not in shown]
    verdicts += [notice(record, sight, tuple(shown)), _too_far(record, sight)]
    return next((verdict for verdict in verdicts if verdict.calls), None) or Verdict(
        questions=tuple(question for verdict in verdicts for question in verdict.questions),
        hints=tuple(hint for verdict in verdicts for hint in verdict.hints),
    )


def _out_of_date(record: Record, sight: Sight, battle_on_show: bool) -> tuple[Call, ...]:
    """Notes that drop from the record what no longer holds."""
    calls: list[Call] = []
    piles = tuple(pile for pile in record.piles if any(sight.lies_at(card, pile) for card in sight.cards))
    if piles != record.piles:
        calls.append(notes.Piles(piles))
    if not battle_on_show and record.answers != Answers():
        calls.append(notes.Withdrawn())
    if (note := vanished(record, sight, battle_on_show)) != record.vanished:
        calls.append(note)
    spot = record.spot_zone
    if record.spot and record.spent[spot] and sum(card.face_up for card in cards_in(record, sight, spot)) <= 1:
        calls.append(notes.Cleared(spot))
    return tuple(calls)


def _too_far(record: Record, sight: Sight) -> Verdict[Call]:
    if record.spot or record.spot_declined:
        return Verdict()
    areas = (cards_in(record, sight, seat) for seat in range(len(record.areas)))
    heights_px = [
        median(heights) for cards in areas if (heights := [card.height_px for card in cards if not card.strange])
    ]
    if not heights_px or min(heights_px) >= sight.readable_px:
        return Verdict()
    text = "The camera is too far from some cards to read them well. Move it closer"
    choices: list[Choice[Call]] = [Choice("no", "Play on as it is", (notes.SpotDeclined(),))]
    if spot := propose_spot(record.areas):
        text += ", or lay each battle out in one spot, at the bottom of its picture"
        choices.insert(0, Choice("spot", "Use a battle spot", (notes.SetAreas(record.areas, spot),)))
    return Verdict(questions=(Question("too-far", f"{text}.", tuple(choices), "spot"),))
