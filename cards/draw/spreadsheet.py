"""A deck as a spreadsheet saves it: one card a row, under a row of headings."""

import calendar
import csv
import io
import json
import re
from collections.abc import Iterable, Mapping

from calibration.yaml_text import MOST_BYTES, Fields, Text
from cards.draw.card_forms import FORMS, SECTIONS, ObjectForm
from cards.draw.forms import WORDED, british, field_named, no_such, plain, refuse
from cards.errors import CardsError
from engine.draw.cards import Kind

SUFFIXES = (".csv", ".tsv")
_FIRST = ("name", "kind", "copies", "power", "range_cm", "size_cm", "ability", "budget", "text")
COLUMNS = tuple(dict.fromkeys((*_FIRST, *ObjectForm.model_fields)))
MOST_ROWS_ABOVE = 50  # titles and remarks, above the headings

_REMARKS = re.compile(r"#.*|(note|comment|remark)s?")  # headings of columns that are the designer's own
_WITH_UNIT = re.compile(r"(.*?)[\s_,/]*(?:[(\[] ?(\w+) ?[)\]]|(?<=[\s_/])(mm|cm))")
_NOTHING = ("-", "–", "\u2014", "n/a")
_MONTHS = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in calendar.month_name[1:])
_FORMULA = r"=+\-@\uff1d\uff0b\uff0d\uff20"  # and their full-width forms, which a Japanese Excel takes alike
# What a spreadsheet would take for a formula, a number, a date, a time or a truth value. An apostrophe guards it.
_NOT_TEXT = re.compile(rf"'*(?:[{_FORMULA}].*|true|false|(?=.*\d)(?:[\d\s.,:/%$£€()e+-]|[ap]m|{_MONTHS})++)", re.I)

Row = list[Text]


def read_rows(content: bytes, source: str) -> dict[str, list[Fields]]:
    """The cards by section, as a YAML deck has them."""
    headings, *rows = _table(content, source)
    columns = _columns(headings, source)
    sections: dict[str, list[Fields]] = {section: [] for section in SECTIONS.values()}
    rows = [row for row in rows if any(row) and row != headings and row != ["```"]]  # as pasted from a chat
    if rows and _is_total(rows[-1], columns):
        rows.pop()
    for row in rows:
        kind, card = _card(row, columns, source)
        sections[SECTIONS[kind]].append(card)
    return sections


def write_rows(cards: Iterable[Mapping[str, object]]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(name.removesuffix("_cm").replace("_", " ").capitalize() for name in COLUMNS)
    for card in cards:
        cells = (card.get(name, "") for name in COLUMNS)
        writer.writerow(f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.fullmatch(cell) else cell for cell in cells)
    return file.getvalue().encode("utf-8-sig")  # Excel takes a file with no mark for the system's own encoding


def _table(content: bytes, source: str) -> list[Row]:
    """The rows from the headings down. The separator is whichever one makes a row of headings."""
    if len(content) > MOST_BYTES:
        raise CardsError(f"{source} is over {MOST_BYTES // 1024} KB, which is the limit for a deck.")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        raise CardsError(f"{source} is not in UTF-8. Save it again as CSV UTF-8.") from None
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        rows: list[Row] = []
        try:
            for cells in reader:
                if rows or {"name", "power"} <= set(map(plain, cells)):
                    rows.append([_cell(cell.strip(), reader.line_num) for cell in cells])
                elif reader.line_num > MOST_ROWS_ABOVE:
                    break
        except csv.Error as error:
            if not rows:
                continue  # quoted cells, with another separator between them
            raise CardsError(
                f"{source}, line {reader.line_num}: {error}. Look for a quote that is not closed."
            ) from None
        if rows:
            return rows
    raise CardsError(f"{source} has no row of headings. It needs Name, Kind, Power, Range and Size.")


def _columns(headings: Row, source: str) -> dict[int, tuple[str, str]]:
    """By place: the field, or "" for a column to pass over, and the unit that its heading gives."""
    columns: dict[int, tuple[str, str]] = {}
    for place, heading in enumerate(headings):
        if not heading and columns:
            continue
        if not heading or _REMARKS.fullmatch(plain(heading)):  # rows are often numbered down the left
            columns[place] = "", ""
            continue
        found = _WITH_UNIT.fullmatch(heading)
        name = field_named(found[1] if found else heading, COLUMNS)
        if name is None:
            problem = f"there is no such column. {no_such(heading, COLUMNS)} Start a heading with # to have it skipped."
            refuse(problem, heading, source, repr(heading[:40]))
        if any(name == other for other, _ in columns.values()):
            refuse("there are two such columns. Keep one.", heading, source, heading)
        columns[place] = name, (found[2] or found[3]) if found and name.endswith("_cm") else ""
    return columns


def _is_total(row: Row, columns: dict[int, tuple[str, str]]) -> bool:
    """A row of sums has no kind, and says what it is."""
    kinds = [cell for place, cell in enumerate(row) if columns.get(place) == ("kind", "")]
    return kinds == [""] and any(plain(cell).strip(":") in ("total", "totals", "sum") for cell in row)


def _card(row: Row, columns: dict[int, tuple[str, str]], source: str) -> tuple[Kind, Fields]:
    cells: dict[str, Text] = {}
    for place, cell in enumerate(row):
        if cell and place not in columns:
            refuse(f"{cell[:40]!r} is under no heading. Put quotes round a cell that has a comma.", cell, source)
        name, unit = columns.get(place, ("", ""))
        if name in (*WORDED, "doodle"):
            cells[name] = _cell(cell[1:], cell.line) if cell[:1] == "'" and _NOT_TEXT.fullmatch(cell) else cell
        elif name and cell.casefold() not in _NOTHING:
            cells[name] = _cell(f"{cell} {unit}", cell.line) if unit and cell[-1:].isdigit() else cell
    written = cells.pop("kind", "" if ("kind", "") in columns.values() else Kind.OBJECT)
    word = british(written).removeprefix("instant_").removesuffix("s")
    if word not in list(Kind):
        refuse(f"{written[:40]!r} is not one of {', '.join(Kind)}.", row[0], source, "kind")
    kind = Kind(word)
    # Columns are shared, so a card may have a nought under a heading that is not for its kind.
    needless = {name for name in COLUMNS if name not in FORMS[kind].model_fields} | {"budget"}
    card = Fields(
        (_cell(name.removesuffix("_cm"), cell.line), cell)
        for name, cell in cells.items()
        if name not in needless or cell.strip("0., cm")
    )
    card.line = row[0].line
    return kind, card


def _cell(text: str, line: int) -> Text:
    cell = Text(text)
    cell.line, cell.hashed = line, ""
    return cell
