"""Reads YAML as people type it, for calibrations, decks and house rules.

Every value stays text until its field says what it should be. So `no` can be a card's name, `010` is ten and `7,5` is a
length, and nothing in a file can make Python build an object.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path

import yaml

from calibration.errors import CalibrationError

# A deck of 500 cards with long texts is under half of this, and the parser gets through it in about a second.
MOST_BYTES = 256 * 1024
MOST_ALIASES = 500  # one for each card of the biggest deck
MOST_VALUES = 15_000  # 500 cards with every field have 10,500 keys and values
MOST_EXPANDED = 4 * MOST_VALUES  # keeps aliases of aliases from multiplying
MOST_DEPTH = 8  # a card's field is three deep, and a calibration's five

_CODE_FENCE = re.compile(r"^```\w* *(?=\r?$)", re.MULTILINE)
_STANDARD_TAG = re.compile(r"!!(str|int|float|bool|map|seq)\s")
_ANCHOR_ON_WORDS = re.compile(r"(?<=: )&(\S+)[ \t]+[^\s\"'\[{|>#]")
_HASH_AFTER = re.compile(r"[ \t]+(#(?:[^\s#]| ?\d+[ \t]*\r?$)[^\r\n]*?)(?:[ \t]+#\s.*|[ \t]*\r?)$", re.MULTILINE)


class YamlError(CalibrationError):
    """The message names the file, the line and the cause."""


class Text(str):
    """One value or key. A blank one, or `~` or `null` without quotes, is empty."""

    line: int
    hashed: str  # what follows it after a # that may not have been meant as a comment

    def as_words(self) -> str:
        """For a name or a sentence: `Tank #2` stays whole, where YAML would drop the `#2`."""
        if re.match(r"# ?\d", self.hashed):
            return f"{self} {self.hashed}".strip()
        if self.hashed:
            raise ValueError(
                f"{self.hashed[:40]!r} could be more of the text, or a comment. "
                "Put the whole text in quotes, or a space after the #."
            )
        return str(self)


class Fields(dict[Text, "Value"]):
    line: int


class Items(list["Value"]):
    line: int


Value = Text | Fields | Items


def read_limited(path: Path, what: str, most_bytes: int = MOST_BYTES) -> bytes:
    """`what` is the kind of file, such as "deck"."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise YamlError(f"Cannot read the {what} {path}: {error.strerror}. Check the name.") from None
    return _within(data, str(path), what, most_bytes)


