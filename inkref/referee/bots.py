"""Seats that the app plays, in either game."""

from engine.errors import Refusal


def check_bots(bots: tuple[int, ...], players: int, seed: int | None, rule: str) -> None:
    if len(set(bots).intersection(range(players))) < len(bots):
        raise Refusal(rule, f"Each bot needs a seat of its own, among the {players} that there are.")
    if len(bots) == players:
        raise Refusal(rule, f"Of {players} players, up to {players - 1} can be bots.")
    if bots and seed is None:
        raise Refusal(rule, "A bot cannot hold real cards. Let the app deal, or play without bots.")
