"""Rules on one attack in a measured photo (D7-D10), and puts the ruling into words."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from numbers import Integral, Real

from calibration.model import IfOuter
from engine.reach import Call, Gap, Length, call, gap, reaches, size
from inkref.errors import RequestError
from inkref.measuring import Measurement
from vision.quality import GREY_WARNING
from vision.sightings import Sighting

MOST_POWER = 999
LONGEST_RANGE_CM = 1000


@dataclass(frozen=True)
class Shot:
    """One attacker's part in an attack."""

    attacker: Sighting
    distance: Gap
    range: Length
    power: int | None
    if_outer: Length | None = None  # the distance if the typed size included the frame, where that would rule otherwise

    @property
    def call(self) -> Call:
        return Call.TOO_CLOSE if self.if_outer else call(self.distance, self.range.cm, self.range.margin_cm)

    @property
    def joins(self) -> bool | None:
        """None when the call is too close and its margin too wide to give to the attacker."""
        return None if self.if_outer else reaches(self.distance, self.range.cm, self.range.margin_cm)

    @property
    def figures(self) -> tuple[str, str]:
        """The distance and the range, with as many digits as a reader needs to reach the same call."""
        # A reader adds the two margins. They are independent, so where that misleads, the joint one is given too.
        joint = Length(0, math.hypot(self.distance.margin_cm, self.range.margin_cm))
        for digits, together in (1, False), (2, False), (1, True), (2, True), (3, True), (4, True):
            distance, reach = _rounded(self.distance, digits), _rounded(self.range, digits)
            margin_cm = _rounded(joint, digits).margin_cm if together else distance.margin_cm + reach.margin_cm
            if self.range.margin_cm:
                words = length_text(reach, digits) + f" (together ± {margin_cm:.{digits}f})" * together
            else:
                reach, words = self.range, f"{self.range.cm:g} cm"
            read = Length(round(distance.cm - reach.cm, 9), round(margin_cm, 9))
            if abs(read.cm) != read.margin_cm and (call(read, 0), reaches(read, 0)) == (self.call, self.joins):
                break
        return length_text(distance, digits), words


@dataclass(frozen=True)
class Ruling:
    shots: tuple[Shot, ...]
    target: Sighting
    target_power: int | None

    @property
    def attack_power(self) -> int | None:
        """The sum over the attackers that join in."""
        powers = [shot.power for shot in self.shots if shot.joins]
        return None if None in powers else sum(power or 0 for power in powers)

    @property
    def erased(self) -> bool | None:
        """None while it hangs on an unread power, or on a distance that needs a better look."""
        may_join = [shot.power for shot in self.shots if shot.joins is not False]
        if not may_join:
            return False
        if self.attack_power is None or self.target_power is None:
            return None
        if self.attack_power > self.target_power:
            return True
        return None if None in may_join or sum(power or 0 for power in may_join) > self.target_power else False

    @property
    def sentences(self) -> list[str]:
        return [*(_shot_sentence(shot, self.target.id) for shot in self.shots), _outcome_sentence(self)]

    @property
    def about(self) -> str:
        """Which drawings these are. Names go by place, so one drawing that is missed moves the names after it."""
        drawings = [*(shot.attacker for shot in self.shots), self.target]
        return f"{'; '.join(map(_place_text, drawings))}."

    def __str__(self) -> str:
        return (" " if len(self.shots) == 1 else "\n").join(self.sentences)


