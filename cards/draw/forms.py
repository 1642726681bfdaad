"""Reads the YAML that people type. Every value stays text until its field says what it should be.

So `no` can be a card's name, `010` is ten and `7,5` is a length, and no tag in a file can make Python build anything.
"""

import difflib
import json
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import yaml

from calibration.errors import CalibrationError
from calibration.size import parse_length_cm
from cards.errors import CardsError

# A deck of 500 cards with long texts is under half of this, and the YAML parser gets through it in about a second.
MOST_BYTES = 256 * 1024
MOST_ALIASES = 500  # one for each card of the biggest deck
MOST_VALUES = 15_000  # 500 cards with every field have 10,500 keys and values
MOST_DEPTH = 8  # a card's field is three deep
MOST_FIELDS = 40  # with merges, this keeps aliases of aliases from multiplying

_NUMBER = re.compile(r"([+-]?(?:[0-9]{1,9}(?:[.,][0-9]{0,17})?|[.,][0-9]{1,17}))\s*(.*)", re.DOTALL)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_CODE_FENCE = re.compile(r"^```\w* *(?=\r?$)", re.MULTILINE)
_YES, _NO = ("yes", "on", "true", "y", "1"), ("no", "off", "false", "n", "0")


def plain(word: str) -> str:
    """A key or a choice without its case and spacing: "Hit Points" is hit_points."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


@dataclass(frozen=True)
class Field:
    """One value, and where it is, for error messages."""

    node: yaml.Node
    source: str
    place: tuple[str, ...] = ()

    @classmethod
    def typed(cls, text: str, source: str, name: str) -> "Field":
        """A value from somewhere other than a file, such as the command line."""
        return cls(yaml.ScalarNode("", text), source, (name,))

    def refuse(self, problem: str) -> NoReturn:
        line = (f"line {self.node.start_mark.line + 1}",) if self.node.start_mark else ()
        raise CardsError(f"{', '.join((self.source, *line, *self.place))}: {problem}")

    @property
    def blank(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.style and self.node.value in ("", "~", "null")

    def text(self, longest: int = 200) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            self.refuse("this must be a single value. If it has brackets or a colon, put it in quotes.")
        text = unicodedata.normalize("NFC", " ".join(self.node.value.split()))
        if len(text) > longest:
            self.refuse(f"this has {len(text)} characters, and there is room for {longest}.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            self.refuse("this has a control character in it. Type it again.")
        return text

    def whole(self, least: int, most: int) -> int:
        number = self._measure({"": 1.0}, "a whole number")
        if number != int(number):
            self.refuse(f"{self.text()!r} is not a whole number.")
        return int(self._within(number, least, most, ""))

    def share(self) -> float:
        return self._within(self._measure({"": 1.0, "%": 0.01}, "a number such as 0.5 or 50%"), 0, 1, "")

    def length_cm(self, least: float, most: float) -> float:
        text = self.text()
        sign = text[0] if text.startswith(("+", "-")) else ""  # a modifier's range is often written +3
        if text.casefold().endswith("mm"):
            self._check_mark(text[:-2].strip())
        try:
            cm = parse_length_cm(text.removeprefix(sign))
        except CalibrationError:
            self.refuse(f"{text!r} is not a length such as 7.5 cm or 75 mm.")
        return self._within(-cm if cm and sign == "-" else cm, least, most, " cm")

    def yes(self) -> bool:
        if plain(self.text()) not in _YES + _NO:
            self.refuse(f"{self.text()!r} is neither yes nor no.")
        return plain(self.text()) in _YES

    def choice(self, choices: Collection[str]) -> str:
        if plain(self.text()) not in choices:
            self.refuse(f"{self.text()!r} is not one of {', '.join(choices)}.")
        return plain(self.text())

    def items(self) -> list["Field"]:
        if not isinstance(self.node, yaml.SequenceNode):
            self.refuse("this must be a list, with a dash before each entry.")
        return [Field(node, self.source, self.place) for node in self.node.value]

    def fields(self) -> dict[str, "Field"]:
        """By plain key. Blank ones are kept, since a blank under a misspelt key is still a mistake."""
        merged: dict[str, Field] = {}
        own: dict[str, Field] = {}
        for key, node in self._pairs():
            field = Field(node, self.source, (*self.place, key))
            if key == "<<":
                for shared in field.items() if isinstance(node, yaml.SequenceNode) else [field]:
                    for name, value in shared._pairs():
                        if name == "<<":
                            field.refuse("what is merged here has a merge of its own. Merge both here instead.")
                        merged.setdefault(name, Field(value, self.source, (*self.place, name)))
            elif key in own:
                field.refuse("this is given twice. Keep one.")
            else:
                own[key] = field
        return merged | own

    def _pairs(self) -> list[tuple[str, yaml.Node]]:
        if not isinstance(self.node, yaml.MappingNode):
            self.refuse("expected lines of the form 'field: value', with a space after the colon.")
        if len(self.node.value) > MOST_FIELDS:
            self.refuse(f"there are more than {MOST_FIELDS} fields here. Check the dashes and the indentation.")
        pairs: list[tuple[str, yaml.Node]] = []
        for key, node in self.node.value:
            word = Field(key, self.source, self.place).text()
            before = pairs[-1][1] if pairs else None
            # Between braces YAML cuts `range: 7,5` at the comma, and takes the 5 for a key with no value.
            if isinstance(before, yaml.ScalarNode) and before.value.isdigit() and word[:1].isdigit() and not node.value:
                pairs[-1] = pairs[-1][0], yaml.ScalarNode("", f"{before.value},{word}", before.start_mark)
            else:
                pairs.append((plain(word), node))
        return pairs

    def _measure(self, units: dict[str, float], wanted: str) -> float:
        found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", self.text()).casefold())
        if not found or found[2] not in units:
            self.refuse(f"{self.text()!r} is not {wanted}.")
        if len(units) == 1:
            self._check_mark(found[1])
        return round(float(found[1].replace(",", ".")) * units[found[2]], 6)

    def _check_mark(self, number: str) -> None:
        """Read as decimals, 1,000 copies would be one and 1,000 mm a millimetre."""
        if _THOUSANDS.fullmatch(number):
            self.refuse(f"{self.text()!r} could be decimals or thousands. Leave out the mark, or use fewer decimals.")

    def _within(self, number: float, least: float, most: float, unit: str) -> float:
        if not least <= number <= most:
            self.refuse(f"{number:g}{unit} is out of range. It must be from {least:g} to {most:g}{unit}.")
        return number


def known(fields: dict[str, Field], names: Collection[str]) -> dict[str, Field]:
    """The fields that have a value, under their proper names. `range` will do for `range_cm`."""
    spellings = {spelling: name for name in names for spelling in (name.removesuffix("_cm"), name)}
    found: dict[str, Field] = {}
    for key, field in fields.items():
        name = spellings.get(key.replace("defense", "defence"))
        if name is None:
            like = difflib.get_close_matches(key, spellings, n=1)
            field.refuse(f"there is no such field. {f'Did you mean {like[0]}?' if like else f'Use {_listed(names)}.'}")
        if name in found:
            field.refuse("this is given twice. Keep one.")
        if not field.blank:
            found[name] = field
    return found


def read_form(path: Path, what: str, version: int) -> dict[str, Field]:
    """A file's top-level fields, less `version`, which is checked here."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise CardsError(f"Cannot read the {what} {path}: {error.strerror}. Check the name.") from None
    if len(data) > MOST_BYTES:
        raise CardsError(f"{path} is over {MOST_BYTES // 1024} KB, which is the limit for a {what}.")
    try:
        # Text pasted from a web page has no-break spaces, which YAML does not take for spaces, and may have fences.
        text = data.decode(json.detect_encoding(data)).replace("\u00a0", " ")
        root = _Loader(_CODE_FENCE.sub("", text)).get_single_node()
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise CardsError(f"{path} is not plain text in UTF-8. Save it again with that encoding.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "" if isinstance(error, _TooMuch) else " Indent with spaces, and put quotes round text with a colon."
        raise CardsError(f"{path}{line}: {error.problem!s:.200}.{advice}") from None
    except (ValueError, OverflowError):  # what PyYAML raises for "\UFFFFFFFF" and the like
        raise CardsError(f"{path} has a code that is no character. Put text with a \\ in single quotes.") from None
    if root is None:
        raise CardsError(f"{path} is empty. It should be a {what}.")
    fields = Field(root, str(path)).fields()
    field = fields.pop("version", None)
    if field and not field.blank and (written := field.whole(1, 10**9)) > version:
        field.refuse(f"this is a version {written} {what}, and this inkref reads up to {version}. Update inkref.")
    return fields


def _listed(names: Collection[str]) -> str:
    return ", ".join(name.removesuffix("_cm") for name in names)


class _TooMuch(yaml.MarkedYAMLError):
    pass


class _Loader(yaml.BaseLoader):
    aliases = depth = values = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self.aliases += self.check_event(yaml.AliasEvent)
        self.depth += 1
        self.values += 1
        if self.aliases > MOST_ALIASES or self.depth > MOST_DEPTH or self.values > MOST_VALUES:
            limits = f"the limits are {MOST_VALUES:,} values, {MOST_ALIASES} aliases and {MOST_DEPTH} levels of nesting"
            raise _TooMuch(problem=limits, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node
