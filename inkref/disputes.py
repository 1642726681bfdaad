"""Rules on one attack in a measured photo (D7-D10), and puts the ruling into words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.reach import Call, Gap, Length, call, gap, reaches
from inkref.errors import RequestError
from inkref.measuring import Measurement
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

    @property
    def call(self) -> Call:
        return call(self.distance, self.range.cm, self.range.margin_cm)

    @property
    def joins(self) -> bool | None:
        """None when the call is too close and its margin too wide to give to the attacker."""
        return reaches(self.distance, self.range.cm, self.range.margin_cm)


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

    def __str__(self) -> str:
        return (" " if len(self.shots) == 1 else "\n").join(self.sentences)


def rule(
    measurement: Measurement,
    attackers: str | Sequence[str],
    target: str,
    *,
    ranges_cm: Mapping[str, float] | None = None,
    powers: Mapping[str, int] | None = None,
) -> Ruling:
    """`ranges_cm` and `powers` supply or replace what is written on the board."""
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
    for attacker in map(measurement.find, [attackers] if isinstance(attackers, str) else attackers):
        if attacker is attacked:
            raise RequestError(f"{attacker.id} cannot attack itself. Name the attackers first and the target last.")
        if any(shot.attacker is attacker for shot in shots):
            raise RequestError(f"{attacker.id} is named twice, and an object attacks only once. Name it once.")
        reach = given_ranges.get(attacker.id, attacker.range)
        if reach is None:
            why = (
                "is a territory, which has no range"
                if attacker.kind == "territory"
                else "has no range that can be read"
            )
            raise RequestError(f"{attacker.id} {why}. Give it one, as in --range {attacker.id}=12.")
        power = given_powers.get(attacker.id, attacker.power)
        shots.append(Shot(attacker, gap(attacker.outline, attacked.outline), reach, power))
    return Ruling(tuple(shots), attacked, given_powers.get(attacked.id, attacked.power))


def length_text(length: Length) -> str:
    """The margin is rounded up, so that what is printed still holds."""
    return f"{length.cm:.1f} cm ± {math.ceil(round(length.margin_cm * 10, 6)) / 10:.1f}"


def _shot_sentence(shot: Shot, target: str) -> str:
    reach = length_text(shot.range) if shot.range.margin_cm else f"{shot.range.cm:g} cm"
    figures = f"{length_text(shot.distance)}, range {reach}"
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
