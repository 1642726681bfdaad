"""Decks, from a name, a YAML or CSV file, or a mapping. docs/decks.md describes the formats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from cards.draw.card_forms import FORMS, LONGEST_TEXT, SECTIONS
from cards.draw.forms import Form, as_words, plain, read_file, read_yaml, refuse, typed, unversioned
from cards.draw.spreadsheet import SUFFIXES, read_rows
from cards.errors import CardsError
from engine.draw.cards import LONGEST_NAME, MOST_CARDS, Card, Kind

STANDARD_DECK = Path(__file__).with_name("standard.yaml")
DECKS = {"kitchen-sink": STANDARD_DECK.with_name("kitchen_sink.yaml"), "standard": STANDARD_DECK}  # as they are offered
DECK_VERSION = 1

DeckSource = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...]
    tags: dict[str, str]  # by card: the word from which its printed tag is made
    doodles: dict[str, str]  # by card: the name of its picture
    about: str = ""


def _as_entries(value: object) -> list[object]:
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise ValueError("this must be a list, with a dash before each entry.")
    return list(value)


_Entries = Annotated[list[object], typed(_as_entries)]


class _DeckForm(Form):
    name: Annotated[str, typed(as_words, LONGEST_NAME)] = ""
    about: Annotated[str, typed(as_words, LONGEST_TEXT)] = ""
    objects: _Entries = []  # noqa: RUF012
    modifiers: _Entries = []  # noqa: RUF012
    attacks: _Entries = []  # noqa: RUF012
    defences: _Entries = []  # noqa: RUF012


def load_deck(deck: DeckSource | None = None) -> Deck:
    """One of `DECKS` by name, a file, or a mapping with a YAML file's fields. None is the standard deck."""
    if isinstance(deck, Mapping):
        return from_fields(deck, "The deck", "Home-made")
    if not isinstance(deck, str | PathLike | None) or "\0" in str(deck):
        raise CardsError(f"A deck is a name, a file or a mapping, not {deck!r:.40}.")
    path = Path(deck or STANDARD_DECK)
    if isinstance(deck, str) and not path.is_file():
        path = DECKS.get(plain(deck).replace("_", "-"), path)
        if not path.suffix and not path.exists():
            raise CardsError(f"There is no deck called {deck[:40]!r}. Give {', '.join(DECKS)} or a file.")
    return read_deck(read_file(path, "deck"), str(path))


def read_deck(content: bytes, source: str) -> Deck:
    """`source` is the file's name, which says whether it is YAML or a spreadsheet's, and is used in messages."""
    name = Path(source)
    if name.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise CardsError(f"{source} is a spreadsheet's own file. Save it as CSV UTF-8, and give that.")
    fields = read_rows(content, source) if name.suffix.lower() in SUFFIXES else read_yaml(content, source, "deck")
    return from_fields(fields, source, name.stem)


def from_fields(fields: object, source: str, untitled: str) -> Deck:
    form = _DeckForm.read(unversioned(fields, source, "deck", DECK_VERSION), source)
    cards: dict[str, Card] = {}
    tags: dict[str, str] = {}
    doodles: dict[str, str] = {}
    for kind, section in SECTIONS.items():
        for number, entry in enumerate(getattr(form, section), 1):
            place = _place(entry, f"card {number} of {section}", source)
            given = FORMS[kind].read(entry, source, place)
            if not given.copies:
                continue
            if plain(given.name) in cards:
                refuse("another card has this name. Rename it, or give the other more copies.", entry, source, place)
            numbers = {name: value for name, value in given if name not in ("tag", "doodle")}
            cards[plain(given.name)] = Card(kind=kind, **numbers)
            tags[given.name], doodles[given.name] = plain(given.tag or given.name), plain(given.doodle or given.name)
            if sum(card.copies for card in cards.values()) > MOST_CARDS:
                refuse(f"a deck holds at most {MOST_CARDS} cards, counting copies.", entry, source, place)
    if not any(card.kind is Kind.OBJECT for card in cards.values()):
        raise CardsError(f"{source} has no objects. List some, each with a name, power, range and size.")
    return Deck(form.name or untitled, tuple(cards.values()), tags, doodles, form.about)


class _Named(Form):
    name: Annotated[str, typed(as_words, LONGEST_NAME)] = ""


def _place(entry: object, position: str, source: str) -> str:
    """How messages refer to a card."""
    own = (
        {key: value for key, value in entry.items() if plain(str(key)) == "name"}
        if isinstance(entry, Mapping)
        else entry
    )
    if not (name := _Named.read(own, source, position).name):
        refuse("it has no name. Give it one.", entry, source, position)
    return f"card {name!r}"
