"""Sums up games, with 95% confidence intervals. A shared win is split among its winners."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from inkref.lab.result import Result

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class CardRecord:
    """How often a seat won when dealt this card. The deal is random, so unlike "when played" it shows cause."""

    name: str
    dealt: int
    wins: Estimate
    verdict: str  # "strong" or "weak" only if that stands after allowing for how many cards were looked at; or "fair"
    played: int = 0  # in how many of the seats' games
    wins_when_played: Estimate | None = None


@dataclass(frozen=True)
class Report:
    games: int
    finished: int
    median_rounds: Estimate | None
    games_by_rounds: dict[int, int]
    wins_by_seat: list[int]  # a shared win counts for each winner here
    shared_wins: int
    seat_shares: list[Estimate]
    rates: dict[str, Estimate]
    cards: list[CardRecord]  # strongest first


def summarise(results: Sequence[Result]) -> Report:
    players = len(results[0].opening_hands)
    finished = [result for result in results if result.winners]
    wins = np.zeros((len(finished), players))
    for row, result in zip(wins, finished, strict=True):
        row[list(result.winners)] = 1 / len(result.winners)
    rounds = sorted(result.rounds for result in finished)
    counts = {name: np.array([result.rates[name] for result in results], dtype=float) for name in results[0].rates}
    return Report(
        games=len(results),
        finished=len(finished),
        median_rounds=median(rounds) if rounds else None,
        games_by_rounds={int(length): int(n) for length, n in zip(*np.unique(rounds, return_counts=True), strict=True)},
        wins_by_seat=(wins > 0).sum(axis=0).tolist(),
        shared_wins=sum(len(result.winners) > 1 for result in finished),
        seat_shares=[share(float(won), len(finished)) for won in wins.sum(axis=0)] if finished else [],
        rates={name: rate(*pairs.T) for name, pairs in counts.items() if pairs[:, 1].any()},
        cards=_cards(finished, wins),
    )


def share(hits: float, tries: float, z: float = Z) -> Estimate:
    """Wilson's interval, which holds up near 0 and 100%."""
    seen, pull = hits / tries, z * z / tries
    middle = (seen + pull / 2) / (1 + pull)
    half = z * math.sqrt(seen * (1 - seen) / tries + pull / (4 * tries)) / (1 + pull)
    return Estimate(seen, max(middle - half, 0.0), min(middle + half, 1.0))


def median(ordered: Sequence[int]) -> Estimate:
    """The interval runs between the ranks that hold the median 95% of the time, whatever the distribution."""
    count = len(ordered)
    rank = max(math.floor(count / 2 - Z * math.sqrt(count) / 2) - 1, 0)
    middle = (ordered[(count - 1) // 2] + ordered[count // 2]) / 2
    return Estimate(int(middle) if middle.is_integer() else middle, ordered[rank], ordered[count - 1 - rank])


def rate(hits: NDArray[np.float64], tries: NDArray[np.float64]) -> Estimate:
    """Total hits over total tries, given for each game. Tries in one game go together, so games are the sample."""
    if not hits.any() or ((tries == 1).all() and (hits <= 1).all()):  # no hits is no proof that none can come
        return share(float(hits.sum()), len(hits))
    value = float(hits.sum() / tries.sum())
    half = Z * float(np.linalg.norm(hits - value * tries) / tries.sum())
    return Estimate(value, max(value - half, 0.0), value + half)


def _cards(finished: list[Result], wins: NDArray[np.float64]) -> list[CardRecord]:
    outcomes: dict[str, list[float]] = defaultdict(list)
    played: dict[str, list[float]] = defaultdict(list)
    for result, row in zip(finished, wins.tolist(), strict=True):
        for names, won in zip(result.played, row, strict=False):
            for name in names:
                played[name].append(won)
        for hand, won in zip(result.opening_hands, row, strict=True):
            for name in filter(None, set(hand)):
                outcomes[name].append(won)
    fair, records = 1 / wins.shape[1], []
    for name, won in outcomes.items():
        wary = share(sum(won), len(won), NormalDist().inv_cdf(1 - 0.025 / len(outcomes)))  # Bonferroni
        verdict = "strong" if wary.low > fair else "weak" if wary.high < fair else "fair"
        when_played = share(sum(played[name]), len(played[name])) if played[name] else None
        records.append(CardRecord(name, len(won), share(sum(won), len(won)), verdict, len(played[name]), when_played))
    return sorted(records, key=lambda record: (-record.wins.value, record.name))