def load_yaml(data: bytes, source: str, what: str, same_key: Callable[[str], str] = str) -> Value:
    """Aliases and merges (`<<`) are resolved. Keys that `same_key` makes equal are one field."""
    _within(data, source, what, MOST_BYTES)
    try:
        # Text pasted from a web page has no-break spaces, which YAML does not take for spaces, and may have fences.
        text = _CODE_FENCE.sub("", data.decode(json.detect_encoding(data)).replace("\u00a0", " "))
        loader = _Loader(text, same_key)
        root = loader.get_single_node()
        value = None if root is None else loader.value_of(root)
    except (UnicodeDecodeError, yaml.reader.ReaderError):
        raise YamlError(f"{source} is not plain text in UTF-8. Save it again with that encoding.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "" if isinstance(error, _Refusal) else " Indent with spaces, and put quotes round text with a colon."
        raise YamlError(f"{source}{line}: {error.problem!s:.200}.{advice}") from None
    except (ValueError, OverflowError):  # what PyYAML raises for "\UFFFFFFFF" and the like
        raise YamlError(f"{source} has a code that is no character. Put text with a \\ in single quotes.") from None
    if value is None:
        raise YamlError(f"{source} is empty. It should be a {what}.")
    return value


def _within(data: bytes, source: str, what: str, most_bytes: int) -> bytes:
    if len(data) > most_bytes:
        raise YamlError(f"{source} is over {most_bytes // 1024} KB, which is the limit for a {what}.")
    return data


class _Refusal(yaml.MarkedYAMLError):
    pass


_LIMITS = f"the limits are {MOST_VALUES:,} values, {MOST_ALIASES} aliases and {MOST_DEPTH} levels of nesting"


class _Loader(yaml.BaseLoader):
    aliases = depth = values = expanded = 0

    def __init__(self, text: str, same_key: Callable[[str], str]) -> None:
        super().__init__(text)
        self.text, self.same_key = text, same_key

    def fetch_tag(self) -> None:
        """`!Bang` is a word."""
        (super().fetch_tag if _STANDARD_TAG.match(self.text, self.index) else self.fetch_plain)()

    def fetch_anchor(self) -> None:
        """So is the `&co` of `name: &co Ltd`, unless an alias uses it."""
        word = _ANCHOR_ON_WORDS.match(self.text, self.index)
        (self.fetch_plain if word and f"*{word[1]}" not in self.text else super().fetch_anchor)()

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self.aliases += self.check_event(yaml.AliasEvent)
        self.depth += 1
        self.values += 1
        if self.aliases > MOST_ALIASES or self.depth > MOST_DEPTH or self.values > MOST_VALUES:
            raise _Refusal(problem=_LIMITS, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def value_of(self, node: yaml.Node, depth: int = 0) -> Value:
        self.expanded += 1
        if self.expanded > MOST_EXPANDED or depth > MOST_DEPTH:
            raise _Refusal(problem=_LIMITS, problem_mark=node.start_mark)
        value: Value
        if isinstance(node, yaml.MappingNode):
            value = self._fields(node, depth + 1)
        elif isinstance(node, yaml.SequenceNode):
            value = Items(self.value_of(item, depth + 1) for item in node.value)
        else:
            bare = isinstance(node, yaml.ScalarNode) and not node.style
            value = Text("" if bare and node.value in ("~", "null") else node.value)
            hashed = _HASH_AFTER.match(self.text, node.end_mark.index) if bare else None
            value.hashed = hashed[1].strip() if hashed else ""
        value.line = node.start_mark.line + 1
        return value

    def _fields(self, mapping: yaml.MappingNode, depth: int) -> Fields:
        own: dict[str, tuple[Text, Value]] = {}
        merged: dict[str, tuple[Text, Value]] = {}
        for key_node, node in _decimals_rejoined(mapping.value):
            key, value = self.value_of(key_node, depth), self.value_of(node, depth)
            if not isinstance(key, Text):
                raise _Refusal(problem="a field's name must be a single word", problem_mark=key_node.start_mark)
            if key == "<<":
                for shared in value if isinstance(value, Items) else [value]:
                    if not isinstance(shared, Fields):
                        raise _Refusal(problem="only fields can be merged", problem_mark=key_node.start_mark)
                    merged = {self.same_key(name): (name, it) for name, it in shared.items()} | merged
            elif self.same_key(key) in own:
                raise _Refusal(problem=f"{key[:40]} is given twice. Keep one", problem_mark=key_node.start_mark)
            else:
                own[self.same_key(key)] = key, value
        return Fields((merged | own).values())


def _decimals_rejoined(pairs: list[tuple[yaml.Node, yaml.Node]]) -> list[tuple[yaml.Node, yaml.Node]]:
    """Between braces YAML cuts `range: 7,5` at the comma, and takes the 5 for a key with no value."""
    joined: list[tuple[yaml.Node, yaml.Node]] = []
    for key, node in pairs:
        before = joined[-1][1] if joined else None
        cut = isinstance(before, yaml.ScalarNode) and isinstance(key, yaml.ScalarNode) and not node.value
        if cut and before and before.value.lstrip("+-").isdigit() and key.value[:1].isdigit():
            whole = yaml.ScalarNode("", f"{before.value},{key.value}", before.start_mark, key.end_mark)
            joined[-1] = joined[-1][0], whole
        else:
            joined.append((key, node))
    return joined
