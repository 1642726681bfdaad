"""A playtest's report as a record and as text."""

from dataclasses import asdict, dataclass
from typing import Any

from inkref.lab.report import Estimate, Report

CARDS_SHOWN = 5  # at each end of the table
RATES = {  # each one's title, and whether it is a share
    "knockouts": ("Ended by a knockout", True),
    "erased_within_a_round": ("Drawings erased within a round", True),
    "modifiers_per_turn": ("Modifiers played per turn", False),
    "boosted_seat_wins": ("Won by the boosted seat", True),
    "battles_per_game": ("Battles per game", False),
    "lull_rounds": ("Rounds to rebuild after a battle", False),
}


@dataclass(frozen=True)
class Finding:
    """The report on one setting."""

    setting: dict[str, str]  # what was varied, as it was typed
    report: Report
    boost_spread: float | None = None  # the deck's standard deviation in whatever was boosted

    @property
    def title(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.setting.items())

    @property
    def worth_of_spread(self) -> Estimate | None:
        """The chance of winning that the boost would add if it were one standard deviation of the deck."""
        if self.boost_spread is None or not self.report.seat_shares:
            return None
        wins, fair = self.report.rates["boosted_seat_wins"], 1 / len(self.report.seat_shares)
        return Estimate(*((share - fair) * self.boost_spread for share in (wins.value, wins.low, wins.high)))


def as_record(finding: Finding) -> dict[str, Any]:
    report, worth = finding.report, finding.worth_of_spread
    rounds = report.median_rounds
    return {
        "games": report.games,
        "finished": report.finished,
        "median_rounds": rounds.value if rounds else None,
        "wins_by_seat": report.wins_by_seat,
        "shared_wins": report.shared_wins,
        "setting": finding.setting,
        "median_rounds_interval": [rounds.low, rounds.high] if rounds else None,
        "games_by_rounds": report.games_by_rounds,
        "seat_shares": [_rounded(share) for share in report.seat_shares],
        **{name: _rounded(rate) for name, rate in report.rates.items()},
        **({"worth_of_spread": _rounded(worth)} if worth else {}),
        "cards": [asdict(card) | {"wins": _rounded(card.wins)} for card in report.cards],
    }


def as_text(finding: Finding, all_cards: bool = False) -> str:
    report = finding.report
    rows = [("Games finished", f"{report.finished} of {report.games}")]
    if report.median_rounds:
        rows.append(("Median rounds", _number(report.median_rounds, "g")))
    for name, rate in report.rates.items():
        title, is_share = RATES[name]
        rows.append((title, _percent(rate) if is_share else _number(rate, ".2f")))
    if worth := finding.worth_of_spread:
        rows.append((f"Worth of the deck's spread ({finding.boost_spread:.2f})", _number(worth, "+.1%")))
    rows += [(f"Won by seat {seat}", _percent(share)) for seat, share in enumerate(report.seat_shares, 1)]
    cards = report.cards
    if not all_cards and len(cards) > 2 * CARDS_SHOWN:
        ends = cards[:CARDS_SHOWN] + cards[-CARDS_SHOWN:]
        cards = [card for card in cards if card in ends or card.verdict != "fair"]
    if cards:
        clear = sum(card.verdict != "fair" for card in report.cards)
        rows.append(("Wins when dealt the card", f"{clear or 'none'} of {len(report.cards)} beyond chance"))
    for card in cards:
        note = {"strong": "  wins too much", "weak": "  wins too little"}.get(card.verdict, "")
        rows.append((f"  {card.name}", _percent(card.wins) + note))
    return "\n".join(["", *filter(None, [finding.title]), *(f"  {title:<36}{value}" for title, value in rows)])


def as_comparison(findings: list[Finding]) -> str:
    """The settings side by side, without their intervals."""
    rates = [name for name in RATES if all(name in each.report.rates for each in findings)]
    rows = [["setting", "rounds", *(name.replace("_", " ") for name in rates), "wins by seat, %"]]
    for each in findings:
        report = each.report
        rows.append(
            [
                each.title,
                f"{report.median_rounds.value:g}" if report.median_rounds else "-",
                *(format(report.rates[name].value, ".0%" if RATES[name][1] else ".2f") for name in rates),
                " ".join(f"{100 * share.value:.0f}" for share in report.seat_shares),
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n" + "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(number, 4) for name, number in asdict(estimate).items()}


def _number(estimate: Estimate, style: str) -> str:
    return f"{estimate.value:{style}}  ({estimate.low:{style}} to {estimate.high:{style}})"


def _percent(estimate: Estimate) -> str:
    return _number(estimate, ".1%")
