"""A territory or an object with its label, and what is not known about it."""

from dataclasses import dataclass, field

from shapely.geometry.base import BaseGeometry

from vision.drawings.proposals import Label
from vision.marks import Mark


@dataclass(eq=False)
class Drawing:
    marks: list[Mark]  # without its label
    is_territory: bool = False
    line: list[Mark] = field(default_factory=list)
    number: list[Mark] = field(default_factory=list)
    label: Label | None = None  # how `line` and `number` were found
    power: int | None = None  # None unless surely read
    range_cm: float | None = None
    maybe_not: set[Mark] = field(default_factory=set)  # of its own marks, those that may be another's
    maybe_too: set[Mark] = field(default_factory=set)
    unsure_areas: list[BaseGeometry] = field(default_factory=list)  # where its ink may be a label's, or no ink

    @classmethod
    def under(cls, label: Label | None, marks: list[Mark]) -> "Drawing":
        if label is None:
            return cls(marks)
        line, read = label.line, label.read
        power = read.value if read and read.sure else None
        return cls(
            marks,
            False,
            list(line.marks if line else ()),
            list(label.number),
            label,
            power,
            line.length_cm if line else None,
        )

    @property
    def pen(self) -> str:
        return self.marks[0].pen

    @property
    def all_marks(self) -> list[Mark]:
        return [*self.marks, *self.line, *self.number]

    @property
    def naming_order(self) -> tuple[str, bool, tuple[float, ...]]:
        """By pen and then from the left, objects before territories."""
        return self.pen, self.is_territory, min(mark.shape.bounds for mark in self.marks)
