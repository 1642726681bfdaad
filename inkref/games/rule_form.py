"""House rules as a form: each has a label, is typed as in a house-rule file, and is checked by itself."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cards.draw.house_rules import AnyOptions, with_rules
from cards.errors import CardsError
from inkref.games.setup import Word

Rules = Annotated[dict[Word, Word], Field(max_length=40)]  # changes to a preset


@dataclass(frozen=True)
class Rule:
    name: str
    label: str
    note: str = ""
    options: tuple[tuple[str, str], ...] = ()  # each value, and its words
    applies: Callable[[Mapping[str, str]], bool] = lambda texts: True
    none_is: str = "off"


class RuleField(BaseModel):
    name: str
    label: str
    note: str
    kind: Literal["switch", "list", "text"]
    options: tuple[tuple[str, str], ...]
    standard: str


@dataclass(frozen=True)
class RuleForm:
    rules: Sequence[Rule]

    def texts(self, options: object) -> dict[str, str]:
        return {rule.name: _text(getattr(options, rule.name), rule.none_is) for rule in self.rules}

    def changes(self, preset: object, options: object) -> dict[str, str]:
        return dict(self.texts(options).items() - self.texts(preset).items())

    def fields(self, preset: object, typed: Mapping[str, str]) -> list[RuleField]:
        """Those that apply in this mix."""
        standard = self.texts(preset)
        return [
            RuleField(
                name=rule.name,
                label=rule.label,
                note=rule.note,
                kind="switch" if isinstance(getattr(preset, rule.name), bool) else "list" if rule.options else "text",
                options=rule.options,
                standard=standard[rule.name],
            )
            for rule in self.rules
            if rule.applies(standard | dict(typed))
        ]

    def read(self, preset: AnyOptions, typed: Mapping[str, str]) -> tuple[AnyOptions, dict[str, str]]:
        """The options, and what is wrong with each rule that had to be left out. A blank is the preset's value."""
        options, faults = preset, {}
        for name in (field.name for field in self.fields(preset, typed) if typed.get(field.name, "").strip()):
            try:
                options = with_rules(options, {name: typed[name]}, idle_ok=True, source="")
            except CardsError as error:
                problem = self.in_words(str(error).partition(": ")[2])
                faults[name] = problem[:1].upper() + problem[1:]
        return options, faults

    def in_words(self, message: str) -> str:
        """With labels in place of the names that a file uses."""
        labels = {rule.name: f"“{rule.label}”" for rule in self.rules}
        return re.sub(r"\b[a-z]+(?:_[a-z]+)+\b", lambda name: labels.get(name[0], name[0]), message)


def _text(value: object, none_is: str) -> str:
    if value is None:
        return none_is
    return f"{value:g}" if isinstance(value, float) else str(value).lower()