def rule(
    measurement: Measurement,
    attackers: str | Sequence[str],
    target: str,
    *,
    ranges_cm: Mapping[str, float] | None = None,
    powers: Mapping[str, int] | None = None,
    shared_pen: bool = False,
) -> Ruling:
    """`ranges_cm` and `powers` supply or replace what is written. With `shared_pen`, enemies may have one colour."""
    if not isinstance(measurement, Measurement):
        raise RequestError("Give the measurement that inkref.measure returned.")
    for given, kind, name in (ranges_cm, Real, "ranges_cm"), (powers, Integral, "powers"):
        if not (isinstance(given or {}, Mapping) and all(isinstance(it, kind) for it in (given or {}).values())):
            raise RequestError(f'Give {name} as names with numbers, as in {{"red-1": 12}}.')
    given_ranges = {measurement.find(name).id: Length(cm, 0) for name, cm in (ranges_cm or {}).items()}
    given_powers = {measurement.find(name).id: power for name, power in (powers or {}).items()}
    if not all(0 <= length.cm <= LONGEST_RANGE_CM for length in given_ranges.values()):
        raise RequestError(f"A range must be from 0 to {LONGEST_RANGE_CM} cm.")
    if not all(0 <= power <= MOST_POWER for power in given_powers.values()):
        raise RequestError(f"A power must be from 0 to {MOST_POWER}.")
    if not attackers:
        raise RequestError("Name at least one attacker.")
    attacked = measurement.find(target)
    shots: list[Shot] = []
    names = [attackers] if isinstance(attackers, str) or not isinstance(attackers, Iterable) else attackers
    for attacker in map(measurement.find, names):
        if attacker is attacked:
            raise RequestError(f"{attacker.id} cannot attack itself. Name the attackers first and the target last.")
        if any(shot.attacker is attacker for shot in shots):
            raise RequestError(f"{attacker.id} is named twice, and an object attacks only once. Name it once.")
        if attacker.colour == attacked.colour and not (shared_pen or GREY_WARNING in measurement.warnings):
            raise RequestError(
                f"{attacker.id} has the colour of its target, {attacked.id}, and nobody attacks their own drawing. "
                "Name the attackers first and the target last. If two players share a pen, add --shared-pen."
            )
        reach = given_ranges.get(attacker.id, attacker.range)
        if reach is None:
            why = (
                "is a territory, which has no range"
                if attacker.kind == "territory"
                else "has no range that can be read"
            )
            raise RequestError(f"{attacker.id} {why}. Give it one, as in --range {attacker.id}=12.")
        power = given_powers.get(attacker.id, attacker.power)
        distance = gap(attacker.outline, attacked.outline)
        # A range that is drawn on the board grows and shrinks with the distance.
        other = measurement.calibration.if_outer if attacker.id in given_ranges else None
        shots.append(Shot(attacker, distance, reach, power, _if_outer(distance, reach, other) if other else None))
    return Ruling(tuple(shots), attacked, given_powers.get(attacked.id, attacked.power))


def length_text(length: Length, digits: int = 1) -> str:
    rounded = _rounded(length, digits)
    return f"{rounded.cm:.{digits}f} cm ± {rounded.margin_cm:.{digits}f}"


def _rounded(length: Length, digits: int) -> Length:
    """The margin is rounded up, so that what is printed still holds."""
    return Length(round(length.cm, digits), math.ceil(round(length.margin_cm * 10**digits, 6)) / 10**digits)


def _place_text(drawing: Sighting) -> str:
    middle = drawing.outline.shape.envelope.centroid
    return (
        f"{drawing.id} is the {size(drawing.outline).cm:.0f} cm {'drawing' if drawing.kind == 'object' else 'circle'} "
        f"{middle.x:.0f} cm from the left and {middle.y:.0f} from the top"
    )


def _if_outer(distance: Length, reach: Length, reading: IfOuter) -> Length | None:
    other = Length(*astuple(reading.span(distance.cm, distance.margin_cm)))
    return other if reaches(other, reach.cm) != reaches(distance, reach.cm) else None


def _shot_sentence(shot: Shot, target: str) -> str:
    if shot.if_outer:
        return (
            f"{shot.attacker.id} to {target} is too close to call: {length_text(shot.distance)} if the size is that "
            f"inside the frame, and {length_text(shot.if_outer)} if it includes the frame, range {shot.range.cm:g} cm. "
            "Add --size-is inner or --size-is outer."
        )
    figures = ", range ".join(shot.figures)
    name = shot.attacker.id
    if shot.call is Call.IN_RANGE:
        return f"{name} reaches {target}: {figures}."
    if shot.call is Call.OUT_OF_RANGE:
        return f"{name} does not reach {target}: {figures}."
    advice = "It goes to the attacker." if shot.joins else "Use a ruler, or take a closer photo."
    return f"{name} to {target} is too close to call: {figures}. {advice}"


def _outcome_sentence(ruling: Ruling) -> str:
    target = ruling.target.id
    may_join = [shot for shot in ruling.shots if shot.joins is not False]
    if not may_join:
        return f"{target} stays."
    if ruling.erased is not None:
        powers = [str(shot.power) for shot in may_join if shot.joins or not ruling.erased]
        total = f" = {sum(map(int, powers))}" if len(powers) > 1 else ""
        outcome = "is erased" if ruling.erased else "stays"
        return f"Power {' + '.join(powers)}{total} against {ruling.target_power}: {target} {outcome}."
    if ruling.target_power is None and ruling.target.kind == "territory":
        return f"{target} is a territory. If your rules let it be attacked, add --power {target}=N."
    unread = [shot.attacker.id for shot in may_join if shot.power is None] + [target] * (ruling.target_power is None)
    if unread:
        return f"The power of {' and '.join(unread)} is unread. Add {' '.join(f'--power {it}=N' for it in unread)}."
    return f"Whether {target} is erased hangs on that."
