import csv
import io
import re
from dataclasses import replace

import pytest

from cards.draw.deck import DECKS, load_deck, read_deck
from cards.draw.deck_export import deck_as_csv, deck_as_yaml
from cards.errors import CardsError
from engine.draw.cards import Card, Kind

CLEAN = """\
Name,Kind,Copies,Power,Range,Size,Text
Café,object,2,3,7.5,6,"Tall, dark"
Muscles,modifier,1,2,-1.5,,
No,defence,1,2,,,
"""
CARDS = (
    Card("Café", Kind.OBJECT, 3, 7.5, 6, text="Tall, dark", copies=2),
    Card("Muscles", Kind.MODIFIER, 2, -1.5),
    Card("No", Kind.DEFENCE, 2),
)
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def saved_as(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def read(content):
    return read_deck(content.encode() if isinstance(content, str) else content, "mine.CSV")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        saved_as(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
        saved_as(ROWS, delimiter="\t").encode("utf-16"),
        "sep=;\n" + saved_as(ROWS, delimiter=";").replace(".5", ",5"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        CLEAN + "Total,,4,7,,,\n",
        "My deck; second go,,,\n,,,\n" + CLEAN.replace("\n", ",,\n,,,,,,,,\n"),
        saved_as([[number or "", *row[::-1], "Notes" if row is ROWS[0] else "?"] for number, row in enumerate(ROWS)]),
        saved_as([ROWS[0], *ROWS[:0:-1]]),
        CLEAN.replace("Range", " RANGE (mm)").replace("7.5", "75").replace("-1.5", "\u221215"),
        CLEAN.replace("object", "Objects").replace("defence", "Instant defense").replace(",2,3,", ",2.00,3.0,"),
        CLEAN.replace("-1.5,", "-1.5,0").replace("2,,,", "2,-,n/a,"),
    ],
)
def test_a_deck_loads_the_same_however_a_spreadsheet_saved_it(content):
    assert read(content).cards == CARDS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7.5", "07-May", "line 2, card 'Café', range: '07-May' is not a length"),
        ("7.5", "7,5", "line 2: 'Tall, dark' is under no heading"),
        ("Copies", "Copys", "line 1, 'Copys': there is no such column. Did you mean copies?"),
        ("Text", "range_cm", "there are two such columns"),
        ("modifier", "", "line 3, kind: '' is not one of object, modifier"),
        ("-1.5,", "-1.5,4", "line 3, card 'Muscles', size: there is no such field"),
        ("No,", ",", "line 4, card 1 of defences: it has no name"),
        ('dark"', "dark", "Look for a quote that is not closed"),
        ("Name", "Card", "no row of headings"),
    ],
)
def test_a_bad_row_is_named(old, new, message):
    with pytest.raises(CardsError, match=r"mine\.CSV.*" + re.escape(message)):
        read(CLEAN.replace(old, new))


def test_another_encoding_or_format_says_how_to_save_it():
    for content, name in ((CLEAN.encode("cp1252"), "mine.csv"), (b"PK", "mine.xlsx")):
        with pytest.raises(CardsError, match="as CSV UTF-8"):
            read_deck(content, name)


@pytest.mark.parametrize("name", DECKS)
def test_an_export_reads_back_as_the_same_deck(name):
    deck = load_deck(name)
    assert read_deck(deck_as_yaml(deck), "copy.yaml") == deck
    assert read_deck(deck_as_csv(deck), "copy.csv") == replace(deck, name="copy", about="")


def test_text_stays_text_in_a_spreadsheet_and_comes_back_whole():
    guarded = [
        "=1+1",
        "+1 sword",
        "-",
        "@home",
        "\uff1dA1",
        "007",
        "1/2",
        "May 5",
        "TRUE",
        "1e3",
        "12:30 pm",
        "'=quoted",
    ]
    plain = ["'Tis", "'90s kid", "Tank #2", "Mayor 5", 'a "b"; c', "!Bang"]
    cards = [
        {"name": name, "text": name, "tag": f"{name}!", "power": 1, "range": 1, "size": 1} for name in guarded + plain
    ]
    deck = load_deck({"objects": [card | {"doodle": "=x"} for card in cards]})
    rows = list(csv.DictReader(io.StringIO(deck_as_csv(deck).decode("utf-8-sig"))))
    assert [row["Name"] for row in rows] == [f"'{name}" for name in guarded] + plain
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    for content, file in ((deck_as_csv(deck), "Home-made.csv"), (deck_as_yaml(deck), "a.yaml")):
        assert read_deck(content, file) == deck
