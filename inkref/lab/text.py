"""A playtest's report as a record and as text."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cards.draw.forms import plain
from inkref.lab.bench import Bench, Rate
from inkref.lab.report import CardRecord, Estimate, Report, summarise
from inkref.lab.result import Result
from inkref.lab.settings import Trial

CARDS_SHOWN = 5  # at each end of the table


@dataclass(frozen=True)
class Finding:
    """The report on one setting."""

    trial: Trial
    report: Report
    rates: Mapping[str, Rate]
    boost_spread: float | None = None  # the deck's standard deviation in whatever was boosted

    @classmethod
    def of(cls, bench: Bench, trial: Trial, results: Sequence[Result]) -> "Finding":
        return cls(trial, summarise(results), bench.rates, results[0].boost_spread)

    @property
    def changed_cards(self) -> list[CardRecord]:
        names = {plain(name.rpartition(".")[0]) for name in self.trial.setting}
        return [card for card in self.report.cards if plain(card.name) in names]

    @property
    def title(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.trial.setting.items())

    @property
    def worth_of_spread(self) -> Estimate | None:
        """The chance of winning that the boost would add if it were one standard deviation of the deck."""
        if self.boost_spread is None or not self.report.seat_shares:
            return None
        wins, fair = self.report.rates["boosted_seat_wins"], 1 / len(self.report.seat_shares)
        return Estimate(*((share - fair) * self.boost_spread for share in (wins.value, wins.low, wins.high)))


def as_record(finding: Finding, game: str, seed: int) -> dict[str, Any]:
    report, worth = finding.report, finding.worth_of_spread
    rounds = report.median_rounds
    return {
        "game": game,
        "games": report.games,
        "finished": report.finished,
        "median_rounds": rounds.value if rounds else None,
        "wins_by_seat": report.wins_by_seat,
        "shared_wins": report.shared_wins,
        "setting": finding.trial.setting,
        "median_rounds_interval": [rounds.low, rounds.high] if rounds else None,
        "games_by_rounds": report.games_by_rounds,
        "seat_shares": [_rounded(share) for share in report.seat_shares],
        **{name: _rounded(rate) for name, rate in report.rates.items()},
        **({"worth_of_spread": _rounded(worth)} if worth else {}),
        "cards": [
            {name: _rounded(value) if isinstance(value, Estimate) else value for name, value in vars(card).items()}
            for card in report.cards
        ],
        "players": len(finding.trial.bots),
        "bots": finding.trial.bots,
        "seed": seed,
    }


def as_text(finding: Finding, all_cards: bool = False) -> str:
    report = finding.report
    rows = [("Games finished", f"{report.finished} of {report.games}")]
    if report.median_rounds:
        rows.append(("Median rounds", _number(report.median_rounds, "g")))
    for name, rate in report.rates.items():
        title, is_share = finding.rates[name]
        rows.append((title, _percent(rate) if is_share else _number(rate, ".2f")))
    if worth := finding.worth_of_spread:
        rows.append((f"Worth of the deck's spread ({finding.boost_spread:.2f})", _number(worth, "+.1%")))
    rows += [(f"Won by seat {seat}", _percent(share)) for seat, share in enumerate(report.seat_shares, 1)]
    cards = report.cards
    if not all_cards and len(cards) > 2 * CARDS_SHOWN:
        ends = cards[:CARDS_SHOWN] + cards[-CARDS_SHOWN:] + finding.changed_cards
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
    rates = {
        name: rate for name, rate in findings[0].rates.items() if all(name in each.report.rates for each in findings)
    }
    rows = [["setting", "rounds", *(name.replace("_", " ") for name in rates), "wins by seat, %", ""]]
    for each in findings:
        report = each.report
        rows.append(
            [
                each.title,
                f"{report.median_rounds.value:g}" if report.median_rounds else "-",
                *(format(report.rates[name].value, ".0%" if rate.is_share else ".2f") for name, rate in rates.items()),
                " ".join(f"{100 * share.value:.0f}" for share in report.seat_shares),
                ", ".join(f"{card.name} wins {card.wins.value:.0%}" for card in each.changed_cards),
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
