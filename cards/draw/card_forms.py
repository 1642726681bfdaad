"""The fields of each kind of card. docs/decks.md describes them."""

import re
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import model_validator

from cards.draw.forms import Form, as_choice, as_length_cm, as_text, as_whole, as_words, typed
from engine.draw.abilities import MEANINGS, Ability, Trait, Unit
from engine.draw.cards import LONGEST_CM, LONGEST_NAME, MOST_BUDGET, MOST_POINTS, Kind
from engine.draw.wild import LEAST_SIZE_CM, POWER_COST

LONGEST_TEXT = 110  # what fits on a card at a size that can be read


def as_ability(value: object) -> Ability | None:
    """Reads "wall", "armour 2", "Leap: 6 cm" or "none", or the record that a game's view holds."""
    if isinstance(value, Mapping) and set(value) == {"name", "amount"}:
        value = f"{value['name']} {value['amount'] or ''}"
    word, rest = re.match(r"([^\W\d]*)[\s:]*(.*)", as_text(value)).groups()  # type: ignore[union-attr]
    if (word := as_choice(word or rest, [*Trait, "none"])) == "none":
        return None
    name = Trait(word)
    unit = MEANINGS[name].unit
    if unit is Unit.NONE:
        if rest.strip("0."):
            raise ValueError(f"{name} takes no number, and a card has one ability. Write just '{name}'.")
        return Ability(name)
    if not rest:
        raise ValueError(f"{name} needs a number, as in '{name} {'4 cm' if unit is Unit.CM else 1}'.")
    return Ability(name, as_length_cm(rest, 0.5, LONGEST_CM) if unit is Unit.CM else as_whole(rest, 1, MOST_POINTS))


Points = Annotated[int, typed(as_whole, 0, MOST_POINTS)]
LengthCm = Annotated[float, typed(as_length_cm, 0, LONGEST_CM)]


class CardForm(Form):
    name: Annotated[str, typed(as_words, LONGEST_NAME)]
    text: Annotated[str, typed(as_words, LONGEST_TEXT)] = ""
    copies: Annotated[int, typed(as_whole, 0, MOST_POINTS)] = 1  # 0 leaves the card out
    doodle: Annotated[str, typed(as_text)] = ""
    tag: Annotated[str, typed(as_words)] = ""


class ObjectForm(CardForm):
    power: Points
    range_cm: LengthCm
    size_cm: Annotated[float, typed(as_length_cm, 1, LONGEST_CM)]
    hit_points: Points = 0
    move_cm: LengthCm = 0.0
    ability: Annotated[Ability | None, typed(as_ability)] = None
    budget: Annotated[int | None, typed(as_whole, 1, MOST_BUDGET)] = None

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        least = POWER_COST + min(LEAST_SIZE_CM, self.size_cm)
        if self.budget and (self.budget < least or not self.power):
            raise ValueError(f"a wild card needs a power of 1 and a budget of {least:g}, or more. Raise them.")
        return self


class ModifierForm(CardForm):
    power: Annotated[int, typed(as_whole, -MOST_POINTS, MOST_POINTS)] = 0
    range_cm: Annotated[float, typed(as_length_cm, -LONGEST_CM, LONGEST_CM)] = 0.0
    hit_points: Points = 0
    move_cm: LengthCm = 0.0
    ability: Annotated[Ability | None, typed(as_ability)] = None

    @model_validator(mode="after")
    def _does_some_good(self) -> Self:
        if not (max(self.power, self.range_cm, self.hit_points, self.move_cm) > 0 or self.ability):
            raise ValueError("it adds nothing. Give it a power, range, hit_points, move or ability.")
        if self.ability and self.ability.name is Trait.LEAP:
            raise ValueError("leap does nothing for an object that is drawn already. Give it to an object card.")
        return self


class InstantForm(CardForm):
    power: Annotated[int, typed(as_whole, 1, MOST_POINTS)]


FORMS: dict[Kind, type[CardForm]] = {
    Kind.OBJECT: ObjectForm,
    Kind.MODIFIER: ModifierForm,
    Kind.ATTACK: InstantForm,
    Kind.DEFENCE: InstantForm,
}
SECTIONS = {kind: f"{kind}s" for kind in Kind}
