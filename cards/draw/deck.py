"""Deck files. docs/decks.md describes the format."""

from dataclasses import dataclass
from pathlib import Path

from cards.draw.forms import Field, known, plain, read_form
from cards.errors import CardsError
from engine.draw.cards import LONGEST_CM, MOST_CARDS, MOST_POINTS, Card, Kind

STANDARD_DECK = Path(__file__).with_name("standard.yaml")
DECK_VERSION = 1
LONGEST_NAME = 32
LONGEST_TEXT = 110  # what fits on a card at a size that can be read

_SECTIONS = {"objects": Kind.OBJECT, "modifiers": Kind.MODIFIER, "attacks": Kind.ATTACK, "defences": Kind.DEFENCE}
_ON_EVERY_CARD = ("name", "text", "copies", "doodle", "tag")
_NUMBERS = {
    Kind.OBJECT: ("power", "range_cm", "size_cm", "hit_points", "move_cm"),
    Kind.MODIFIER: ("power", "range_cm", "hit_points", "move_cm"),
    Kind.ATTACK: ("power",),
    Kind.DEFENCE: ("power",),
}
_NEEDED = {Kind.OBJECT: ("power", "range_cm", "size_cm"), Kind.ATTACK: ("power",), Kind.DEFENCE: ("power",)}


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...]
    tags: dict[str, str]  # by card: the word from which its printed tag is made
    doodles: dict[str, str]  # by card: the name of its picture


def load_deck(path: Path | None = None) -> Deck:
    """The deck in a file, or the standard one."""
    path = path or STANDARD_DECK
    fields = known(read_form(path, "deck", DECK_VERSION), ("name", *_SECTIONS))
    cards: dict[str, Card] = {}
    tags: dict[str, str] = {}
    doodles: dict[str, str] = {}
    for section, kind in _SECTIONS.items():
        for number, entry in enumerate(fields[section].items() if section in fields else (), 1):
            name = _name(Field(entry.node, entry.source, (f"card {number} of {section}",)))
            entry = Field(entry.node, entry.source, (f"card {name!r}",))
            if plain(name) in cards:
                entry.refuse("another card has this name. Rename it, or give the other more copies.")
            given = known(entry.fields(), (*_ON_EVERY_CARD, *_NUMBERS[kind]))
            cards[plain(name)] = _card(name, kind, entry, given)
            tags[name] = plain(given["tag"].text() if "tag" in given else name)
            doodles[name] = plain(given["doodle"].text() if "doodle" in given else name)
            if sum(card.copies for card in cards.values()) > MOST_CARDS:
                entry.refuse(f"a deck holds at most {MOST_CARDS} cards, counting copies.")
    if not any(card.kind is Kind.OBJECT for card in cards.values()):
        raise CardsError(f"{path} has no objects. List some under 'objects:', each with a name, power, range and size.")
    return Deck(
        fields["name"].text(LONGEST_NAME) if "name" in fields else path.stem, tuple(cards.values()), tags, doodles
    )


def _name(entry: Field) -> str:
    field = entry.fields().get("name")
    if field is None or field.blank or not field.text(LONGEST_NAME):
        entry.refuse("it has no name. Add one, as in 'name: Cannon'.")
    return field.text(LONGEST_NAME)


def _card(name: str, kind: Kind, entry: Field, given: dict[str, Field]) -> Card:
    for needed in _NEEDED.get(kind, ()):
        if needed not in given:
            entry.refuse(f"{needed.removesuffix('_cm')} is missing. Add it.")

    def whole(key: str, least: int, default: int = 0) -> int:
        return given[key].whole(least, MOST_POINTS) if key in given else default

    def length_cm(key: str, least: float = 0) -> float:
        return given[key].length_cm(least, LONGEST_CM) if key in given else 0.0

    card = Card(
        name,
        kind,
        power=whole("power", 0 if kind in (Kind.OBJECT, Kind.MODIFIER) else 1),
        range_cm=length_cm("range_cm"),
        size_cm=length_cm("size_cm", 1),
        hit_points=whole("hit_points", 0),
        move_cm=length_cm("move_cm"),
        text=given["text"].text(LONGEST_TEXT) if "text" in given else "",
        copies=whole("copies", 1, default=1),
    )
    if kind is Kind.MODIFIER and not (card.power or card.range_cm or card.hit_points or card.move_cm):
        entry.refuse("it adds nothing. Give it a power, range, hit_points or move.")
    return card
